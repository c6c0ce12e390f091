!> The Himeno benchmark: Jacobi iterations for a pressure equation, with a 19-point stencil.
program himeno
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: grid
  use app_failure, only: fail, fail_on
  use app_run, only: all_strategies, application
  use himeno_double, only: solve_in_double => solve
  use himeno_problem, only: reference_residual, standard_points
  use himeno_single, only: solve_in_single => solve
  implicit none (type, external)

  integer, parameter :: flops_per_point = 34
  type(application) :: app
  type(grid) :: mesh
  character(:), allocatable :: error
  integer :: points(3), iterations
  logical :: double
  real(real64) :: residual, reference

  call app%introduce("himeno", "The Himeno benchmark: Jacobi iterations with a 19-point stencil.", &
                     strategies=all_strategies // ", natural", &
                     halo_options="transfer sync layout shmem overlap")
  call app%add_choice("--size", "XS, S, M, L, XL", "the grid", default="M")
  call app%add_option("--points", "IxJxK", "any other grid, boundary points included")
  call app%add_option("--iterations", "N", "how many to run", default="100")
  call app%add_choice("--precision", "single, double", "of all arrays")
  call app%add_option("--decomposition", "AxBxC", "images along each axis; 0 leaves it open")
  call app%launch()

  points = standard_points(app%get_text("--size"))
  if (app%given("--points")) then
    if (app%given("--size")) call fail("give either --size or --points")
    points = app%get_integers("--points", 3, minimum=3)
  end if
  iterations = app%get_integer("--iterations", minimum=1)
  double = app%get_text("--precision") == "double"
  reference = reference_residual(points, iterations, double)
  if (app%verifying .and. reference <= 0) then
    call fail("--verify needs the size XS, S or M, and 3 or 100 iterations")
  end if
  call mesh%create(points - 2, error, images=app%wanted_blocks())
  call fail_on(error)

  if (double) then
    residual = solve_in_double(app, mesh, iterations)
  else
    residual = solve_in_single(app, mesh, iterations)
  end if

  call app%results%add("points", points)
  call app%results%add("decomposition", mesh%images)
  call app%results%add("precision", app%get_text("--precision"))
  call app%results%add("iterations", iterations)
  call app%results%add("residual", residual)
  call app%results%add("mflops", flops_per_point * product(real(mesh%cells, real64)) * iterations &
                       / app%seconds / 1e6_real64, digits=6)
  if (app%verifying) then
    call app%check("residual", residual, reference, merge(1e-9_real64, 1e-3_real64, double))
  end if
  call app%conclude()
end program himeno
