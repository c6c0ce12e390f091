!> Central differences in space and the midpoint rule in time.
module burgers_solver
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: field_set, grid, halo_plan
  implicit none (type, external)
  private

  integer, parameter :: current = 1, midpoint = 2

  type, public :: solver
    private
    type(field_set) :: fields
    type(halo_plan) :: halos(2)
    real(real64) :: dx = 0, dt = 0
    logical :: overlap = .false.
  contains
    procedure :: create, advance, velocity
  end type solver

contains

  subroutine create(self, mesh, initial, dx, dt, overlap)
    class(solver), target, intent(inout) :: self
    type(grid), intent(in) :: mesh
    real(real64), intent(in) :: initial(:), dx, dt
    logical, intent(in) :: overlap
    integer :: copy
    self%dx = dx
    self%dt = dt
    self%overlap = overlap
    call self%fields%create(mesh, components=2, halo=1)
    self%fields%values(1:mesh%n(1), 1, 1, current) = initial
    do copy = current, midpoint
      call self%fields%plan(self%halos(copy), components=[copy], alternating=.true.)
    end do
  end subroutine create

  subroutine advance(self)
    class(solver), target, intent(inout) :: self
    call stage(self, current)
    call stage(self, midpoint)
  end subroutine advance

  !> Computes the other copy from the slopes of `source`.
  subroutine stage(self, source)
    type(solver), target, intent(inout) :: self
    integer, intent(in) :: source
    integer :: n
    n = self%fields%mesh%n(1)
    if (self%overlap) then
      call self%fields%start(self%halos(source))
      call update(self, source, 2, n - 1)
      call self%fields%finish(self%halos(source))
      call update(self, source, 1, 1)
      if (n > 1) call update(self, source, n, n)
    else
      call self%fields%exchange(self%halos(source))
      call update(self, source, 1, n)
    end if
  end subroutine stage

  subroutine update(self, source, first, last)
    type(solver), intent(inout) :: self
    integer, intent(in) :: source, first, last
    real(real64) :: diffusion, advection
    diffusion = self%dt / self%dx**2
    advection = self%dt / (4 * self%dx)
    associate (u => self%fields%values, n => self%fields%upper(1))
      if (source == current) then
        call half_step(n, u(:, 1, 1, current), u(:, 1, 1, midpoint), first, last, diffusion / 2, &
                       advection / 2)
      else
        call full_step(n, u(:, 1, 1, current), u(:, 1, 1, midpoint), first, last, diffusion, &
                       advection)
      end if
    end associate
  end subroutine update

  subroutine half_step(n, u, half, first, last, diffusion, advection)
    integer, intent(in) :: n, first, last
    real(real64), intent(in) :: u(0:n), diffusion, advection
    real(real64), intent(inout) :: half(0:n)
    integer :: i
    !$omp parallel do simd
    do i = first, last
      half(i) = u(i) + change(u(i - 1), u(i), u(i + 1), diffusion, advection)
    end do
  end subroutine half_step

  subroutine full_step(n, u, half, first, last, diffusion, advection)
    integer, intent(in) :: n, first, last
    real(real64), intent(inout) :: u(0:n)
    real(real64), intent(in) :: half(0:n), diffusion, advection
    integer :: i
    !$omp parallel do simd
    do i = first, last
      u(i) = u(i) + change(half(i - 1), half(i), half(i + 1), diffusion, advection)
    end do
  end subroutine full_step

  pure real(real64) function change(left, centre, right, diffusion, advection)
    real(real64), intent(in) :: left, centre, right, diffusion, advection
    change = diffusion * ((left - centre) + (right - centre)) &
             - advection * (right - left) * (right + left)
  end function change

  function velocity(self) result(u)
    class(solver), intent(in) :: self
    real(real64), allocatable :: u(:)
    u = self%fields%values(1:self%fields%mesh%n(1), 1, 1, current)
  end function velocity

end module burgers_solver
