import re

import pytest
from app_harness import NOT_BUILT, STRATEGIES
from harness import ROOT, TESTS, assert_passed, succeed


@pytest.fixture(scope="module")
def flags(cafetto):
    search = {"PKG_CONFIG_PATH": str(cafetto.prefix / "lib/pkgconfig")}
    return succeed(["pkg-config", "--cflags", "--libs", "cafetto-grid"], env=search).stdout.split()


@pytest.fixture(scope="module")
def box_moves(cafetto, flags):
    return cafetto.compile(TESTS / "apps/box_moves.f90", flags=flags)


@pytest.mark.parametrize("placement", [[1], [3], [4, "--images-per-node", 2]], ids=str)
@pytest.mark.parametrize("strategy", STRATEGIES[:4])
def test_scattered_boxes(cafetto, box_moves, strategy, placement):
    done = cafetto.cafrun(*placement, box_moves, strategy)
    if NOT_BUILT in done.stderr:
        pytest.skip(NOT_BUILT)
    assert_passed(done)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("box", "a box reaches outside its array"),
        ("image", "an image that does not exist"),
        ("unmatched", "two images list different moves"),
        ("shape", "the shape that was planned"),
        ("slot", "a slot lies outside its array"),
    ],
)
def test_mistakes_end_the_program(cafetto, box_moves, mistake, cause):
    done = cafetto.cafrun(2, box_moves, "sections", mistake)
    assert done.returncode == 1
    assert cause in done.stderr


def test_the_manual_example(cafetto, flags, tmp_path):
    manual = (ROOT / "docs/redistribution.md").read_text()
    source = tmp_path / "example.f90"
    source.write_text(re.search(r"```fortran\n(program .*?)```", manual, re.DOTALL)[1])
    done = cafetto.cafrun(3, cafetto.compile(source, flags=flags))
    assert done.returncode == 0, done.stderr
    assert done.stdout.split() == ["1", "1", "1", "2", "2", "3", "3"]
