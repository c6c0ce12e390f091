!> Conjugate gradients for a sparse matrix, from a file or from a mesh of triangles.
program cg
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: global_sum, vtk_snapshot
  use app_failure, only: fail
  use app_run, only: application
  use cg_matrix, only: matrix, multiplier
  use cg_matrix_market, only: read_matrix
  use cg_mesh, only: assemble
  use cg_mpi, only: mpi_multiplier
  use cg_natural, only: natural_multiplier
  use cg_solver, only: norm, solve
  implicit none (type, external)

  type(application) :: app
  type(matrix) :: a
  class(multiplier), allocatable, target :: by
  real(real64), allocatable :: exact(:), b(:), x(:), product(:)
  real(real64) :: tolerance, estimate, residual, entries
  integer :: iterations, i

  call app%introduce("cg", "Solves a sparse, symmetric and positive definite system by conjugate " &
                     // "gradients. MATRIX is a Matrix Market file.", operand="MATRIX", &
                     strategies="natural, mpi", halo_options="")
  call app%add_option("--points", "XxY", "of the test mesh, without MATRIX", default="512")
  call app%add_option("--iterations", "N", "the most to run", default="10000")
  call app%add_option("--tolerance", "T", "by which the residual must shrink", default="1e-8")
  call app%launch()

  iterations = app%get_integer("--iterations", minimum=1)
  tolerance = app%get_real("--tolerance")
  if (tolerance < 0 .or. tolerance >= 1) call fail("--tolerance must be from 0 to below 1")
  call set_up_matrix()
  if (app%is_natural) then
    allocate (natural_multiplier :: by)
  else
    allocate (mpi_multiplier :: by)
  end if
  call by%prepare(a)

  exact = [(2 + sin(real(a%rows%offset(1) + i, real64)), i = 1, a%rows%n(1))]
  allocate (b, x, product, mold=exact)
  by%x = exact
  call by%multiply(a, b)
  call app%start_clock()
  call solve(a, by, b, x, tolerance, iterations, estimate)
  call app%stop_clock()
  by%x = x
  call by%multiply(a, product)
  residual = norm(b - product)
  residual = residual / norm(b)
  call report()
  if (app%wants_vtk) call save_solution()
  call app%conclude()

contains

  subroutine set_up_matrix()
    integer :: points(2)
    if (allocated(app%operand)) then
      if (app%given("--points")) call fail("give either MATRIX or --points")
      call read_matrix(a, app%operand)
    else
      points = app%get_integers("--points", 2, minimum=1)
      call assemble(a, points)
      call app%results%add("points", points)
    end if
  end subroutine set_up_matrix

  subroutine report()
    real(real64) :: error
    entries = size(a%value)
    call global_sum(entries)
    error = norm(x - exact)
    error = error / norm(exact)
    call app%results%add("rows", a%rows%cells(1))
    call app%results%add("entries", nint(entries))
    call app%results%add("iterations", iterations)
    call app%results%add("converged", estimate <= tolerance)
    call app%results%add("residual", residual)
    call app%results%add("error", error)
    call app%results%add("mflops", (2 * entries + 13.0_real64 * a%rows%cells(1)) * iterations &
                         / app%seconds / 1e6_real64, digits=6)
    if (.not. app%verifying) return
    call app%check("residual", residual, 0.0_real64, 2 * tolerance + 1e-14_real64, absolute=.true.)
    call app%check("error", error, 0.0_real64, sqrt(tolerance + 1e-14_real64), absolute=.true.)
  end subroutine report

  subroutine save_solution()
    type(vtk_snapshot) :: snapshot
    call snapshot%create(a%rows)
    call snapshot%add_scalar("solution", reshape(x, [size(x), 1, 1]))
    call app%write_vtk(snapshot, iterations)
  end subroutine save_solution

end program cg
