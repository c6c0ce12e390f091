"""Takes each synchronization out of the grid library in turn, and asks the checker about it."""

import graphlib
import re

from harness import ROOT, TESTS, assert_passed, succeed

LIBRARY = ROOT / "fortran/grid"
SYNCHRONIZATION = re.compile(
    r"( *)(?:if (\(.*\)) )?(call (?:\w+%)*meet\(.*|sync all|sync images .*)"
)
DRIVERS = {
    "grid_halos": [("sections", 2), ("buffered", 2)],
    "box_moves": [("sections",), ("buffered",)],
}

# Removals that make no race, by procedure and position in it.
HARMLESS = {
    "barrier 1": "making a plan and freeing the fields, which follow it, synchronize too",
    "free_storage 1": "DEALLOCATE synchronizes too",
    "compare_with_peers 2": "the implicit DEALLOCATE that follows synchronizes too",
}


def with_switches(text, names):
    """Makes each statement run only while no file has its name, and adds that to `names`."""
    lines = []
    for line in text.splitlines():
        if heading := re.match(r" *subroutine (\w+)", line):
            procedure, count = heading[1], 0
        if statement := SYNCHRONIZATION.fullmatch(line):
            count += 1
            names.append(f"{procedure} {count}")
            condition = f'{statement[2] or ".true."} .and. access("{names[-1]}", " ") /= 0'
            line = f"if ({condition}) {statement[3]}"
        lines.append(line)
    return "\n".join(lines) + "\n"


def build_drivers(cafetto, folder):
    names = []
    for source in [*LIBRARY.rglob("*.f90"), *LIBRARY.rglob("*.inc")]:
        text = source.read_text()
        runs_here = "shmem" not in source.name
        (folder / source.name).write_text(with_switches(text, names) if runs_here else text)
    shared = "".join(path.read_text() for path in folder.glob("field_set.inc"))
    uses = {}
    for path in folder.glob("*.f90"):
        text = path.read_text() + (shared if "field_set.inc" in path.read_text() else "")
        uses[path.stem] = re.findall(r"^ *use (cafetto_\w+)", text, re.M)
    modules = list(graphlib.TopologicalSorter(uses).static_order())
    caf = [cafetto.tool("caf"), "--check", "-g", "-ffree-line-length-none"]
    succeed([*caf, "-c", *(f"{module}.f90" for module in modules)], cwd=folder)
    search = {"PKG_CONFIG_PATH": str(cafetto.prefix / "lib/pkgconfig")}
    c_parts = succeed(["pkg-config", "--libs", "cafetto-grid"], env=search).stdout.split()
    for driver in DRIVERS:
        objects = [f"{module}.o" for module in modules]
        succeed([*caf, TESTS / f"apps/{driver}.f90", *objects, *c_parts, "-o", driver], cwd=folder)
    return names


def test_every_removal_that_makes_a_race_is_found(cafetto, tmp_path):
    def runs():
        for driver, choices in DRIVERS.items():
            for arguments in choices:
                options = ("--check", "--transport", "none")
                yield cafetto.cafrun(3, *options, f"./{driver}", *arguments, cwd=tmp_path)

    def has_race():
        for done in runs():
            # A put that wins its race with ALLOCATE finds nothing there.
            if "data race" in done.stderr or "is not allocated" in done.stderr:
                return True
            assert_passed(done)
            assert done.stderr == ""
        return False

    names = build_drivers(cafetto, tmp_path)
    assert not has_race()
    unnoticed = set()
    for name in names:
        (tmp_path / name).touch()
        if not has_race():
            unnoticed.add(name)
        (tmp_path / name).unlink()
    assert len(names) > 12
    assert unnoticed == set(HARMLESS)
