!> This image's columns of cells, and what an iteration does to them before and after the sweep.
module sweep3d_domain
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid, only: grid
  use sweep3d_problem, only: problem_t, scattering
  use sweep3d_quadrature, only: direction_t, octant_directions
  implicit none (type, external)
  private
  public :: domain_bytes, create_domain, begin_iteration, largest_change

  type, public :: domain_t
    type(problem_t) :: problem
    type(grid) :: mesh
    type(direction_t), allocatable :: directions(:)
    !> (i, moment, j, k): a line's moments lie together. The first is the scalar part.
    real(real64), allocatable :: source(:, :, :, :), flux(:, :, :, :)
    real(real64), allocatable :: previous_flux(:, :, :)
    !> The net current through every face, from index 0 along its axis. Only if asked for.
    real(real64), allocatable :: current_i(:, :, :), current_j(:, :, :), current_k(:, :, :)
    !> (i, angle of the block, j): what passes from one k plane to the next.
    real(real64), allocatable :: face_k(:, :, :)
    !> What has left through a reflective face and has yet to come back. The first is
    !> (j, angle, k, octant mod 4), the second (i, angle, k, octant mod 2), the third (i, angle, j).
    real(real64), allocatable :: mirror_i(:, :, :, :), mirror_j(:, :, :, :), mirror_k(:, :, :)
    !> (side, axis): this image's share of the net current through the walls, in this iteration.
    real(real64) :: leakage(2, 3) = 0
    integer(int64) :: fixups = 0
    logical :: fixing = .false.
  end type domain_t

contains

  !> An upper bound on what create_domain allocates.
  pure real(real64) function domain_bytes(problem, mesh)
    type(problem_t), intent(in) :: problem
    type(grid), intent(in) :: mesh
    real(real64) :: n(3)

    n = mesh%n
    domain_bytes = 8 * (product(n) * (2 * problem%moments() + 1) &
      + merge(3, 0, problem%face_currents) * product(n + 1) &
      + problem%angles * (n(1) * n(2) + sum(product(n) / n * [4, 2, 1], mask=problem%reflective)))
  end function domain_bytes

  subroutine create_domain(domain, problem, mesh)
    type(domain_t), intent(out) :: domain
    type(problem_t), intent(in) :: problem
    type(grid), intent(in) :: mesh

    domain%problem = problem
    domain%mesh = mesh
    allocate (domain%directions, source=octant_directions(problem%angles))
    associate (ni => mesh%n(1), nj => mesh%n(2), nk => mesh%n(3), angles => problem%angles)
      allocate (domain%source(ni, problem%moments(), nj, nk), source=0.0_real64)
      allocate (domain%flux, source=domain%source)
      allocate (domain%previous_flux(ni, nj, nk), source=0.0_real64)
      allocate (domain%face_k(ni, problem%angles_per_block, nj))
      if (problem%face_currents) then
        allocate (domain%current_i(0:ni, nj, nk), domain%current_j(ni, 0:nj, nk), &
          domain%current_k(ni, nj, 0:nk))
      end if
      ! Without a mirror the arrays are empty.
      associate (kept => merge(angles, 0, problem%reflective .and. mesh%coords == 0))
        allocate (domain%mirror_i(nj, kept(1), nk, 0:3), domain%mirror_j(ni, kept(2), nk, 0:1), &
          domain%mirror_k(ni, kept(3), nj))
      end associate
    end associate
  end subroutine create_domain

  !> Turns the last iteration's flux into this one's source, and clears the tallies.
  subroutine begin_iteration(domain, iteration)
    type(domain_t), intent(inout) :: domain
    integer, intent(in) :: iteration
    integer :: first(3), last(3), bounds(2), axis, j, k

    do axis = 1, 3
      bounds = domain%problem%source_cells(axis) - domain%mesh%offset(axis)
      first(axis) = max(bounds(1), 1)
      last(axis) = min(bounds(2), domain%mesh%n(axis))
    end do
    !$omp parallel do
    do k = 1, domain%mesh%n(3)
      do j = 1, domain%mesh%n(2)
        call scatter_line(domain%flux(:, :, j, k), domain%source(:, :, j, k), &
          domain%previous_flux(:, j, k))
        if (any([j, k] < first(2:) .or. [j, k] > last(2:))) cycle
        domain%source(first(1):last(1), 1, j, k) = domain%source(first(1):last(1), 1, j, k) + 1
      end do
    end do
    if (domain%problem%face_currents) then
      domain%current_i = 0
      domain%current_j = 0
      domain%current_k = 0
    end if
    domain%leakage = 0
    domain%fixups = 0
    domain%fixing = domain%problem%fixes_in(iteration)
  end subroutine begin_iteration

  pure subroutine scatter_line(flux, source, previous)
    real(real64), contiguous, intent(inout) :: flux(:, :)
    real(real64), contiguous, intent(out) :: source(:, :), previous(:)

    previous = flux(:, 1)
    source(:, 1) = scattering(0) * flux(:, 1)
    source(:, 2:) = scattering(1) * flux(:, 2:)
    flux = 0
  end subroutine scatter_line

  !> The largest relative change of the scalar flux on this image, where the flux is not zero.
  real(real64) function largest_change(domain) result(change)
    type(domain_t), intent(in) :: domain
    real(real64) :: flux, step
    integer :: i, j, k

    change = 0
    !$omp parallel do private(flux, step) reduction(max:change)
    do k = 1, domain%mesh%n(3)
      do j = 1, domain%mesh%n(2)
        do i = 1, domain%mesh%n(1)
          flux = domain%flux(i, 1, j, k)
          step = flux - domain%previous_flux(i, j, k)
          if (abs(flux) > 0) change = max(change, abs(step / flux))
        end do
      end do
    end do
  end function largest_change

end module sweep3d_domain
