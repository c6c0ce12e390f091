"""What reaches the translator from a command line, and what the user sees of it afterwards."""

import os
import re
import signal

import pytest
from harness import eventually, run, started, succeed
from toolchains import required, using_compiler

# Each program prints 2 on two images, but only if it was translated as it was meant.
DECLARE = "integer, save :: a[*]"
USE = "a = this_image(); sync all; if (a == 1) print '(i0)', a[2]"
PROGRAM = f"{DECLARE}\n{USE}\nend\n"
FIXED = f"c comment\n      {DECLARE:66}00000010\n      {USE}\n      end\n"
MODULE = f"module m\n{DECLARE}\nend module\n"
USER = f"use m\n{USE}\nend\n"

each_family = pytest.mark.parametrize("shell", [12, "flang"], indirect=True)
each_gfortran = pytest.mark.parametrize("shell", [12, 16], indirect=True)
each_compiler = pytest.mark.parametrize("shell", [12, 16, "flang"], indirect=True)


class Shell:
    def __init__(self, cafetto, folder, name):
        self.cafetto, self.folder, self.name = cafetto, folder / "work", name
        self.temporary = folder / "temporary"
        self.temporary.mkdir()
        self.env = using_compiler(name) | {"TMPDIR": str(self.temporary)}

    def write(self, files):
        for name, contents in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(contents)

    def caf(self, *words, runner=succeed, **options):
        return runner([self.cafetto.tool("caf"), *words], cwd=self.folder, env=self.env, **options)

    def launch(self):
        return self.cafetto.cafrun(2, self.folder / "a.out")

    def files(self):
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*.*"))


@pytest.fixture
def shell(request, cafetto, tmp_path):
    shell = Shell(cafetto, tmp_path, getattr(request, "param", 12))
    yield shell
    assert not list(shell.temporary.iterdir())


COMMANDS = {
    "p.f": {"p.f": FIXED},
    "-ffixed-form p.f90": {"p.f90": FIXED},
    "-ffree-form p.f": {"p.f": PROGRAM},
    "-x f95 -ffree-form p.txt": {"p.txt": PROGRAM},
    "-ffixed-line-length-132 p.f": {"p.f": f"{DECLARE:>99}\n      {USE}\n      end\n"},
    "-fd-lines-as-code p.f": {"p.f": f"d     {DECLARE}\n      {USE}\n      end\n"},
    "-DNAME=a -Iinc p.F90": {
        "p.F90": f'#if __GFORTRAN__ || __flang__\n#include "h"\n#endif\n{USE}\nend\n',
        "inc/h": "integer :: NAME[*]\n",
    },
    "-cpp -DN=2 p.f": {"p.f": FIXED.replace("a[2]", "a[N]")},
    "-nocpp -Da=3 p.F90": {"p.F90": PROGRAM},
    "-fopenmp p.f90": {"p.f90": f"!$ {DECLARE}\n!$ {USE}\nend\n"},
    "-fopenmp-simd p.f90": {"p.f90": f"!$ {DECLARE}\n!$ {USE}\nend\n"},
    "-fbackslash p.f90": {"p.f90": PROGRAM.replace("a[2]", "a[len('x\\n')]")},
    "p.F90": {"p.F90": PROGRAM.replace("a[2]", "a[len('\\n')]")},
    "-I inc src/p.f90": {
        "src/p.f90": "include 'near'\ninclude 'far'\nend\n",
        "src/near": f"{DECLARE}\n",
        "inc/far": f"{USE}\n",
    },
    "-Jmods m.f90 p.f90": {"m.f90": MODULE, "p.f90": USER, "mods/empty": ""},
    "@first": {
        "first": "-O1 '@the second'",
        "the second": "-fcoarray=lib a\\ b.f90",
        "a b.f90": PROGRAM,
    },
    "-fcoarray=single -std=f2008 p.f90": {"p.f90": PROGRAM},
    "-O2 -flto p.f90": {"p.f90": PROGRAM},
}


@each_family
@pytest.mark.parametrize("command", COMMANDS)
def test_command_line(shell, command):
    shell.write(COMMANDS[command])
    words = command.split()
    shell.caf(*(w for w in words if shell.name != "flang" or not w.startswith("-std")))
    assert shell.launch().stdout == "2\n"


@each_family
@pytest.mark.parametrize(
    ("source", "output"), [(PROGRAM, "2\n"), ("print '(a)', 'x'\nend\n", "x\nx\n")]
)
@pytest.mark.parametrize("language", ["f95", "f95-cpp-input"])
def test_standard_input(shell, source, output, language):
    shell.folder.mkdir()
    shell.caf("-ffree-form", "-x", language, "-", input=source)
    assert shell.launch().stdout == output


@each_family
@pytest.mark.parametrize("option", ["-I", "-fintrinsic-modules-path"])
def test_module_in_another_folder(shell, option):
    shell.write({"m.f90": MODULE, "p.f90": USER, "mods/empty": ""})
    shell.caf("-c", "-Jmods", "m.f90")
    shell.caf(option, "mods", "p.f90", "m.o")
    assert shell.launch().stdout == "2\n"


@each_gfortran
def test_local_types_of_two_files_stay_apart(shell):
    def module(name, use, padding):
        return (
            f"module {name}\n{use}\ncontains\nsubroutine run_{name}\n"
            f"type t\ninteger :: padding({padding}) = 0\ninteger, allocatable :: v(:)\nend type\n"
            "type(t) :: x\nx%v = [this_image()]\ncall co_broadcast(x, 2)\n"
            "if (this_image() == 1) print '(i0)', x%v\nend subroutine\nend module\n"
        )

    main = "use b\ncall run_a\ncall run_b\nend\n"
    shell.write({"a.f90": module("a", "", 1), "b.f90": module("b", "use a", 40), "p.f90": main})
    shell.caf("a.f90", "b.f90", "p.f90")
    assert shell.launch().stdout == "2\n2\n"


@each_family
def test_modes_that_stop_early(shell):
    shell.write({"m.F90": MODULE})
    assert "a[*]" in shell.caf("-E", "m.F90").stdout
    assert shell.files() == ["m.F90"]
    shell.caf("-fsyntax-only", "m.F90")
    assert shell.files() == ["m.F90", "m.mod"]
    shell.caf("-S", "m.F90")
    assert shell.files() == ["m.F90", "m.mod", "m.s"]


def test_save_temps_keeps_the_translation(shell):
    shell.write({"p.f90": PROGRAM})
    shell.caf("-c", "-save-temps", "p.f90")
    assert "cafetto_api" in (shell.folder / "p.translated.f90").read_text()


@each_family
def test_emit(shell):
    plain = "print *, [1, 2]  ! as written\nend\n"
    shell.write({"p.F90": PROGRAM.replace("a[2]", "a[N]"), "plain.f90": plain})
    assert shell.caf("--emit", "plain.f90").stdout == plain
    translation = shell.caf("--emit", "p.F90", "-DN=2").stdout
    assert "cafetto_api" in translation and "#" not in translation
    assert shell.files() == ["p.F90", "plain.f90"]


@each_gfortran
@pytest.mark.parametrize("options", ["-c -MMD -MP", "-c -MD -MF p.d", "-M -MF p.d", "-MM"])
def test_dependencies(shell, options):
    source = '#include "a b.h"\nmodule n\nuse m\ninclude "i.inc"\nend module\n'
    included = "integer :: b[*]  ! /* is no comment here\n"
    shell.write({"m.f90": MODULE, "src/p.F90": source, "src/a b.h": "", "src/i.inc": included})
    shell.caf("-c", "m.f90")
    rules = shell.caf(*options.split(), "src/p.F90").stdout or (shell.folder / "p.d").read_text()
    rule, *phony = rules.replace("\\\n", "").replace("\\ ", "_").splitlines()
    targets, prerequisites = (part.split() for part in rule.split(":"))
    assert targets == ["n.mod", "p.o"]
    own = [name for name in prerequisites if not name.startswith("/")]
    assert own == ["src/p.F90", "src/a_b.h", "src/i.inc", "m.mod"]
    assert not [name for name in prerequisites if re.search(f"^/proc|{shell.temporary}", name)]
    assert phony == [f"{name}:" for name in prerequisites[1:] if "-MP" in options]


@each_compiler
def test_outputs_do_not_change_from_run_to_run(shell):
    shell.write({"src/m.F90": MODULE + USER})
    options = ["-g", "-c", "src/m.F90"]
    shell.caf(*options)
    first, written = (shell.folder / "m.o").read_bytes(), (shell.folder / "m.mod").stat()
    shell.caf(*options, *([] if shell.name == "flang" else ["-MD"]))
    assert (shell.folder / "m.o").read_bytes() == first
    assert (shell.folder / "m.mod").stat().st_mtime_ns == written.st_mtime_ns
    assert b"src/m.F90" in first and b"/proc/" not in first


@each_compiler
@pytest.mark.parametrize("mistake", ["a = 'text'", "a = a[1, 2]"], ids=["compiler", "translator"])
def test_messages_name_the_users_line(shell, mistake):
    shell.write({"src/p.F90": f"#define N 1\n{DECLARE}\na[N] = a[N]\n{mistake}\nend\n"})
    done = shell.caf("-c", "src/p.F90", runner=run)
    assert done.returncode == 1
    assert "src/p.F90:4:" in done.stderr
    assert shell.files() == ["src/p.F90"]


@each_family
def test_preprocessor_warns_once(shell):
    shell.write({"p.F90": f"#warning beware\n{PROGRAM}", "q.F90": "#warning beware\nend\n"})
    for source in ("p.F90", "q.F90"):
        assert len(re.findall("[wW]arning: .*beware", shell.caf("-c", source).stderr)) == 1


@each_compiler
def test_generated_code_gives_no_warning(shell):
    lines = ["integer, allocatable :: b(:)[:]", "allocate (b(2)[*])", "print *, b(:)[1]", "end"]
    shell.write({"p.f90": "\n".join(lines) + "\n"})
    warnings = ["-pedantic"] if shell.name == "flang" else ["-pedantic", "-Wall", "-Wextra"]
    assert shell.caf("-c", *warnings, "p.f90").stderr == ""


@each_gfortran
def test_bounds_checks(shell):
    lines = [
        "character(5) :: word[*], copy",
        "integer :: v(3)[*], i",
        "word = 'hello'; i = 2 + num_images(); sync all",
        "copy = word[2]; if (copy /= 'hello') error stop",
        "v(i) = 1",
        "end",
    ]
    shell.write({"p.f90": "\n".join(lines) + "\n"})
    shell.caf("-g", "-fcheck=all", "p.f90")
    done = shell.launch()
    assert done.returncode == 2
    assert "At line 5 of file p.f90" in done.stderr
    assert re.search(r"array 'v' above upper bound of 3", done.stderr)


@each_compiler
def test_gdb_knows_coarrays_by_name(shell):
    lines = [
        "program p",
        "integer :: saved(2)[*]",
        "integer, allocatable :: dynamic(:)[:]",
        "allocate (dynamic(3)[*])",
        "saved = [4, 5]; dynamic(:)[1] = [1, 2, 3]",
        "print *, saved, dynamic",
        "end",
    ]
    shell.write({"p.f90": "\n".join(lines) + "\n"})
    shell.caf("-g", "p.f90")
    required("gdb")
    commands = "break p.f90:6\nrun\nprint saved\nprint dynamic\ncontinue\n"
    options = {"input": commands, "env": {"DEBUGINFOD_URLS": ""}}
    shown = shell.cafetto.cafrun(1, "--debug-image", 1, shell.folder / "a.out", **options).stdout
    assert "6\tprint *, saved, dynamic" in shown
    assert "$1 = (4, 5)" in shown and "$2 = (1, 2, 3)" in shown


def test_signal_leaves_no_temporary(shell):
    """The one folder that a compilation needs is for its dependencies."""
    f951 = succeed([shell.env["CAFETTO_FC"], "-print-prog-name=f951"]).stdout.strip()
    slow = (
        f'#!/bin/sh\ncase $1 in "$TMPDIR"/*) touch waiting; exec sleep 60; esac\nexec {f951} "$@"\n'
    )
    shell.write({"p.F90": PROGRAM, "12/f951": slow})
    (shell.folder / "12/f951").chmod(0o755)
    with shell.caf("-B12/", "-c", "-MD", "p.F90", runner=started) as process:
        assert eventually((shell.folder / "waiting").exists)
        assert list(shell.temporary.glob("cafetto-*"))
        os.killpg(process.pid, signal.SIGINT)
        assert eventually(lambda: not list(shell.temporary.iterdir()))
