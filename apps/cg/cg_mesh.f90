!> The test problem: linear finite elements for Poisson's equation on a mesh of triangles. Its
!> points are those of a lattice, moved at random. Each cell is cut along a random diagonal, and the
!> points are numbered out of order. The values around the mesh are fixed.
module cg_mesh
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use app_failure, only: fail
  use app_memory, only: require_memory
  use cg_matrix, only: matrix
  implicit none (type, external)
  private
  public :: assemble

  integer, parameter :: most_points = 2**27, most_entries_in_row = 9
  integer, parameter :: shuffled = 64  !< so many points in a row trade numbers

contains

  !> Collective. Each image makes its own rows.
  subroutine assemble(a, points)
    type(matrix), intent(out) :: a
    integer, intent(in) :: points(2)
    real(real64) :: weights(-1:1, -1:1)
    logical :: is_joined(-1:1, -1:1)
    integer :: at(2), i, j, row, entries, position

    if (product(int(points, int64)) > most_points) call fail("a mesh has at most 2^27 points")
    call a%divide(product(points))
    call require_memory(real(a%rows%n(1), real64) * (64 + 32 * most_entries_in_row))
    allocate (a%first(a%rows%n(1) + 1))
    allocate (a%column(most_entries_in_row * a%rows%n(1)))
    allocate (a%value(size(a%column)))
    entries = 0
    do row = 1, a%rows%n(1)
      a%first(row) = entries + 1
      position = traded(a%rows%offset(1) + row - 1, product(points))
      at = [mod(position, points(1)), position / points(1)]
      call stiffness_around(at, weights, is_joined)
      do j = -1, 1
        do i = -1, 1
          if (.not. is_joined(i, j) .or. any(at + [i, j] < 0 .or. at + [i, j] >= points)) cycle
          entries = entries + 1
          a%column(entries) = 1 + traded(position + i + j * points(1), product(points))
          a%value(entries) = weights(i, j)
        end do
      end do
    end do
    a%first(a%rows%n(1) + 1) = entries + 1
    a%column = a%column(:entries)
    a%value = a%value(:entries)
  end subroutine assemble

  !> Its own inverse. Both numbers count from 0.
  pure integer function traded(number, total)
    integer, intent(in) :: number, total
    traded = ieor(number, int(shuffled * chance([number / shuffled, 0], 4)))
    if (traded >= total) traded = number
  end function traded

  !> From 0 to 1, and the same on all images.
  pure real(real64) function chance(at, stream)
    integer, intent(in) :: at(2), stream
    integer(int64), parameter :: prime = 2147483647
    integer(int64) :: state
    integer :: round
    state = modulo(at(1) * 92821_int64 + at(2) * 689287499_int64 + stream * 1013904223_int64, prime)
    do round = 1, 3
      state = modulo(ieor(state, ishft(state, -13)) * 1597334677_int64 + 12345, prime)
    end do
    chance = real(state, real64) / prime
  end function chance

  pure function coordinates(at)
    integer, intent(in) :: at(2)
    real(real64) :: coordinates(2)
    coordinates = at + 0.4_real64 * [chance(at, 1), chance(at, 2)]
  end function coordinates

  pure subroutine stiffness_around(at, weights, is_joined)
    integer, intent(in) :: at(2)
    real(real64), intent(out) :: weights(-1:1, -1:1)
    logical, intent(out) :: is_joined(-1:1, -1:1)
    integer :: i, j

    weights = 0
    is_joined = .false.
    do j = -1, 1, 2
      do i = -1, 1, 2
        if ((chance(at + min([i, j], 0), 3) < 0.5_real64) .eqv. (i == j)) then
          call add_triangle(at, [i, 0], [i, j], weights, is_joined)
          call add_triangle(at, [0, j], [i, j], weights, is_joined)
        else
          call add_triangle(at, [i, 0], [0, j], weights, is_joined)
        end if
      end do
    end do
  end subroutine stiffness_around

  !> Its other corners are `b` and `c` away.
  pure subroutine add_triangle(at, b, c, weights, is_joined)
    integer, intent(in) :: at(2), b(2), c(2)
    real(real64), intent(inout) :: weights(-1:1, -1:1)
    logical, intent(inout) :: is_joined(-1:1, -1:1)
    real(real64) :: sides(2, 3), area
    integer :: corners(2, 3), k

    corners = reshape([0, 0, b, c], [2, 3])
    do k = 1, 3
      sides(:, k) = coordinates(at + corners(:, 1 + mod(k, 3))) &
                    - coordinates(at + corners(:, 1 + mod(k + 1, 3)))
    end do
    area = abs(sides(1, 1) * sides(2, 2) - sides(2, 1) * sides(1, 2)) / 2
    do k = 1, 3
      associate (i => corners(1, k), j => corners(2, k))
        weights(i, j) = weights(i, j) + dot_product(sides(:, 1), sides(:, k)) / (4 * area)
        is_joined(i, j) = .true.
      end associate
    end do
  end subroutine add_triangle

end module cg_mesh
