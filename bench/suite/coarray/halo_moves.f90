!> A halo swap written as plain array sections, with the two synchronizations that it needs.
module halo_moves
  use, intrinsic :: iso_fortran_env, only: real64
  use partners, only: distinct
  use world, only: barrier, meet
  implicit none (type, external)
  private
  public :: open_halo, swap_faces, close_halo

  real(real64), allocatable, public :: cube(:, :, :)[:]
  integer, allocatable :: neighbours(:)
  integer :: n, below(3), above(3)
  logical :: gets, global

contains

  subroutine open_halo(side, images_below, images_above, by_gets, by_sync_all)
    integer, intent(in) :: side, images_below(3), images_above(3)
    logical, intent(in) :: by_gets, by_sync_all
    n = side
    below = images_below
    above = images_above
    neighbours = distinct([below, above])
    gets = by_gets
    global = by_sync_all
    allocate (cube(0:n + 1, 0:n + 1, 0:n + 1)[*])
  end subroutine open_halo

  subroutine swap_faces()
    call synchronize()
    call move_faces(cube)
    call synchronize()
  end subroutine swap_faces

  ! The coarray is an argument, for OpenCoarrays: gfortran 15 and 16 fail on those of a module.
  subroutine move_faces(cube)
    real(real64), allocatable, intent(inout) :: cube(:, :, :)[:]
    if (gets) then
      cube(0, 1:n, 1:n) = cube(n, 1:n, 1:n)[below(1)]
      cube(n + 1, 1:n, 1:n) = cube(1, 1:n, 1:n)[above(1)]
      cube(1:n, 0, 1:n) = cube(1:n, n, 1:n)[below(2)]
      cube(1:n, n + 1, 1:n) = cube(1:n, 1, 1:n)[above(2)]
      cube(1:n, 1:n, 0) = cube(1:n, 1:n, n)[below(3)]
      cube(1:n, 1:n, n + 1) = cube(1:n, 1:n, 1)[above(3)]
    else
      cube(0, 1:n, 1:n)[above(1)] = cube(n, 1:n, 1:n)
      cube(n + 1, 1:n, 1:n)[below(1)] = cube(1, 1:n, 1:n)
      cube(1:n, 0, 1:n)[above(2)] = cube(1:n, n, 1:n)
      cube(1:n, n + 1, 1:n)[below(2)] = cube(1:n, 1, 1:n)
      cube(1:n, 1:n, 0)[above(3)] = cube(1:n, 1:n, n)
      cube(1:n, 1:n, n + 1)[below(3)] = cube(1:n, 1:n, 1)
    end if
  end subroutine move_faces

  subroutine synchronize()
    if (global) then
      call barrier()
    else
      call meet(neighbours)
    end if
  end subroutine synchronize

  subroutine close_halo()
    deallocate (cube)
  end subroutine close_halo

end module halo_moves
