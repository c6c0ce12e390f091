!> Each image swaps the six faces of a cube with its neighbours in a periodic grid.
!> Reads: operation (put, get), length (the cube's side), grid, sync (all, images).
module test_halo
  use, intrinsic :: iso_fortran_env, only: real64
  use cases, only: require, test_t
  use halo_moves, only: close_halo, cube, open_halo, swap_faces
  use partners, only: grid_neighbour
  use payload, only: blank, value_at
  use world, only: me
  implicit none (type, external)
  private

  type, extends(test_t), public :: halo_t
    integer :: below(3), above(3)
  contains
    procedure :: create, reset, run, verify, destroy
  end type halo_t

contains

  subroutine create(self)
    class(halo_t), intent(inout) :: self
    integer :: axis
    self%below = [(grid_neighbour(self%spec%grid, axis, -1), axis=1, 3)]
    self%above = [(grid_neighbour(self%spec%grid, axis, 1), axis=1, 3)]
    call open_halo(self%spec%length, self%below, self%above, self%spec%operation == "get", &
                   self%spec%sync == "all")
    cube(:, :, :) = blank
  end subroutine create

  subroutine reset(self)
    class(halo_t), intent(inout) :: self
    integer :: n, axis, a, b, side, cell(3)
    n = self%spec%length
    do axis = 1, 3
      do b = 1, n
        do a = 1, n
          do side = 0, 1
            cell = along(axis, [merge(1, n, side == 0), a, b])
            cube(cell(1), cell(2), cell(3)) = expected(self, cell, me)
          end do
        end do
      end do
    end do
  end subroutine reset

  !> Moves the first index to the place of `axis`.
  pure function along(axis, indices) result(cell)
    integer, intent(in) :: axis, indices(3)
    integer :: cell(3)
    cell = indices
    cell(:axis - 1) = indices(2:axis)
    cell(axis) = indices(1)
  end function along

  real(real64) function expected(self, cell, origin)
    type(halo_t), intent(in) :: self
    integer, intent(in) :: cell(3), origin
    associate (n => self%spec%length)
      expected = value_at(cell(1) + n*(cell(2) + n*cell(3)), origin, self%sample)
    end associate
  end function expected

  !> Two opposite corners carry the repetition; between them they lie in all six faces.
  subroutine run(self, repeats)
    class(halo_t), intent(inout) :: self
    integer, intent(in) :: repeats
    integer :: n, repeat
    n = self%spec%length
    do repeat = 1, repeats
      cube(1, 1, 1) = repeat
      cube(n, n, n) = repeat
      call swap_faces()
      call require(all([cube(n + 1, 1, 1), cube(1, n + 1, 1), cube(1, 1, n + 1), cube(0, n, n), &
                        cube(n, 0, n), cube(n, n, 0)] == repeat), "a face's corner")
    end do
  end subroutine run

  subroutine verify(self, repeats)
    class(halo_t), intent(inout) :: self
    integer, intent(in) :: repeats
    integer :: n, axis, a, b
    n = self%spec%length
    do axis = 1, 3
      do b = 1, n
        do a = 1, n
          call check([0, a, b], [n, a, b], self%below(axis))
          call check([n + 1, a, b], [1, a, b], self%above(axis))
        end do
      end do
    end do
  contains
    subroutine check(ghost, source, origin)
      integer, intent(in) :: ghost(3), source(3), origin
      integer :: cell(3)
      real(real64) :: wanted
      cell = along(axis, ghost)
      wanted = expected(self, along(axis, source), origin)
      if (all(source == 1) .or. all(source == n)) wanted = repeats
      call require(cube(cell(1), cell(2), cell(3)) == wanted, "a face")
    end subroutine check
  end subroutine verify

  subroutine destroy(self)
    class(halo_t), intent(inout) :: self
    call close_halo()
  end subroutine destroy

end module test_halo
