"""The installed library, used the way docs/grid-library.md tells users to."""

import re
import shlex

import pytest
from app_harness import NOT_BUILT, STRATEGIES, launch_options, read_vtk
from harness import ROOT, TESTS, assert_passed, succeed


@pytest.fixture(scope="module")
def build(cafetto):
    def with_library(source):
        env = {"PKG_CONFIG_PATH": str(cafetto.prefix / "lib/pkgconfig")}
        flags = succeed(["pkg-config", "--cflags", "--libs", "cafetto-grid"], env=env).stdout
        return cafetto.compile(source, flags=("-O1", *shlex.split(flags)))

    return with_library


@pytest.fixture(scope="module")
def exchange(cafetto, build):
    def run(images, *arguments, per_node=None):
        program = build(TESTS / "apps/grid_halos.f90")
        done = cafetto.cafrun(images, *launch_options(arguments, per_node), program, *arguments)
        if NOT_BUILT in done.stderr:
            pytest.skip(done.stderr)
        assert_passed(done)

    return run


@pytest.mark.parametrize("images", [1, 2, 3, 4, 8])
@pytest.mark.parametrize("strategy", STRATEGIES[:2])
def test_coarray_halos(exchange, strategy, images):
    exchange(images, strategy)


@pytest.mark.parametrize("strategy", STRATEGIES[:2])
def test_coarray_halos_across_nodes(exchange, strategy):
    exchange(4, strategy, 2, per_node=2)


@pytest.mark.parametrize("strategy", STRATEGIES[2:])
def test_halos_through_other_libraries(exchange, strategy):
    exchange(4, strategy, 2)


def test_the_example_in_the_manual_diffuses_a_spot(cafetto, build, tmp_path):
    manual = (ROOT / "docs/grid-library.md").read_text()
    source = tmp_path / "heat.f90"
    source.write_text(re.search("```fortran\n(.*?)```", manual, re.DOTALL)[1])
    done = cafetto.cafrun(3, *launch_options([]), build(source), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert float(done.stdout) == pytest.approx(1)
    heat = read_vtk(tmp_path / "out").cells["temperature"][:, :, 0]
    assert heat[0, 0] == heat.max() < 0.1
    assert heat[1, 2] == pytest.approx(heat[-1, -2])


SEVERAL = """
program several
  use cafetto_grid
  type(grid) :: mesh
  type(field_set), allocatable, target :: sets(:)
  type(halo_plan) :: halos(2)
  character(:), allocatable :: error
  call mesh%create([12], error, periodic=[.true.])
  allocate (sets(2))
  do k = 1, 2
    call sets(k)%create(mesh, components=1, halo=1)
    call sets(k)%plan(halos(k))
    sets(k)%values = 10 * k + this_image()
    call sets(k)%exchange(halos(k))
  end do
  if (this_image() == 1) print *, (nint(sets(k)%values([0, 5], 1, 1, 1)), k = 1, 2)
end program
"""


def test_field_sets_may_be_an_allocatable_array(cafetto, build, tmp_path):
    source = tmp_path / "several.f90"
    source.write_text(SEVERAL)
    done = cafetto.cafrun(3, *launch_options([]), build(source))
    assert done.stdout.split() == ["13", "12", "23", "22"], done.stderr


MISUSE = """
program misuse
  use cafetto_grid
  type(grid) :: mesh
  type(field_set), target :: fields
  type(halo_plan) :: halo
  character(:), allocatable :: error
  character(20) :: mistake
  call get_command_argument(1, mistake)
  call mesh%create([8, 8], error)
  call fields%create(mesh, components=2, halo=1)
  if (mistake == "depth") call fields%plan(halo, depth=2)
  if (mistake == "component") call fields%plan(halo, components=[3])
  if (mistake /= "unplanned") call fields%plan(halo)
  if (mistake /= "finish") call fields%start(halo)
  if (mistake == "twice") call fields%start(halo)
  call fields%finish(halo)
end program
"""


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("depth", "the depth exceeds the halo"),
        ("component", "no such component"),
        ("unplanned", "has not been planned"),
        ("twice", "already been started"),
        ("finish", "finish without start"),
    ],
)
def test_misuse_is_named(cafetto, build, tmp_path_factory, mistake, message):
    source = tmp_path_factory.getbasetemp() / "misuse.f90"
    source.write_text(MISUSE)
    done = cafetto.cafrun(1, *launch_options([]), build(source), mistake)
    assert done.returncode == 1
    assert message in done.stderr


def test_a_failed_write_keeps_the_old_file(cafetto, build, tmp_path):
    path = tmp_path / "results"
    path.write_text("old")
    program = build(TESTS / "apps/failed_write.f90")
    done = cafetto.cafrun(1, *launch_options([]), program, cwd=tmp_path)
    assert done.stdout == "cannot write results: File too large\n"
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]
