"""caf, cafrun, cafetto, and programs that start their own images."""

import os
import re
import resource
import shlex
import shutil

import pytest
from harness import ROOT, TESTS, assert_passed, run, succeed

CONSOLE = TESTS / "programs/console.f90"


@pytest.fixture
def caf(cafetto, tmp_path):
    return lambda *words, **options: run([cafetto.tool("caf"), *words], cwd=tmp_path, **options)


@pytest.fixture
def count(cafetto):
    return [cafetto.program("console"), "count"]


@pytest.mark.parametrize(
    ("tool", "options"),
    [
        ("caf", "-h --help -v -V --version -w --wraps --wrapping -s -show --show"),
        ("cafrun", "-h --help -v -V --version -w --wraps -s --show"),
        ("cafetto", "-h --help --version"),
    ],
)
def test_queries(cafetto, tool, options):
    for option in options.split():
        assert re.search("caf", succeed([cafetto.tool(tool), option]).stdout, re.I)


@pytest.mark.parametrize("first", ["-cpp", "-w", "-v", "-static-libgfortran", "-flto"])
def test_caf_links_whatever_comes_first(caf, cafetto, tmp_path, first):
    assert caf(first, CONSOLE, "-o", "a b").returncode == 0
    assert cafetto.cafrun(3, "a b", "count", cwd=tmp_path).stdout == "3\n"


def test_caf_compiles_and_links_separately(caf, cafetto, tmp_path):
    compiled = caf("-c", CONSOLE)
    assert (compiled.returncode, compiled.stderr) == (0, "")
    assert caf("console.o").returncode == 0
    assert cafetto.cafrun(2, tmp_path / "a.out", "count").stdout == "2\n"


def test_shown_command_is_a_plain_gfortran_link(caf, cafetto, tmp_path):
    command = shlex.split(caf("--show", CONSOLE, "-o", "it's").stdout)
    assert not list(tmp_path.iterdir())
    succeed(command, cwd=tmp_path)
    assert cafetto.cafrun(2, tmp_path / "it's", "count").stdout == "2\n"


def test_caf_keeps_the_compilers_status(caf, tmp_path):
    (tmp_path / "bad.f90").write_text("not fortran\n")
    assert caf("bad.f90").returncode == 1
    missing = caf(CONSOLE, env={"CAFETTO_FC": "no-such-compiler"})
    assert missing.returncode == 127
    assert "no-such-compiler" in missing.stderr


@pytest.mark.parametrize("flags", [[], ["-march=native"]], ids=str)
def test_lto_inlines_scalar_access_on_the_direct_route(caf, tmp_path, flags):
    source = ROOT / "bench/yardstick/coarray.f90"
    done = caf(
        "--direct",
        "-O2",
        "-flto",
        *flags,
        "-fopt-info-inline",
        source,
        env={"TMPDIR": str(tmp_path)},
    )
    assert re.search(r"Inlined _gfortran_caf_get\S* into repeat_operation", done.stderr)
    assert [file.name for file in tmp_path.iterdir()] == ["a.out"]


@pytest.mark.parametrize(
    "options",
    [
        "-n 3",
        "-np 3 --oversubscribe --use-hwthread-cpus",
        "--reenable-auto-cleanup --allow-run-as-root -np 3 --mca btl self --bind-to none",
        "--map-by=core -n 3 --",
    ],
)
def test_cafrun_options(cafetto, count, options):
    assert succeed([cafetto.tool("cafrun"), *options.split(), *count]).stdout == "3\n"


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("", 2, "number of images is missing"),
        ("true", 2, "number of images is missing"),
        ("-n", 2, "needs a value"),
        ("-n 0 true", 2, "not '0'"),
        ("-n two true", 2, "not 'two'"),
        ("-n 99999999999 true", 2, "from 1 to"),
        ("-n 2", 2, "program to run is missing"),
        ("-n 2 --frobnicate true", 2, "unknown option --frobnicate"),
        ("-n 2 ./missing", 127, "cannot run './missing'"),
        ("-n 2 /", 126, "cannot run '/'"),
    ],
)
def test_cafrun_misuse(cafetto, words, status, cause):
    done = run([cafetto.tool("cafrun"), *words.split()])
    assert done.returncode == status
    assert done.stderr.count(cause) == 1


@pytest.mark.parametrize(
    ("env", "images"),
    [
        ({"CAFETTO_NUM_IMAGES": "3", "GFORTRAN_NUM_IMAGES": "4"}, 3),
        ({"GFORTRAN_NUM_IMAGES": "4", "FOR_COARRAY_NUM_IMAGES": "5"}, 4),
        ({"FOR_COARRAY_NUM_IMAGES": " 5\r"}, 5),
        ({"CAFETTO_NUM_IMAGES": "1"}, 1),
    ],
)
def test_program_starts_its_own_images(count, env, images):
    assert succeed(count, env=env).stdout == f"{images}\n"


def test_default_is_one_image_per_allowed_core(count):
    cpu = min(os.sched_getaffinity(0))
    assert succeed(count, preexec_fn=lambda: os.sched_setaffinity(0, {cpu})).stdout == "1\n"


def affinities(cafetto, images, **options):
    done = cafetto.cafrun(images, "grep", "Cpus_allowed_list", "/proc/self/status", **options)
    return sorted(line.split()[1] for line in done.stdout.splitlines())


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_pinning_stays_within_the_inherited_affinity(cafetto):
    two = sorted(os.sched_getaffinity(0))[-2:]
    options = {"preexec_fn": lambda: os.sched_setaffinity(0, two)}
    assert affinities(cafetto, 2, **options) == sorted(map(str, two))
    assert len(set(affinities(cafetto, 3, **options))) == 1
    assert len(set(affinities(cafetto, 2, env={"CAFETTO_PIN": "off"}, **options))) == 1


def test_misspelt_setting_gets_one_warning(cafetto, count):
    env = {"CAFETTO_NUM_IMAGS": "3", "GFORTRAN_NUM_IMAGES": "2"}
    for done in (succeed(count, env=env), cafetto.cafrun(2, *count, env=env)):
        assert done.stderr.count("did you mean CAFETTO_NUM_IMAGES?") == 1


@pytest.mark.parametrize("name", ["CAFETTO_NUM_IMAGES", "CAFETTO_PIN", "CAFETTO_REAL16"])
def test_malformed_setting_is_refused(count, name):
    done = run(count, env={name: "plenty"})
    assert (done.returncode, done.stdout) == (1, "")
    assert re.fullmatch(f"cafetto: {name} must be .*, not 'plenty'\n", done.stderr)


def test_info_and_the_manual_list_the_same_settings(cafetto):
    info = succeed([cafetto.tool("cafetto"), "info"], env={"CAFETTO_SPIN_US": "77"}).stdout
    assert re.search(r"CAFETTO_SPIN_US +77\n", info)
    manual = (ROOT / "docs/commands.md").read_text()
    assert re.findall(r"^  (CAFETTO_\w+)", info, re.M) == re.findall(
        r"^\| `(CAFETTO_\w+)`", manual, re.M
    )


def test_runs_under_an_address_space_limit(cafetto, count):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    assert cafetto.cafrun(3, *count, preexec_fn=limit).stdout == "3\n"


def test_installation_can_be_moved(cafetto, tmp_path):
    moved = shutil.copytree(cafetto.prefix, tmp_path / "new, place", symlinks=True)
    succeed([moved / "bin/caf", CONSOLE], cwd=tmp_path)
    assert str(moved) in succeed(["ldd", tmp_path / "a.out"]).stdout
    assert succeed([moved / "bin/cafrun", "-n", 2, tmp_path / "a.out", "count"]).stdout == "2\n"


def test_fork_and_commands(cafetto, count):
    assert_passed(cafetto.cafrun(2, cafetto.program("child_processes"), count[0]))


def test_user_program_with_address_sanitizer(cafetto):
    program = cafetto.program("stress", flags=("-g", "-fsanitize=address"))
    for primitive in ("teams", "private-memory"):
        assert_passed(cafetto.cafrun(3, program, primitive, 20))
