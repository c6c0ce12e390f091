"""libcafetto's C interface, and that the adapters are mere clients of it."""

import re

import pytest
from harness import TESTS, assert_passed, run, succeed
from outside_project import Project
from toolchains import using_gfortran, using_mpi

SOURCES = TESTS.parent / "src"
ADAPTERS = ("gfortran12", "gfortran15", "gfortran16", "prif")


def lines_in(*folders):
    files = [file for folder in folders for file in (SOURCES / folder).rglob("*.[ch]*")]
    assert files
    return [(file.name, line) for file in files for line in file.read_text().splitlines()]


def includes_in(*folders):
    return {m[1] for _, line in lines_in(*folders) if (m := re.match(r'#include "(.*)"', line))}


def symbols_of(library, option):
    return set(re.findall(r" (cafetto_\w+)", succeed(["nm", "-D", option, library]).stdout))


def names_in(file):
    return set(re.findall(r"cafetto_\w+", file.read_text()))


def test_front_ends_include_only_the_interface():
    others = {h for h in includes_in("frontend") if not re.match("(frontend|os|support)/", h)}
    assert others == {"api/cafetto.h"}


def test_lower_layers_know_no_front_end():
    below = ("core", "diagnostics", "network", "node", "os", "support", "transport")
    assert not [header for header in includes_in("api", *below) if header.startswith("frontend/")]
    code = [(name, line.partition("//")[0]) for name, line in lines_in(*below)]
    assert not [(name, line) for name, line in code if re.search("gfortran|[Ff]lang|prif", line)]


@pytest.mark.parametrize("adapter", ADAPTERS)
def test_adapter_calls_only_what_the_header_declares(cafetto, adapter):
    used = symbols_of(cafetto.prefix / f"lib/libcafetto-{adapter}.so", "--undefined-only")
    assert "cafetto_sync_all" in used
    assert used <= names_in(cafetto.prefix / "include/cafetto.h")


def test_library_exports_only_what_is_declared(cafetto):
    files = ("include/cafetto.h", "share/cafetto/cafetto_api.f90", "share/cafetto/cafetto.f90")
    declared = set().union(*(names_in(cafetto.prefix / file) for file in files))
    exported = symbols_of(cafetto.prefix / "lib/libcafetto.so", "--defined-only")
    for_our_own_tools = {"cafetto_error_termination"}
    assert {name.rstrip("_") for name in exported} - declared == for_our_own_tools


def test_client_in_c(cafetto, tmp_path):
    project = Project(cafetto, tmp_path)
    flags = project.pkg_config("--cflags", "--libs", "cafetto")
    client = tmp_path / "client"
    source = TESTS / "programs/c_client.c"
    project.do("gcc", "-std=c11", "-pedantic", "-Wall", "-Werror", source, *flags, "-o", client)
    assert_passed(cafetto.cafrun(3, client))
    assert_passed(cafetto.cafrun(3, "--images-per-node", 2, client, env=using_mpi("mpich")))
    done = cafetto.cafrun(2, client, "beyond")
    assert done.returncode == 1
    assert "my put: the access is outside the coarray" in done.stderr


@pytest.fixture
def link(cafetto, tmp_path):
    """Compiles a program with caf, and links it by hand."""

    def link(source, route, *libraries):
        (tmp_path / "main.f90").write_text(source)
        env = using_gfortran(12)
        succeed([cafetto.tool("caf"), *route, "-c", "main.f90"], env=env, cwd=tmp_path)
        folder = cafetto.prefix / "lib"
        flags = [f"-L{folder}", f"-Wl,-rpath,{folder}", "-Wl,--no-as-needed"]
        return run([env["CAFETTO_FC"], "main.o", *flags, *libraries], cwd=tmp_path)

    return link


PUT = "integer :: a[*]\na[1] = 1\nend\n"


def test_adapter_alone_brings_the_extensions_and_the_allocator(cafetto, link, tmp_path):
    source = "use cafetto\nif (shares_machine(1)) print '(a)', 'PASS'\nend\n"
    assert link(source, ["--direct"], "-lcafetto-gfortran12").returncode == 0
    assert_passed(cafetto.cafrun(1, tmp_path / "a.out"))
    order = [line.split()[0] for line in succeed(["ldd", tmp_path / "a.out"]).stdout.splitlines()]
    assert order.index("libcafetto.so.1") < order.index("libc.so.6")


def test_translated_object_does_not_link_to_an_adapter(link):
    done = link(PUT, [], "-lcafetto-gfortran12")
    assert done.returncode == 1
    assert "this file was translated by caf" in done.stderr


@pytest.mark.parametrize(
    ("route", "second", "cause"),
    [
        ([], "-lcafetto", "some of its coarray code was translated and some was not"),
        (["--direct"], "-lcafetto-gfortran16", "which do not mix"),
    ],
    ids=["both routes", "two adapters"],
)
def test_mixture_that_links_does_not_start(cafetto, link, tmp_path, route, second, cause):
    assert link(PUT, route, "-lcafetto-gfortran12", second).returncode == 0
    done = cafetto.cafrun(1, tmp_path / "a.out")
    assert done.returncode == 1
    assert cause in done.stderr
