!> `--comm mpi`: each image packs what its neighbours need from lists made in advance, and
!> multiplies the rows that need nothing while the messages travel.
module cg_mpi
  use, intrinsic :: iso_c_binding, only: c_int64_t, c_loc
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: communication_timer
  use cafetto_grid_mpi, only: grid_mpi_receive, grid_mpi_send, grid_mpi_wait
  use cg_matrix, only: matrix, multiplier
  implicit none (type, external)
  private

  !> Both sides list the elements in rising order. The matrix is symmetric, so each knows both.
  type :: neighbour
    integer :: image
    integer :: first_ghost, ghosts
    integer, allocatable :: sent(:)
    real(real64), allocatable :: outgoing(:)
  end type neighbour

  type, extends(multiplier), public :: mpi_multiplier
    private
    real(real64), allocatable :: extended(:)  !< the vector, and behind it the others' elements
    integer, allocatable :: place(:)          !< in that, of each entry's column
    type(neighbour), allocatable :: neighbours(:)
    integer, allocatable :: runs(:, :)        !< the first and last of rows that are alike
    logical, allocatable :: needs_ghosts(:)   !< by run
  contains
    procedure :: prepare, multiply
  end type mpi_multiplier

  integer, parameter :: tag = 1
  integer(c_int64_t), parameter :: value_bytes = 8

contains

  subroutine prepare(self, a)
    class(mpi_multiplier), target, intent(inout) :: self
    type(matrix), intent(in) :: a
    integer, allocatable :: owner(:), partners(:)
    logical, allocatable :: is_partner(:)
    integer :: length, p, j

    allocate (owner, self%place, mold=a%column)
    call a%locate(a%column, owner, self%place)
    allocate (is_partner(num_images()), source=.false.)
    do j = 1, size(owner)
      is_partner(owner(j)) = owner(j) /= this_image()
    end do
    partners = pack([(p, p = 1, num_images())], is_partner)
    allocate (self%neighbours(size(partners)))
    length = a%rows%n(1)
    do p = 1, size(partners)
      call list_elements(self%neighbours(p), a, partners(p), owner, self%place, length)
    end do
    allocate (self%extended(length), source=0.0_real64)
    self%x => self%extended(:a%rows%n(1))
    call find_runs(self, a)
  end subroutine prepare

  !> Makes room for that image's elements at the end of the `length` that the vector has so far.
  subroutine list_elements(partner, a, image, owner, place, length)
    type(neighbour), intent(out) :: partner
    type(matrix), intent(in) :: a
    integer, intent(in) :: image, owner(:)
    integer, intent(inout) :: place(:), length
    integer, allocatable :: ghost(:)
    integer :: i, j

    allocate (ghost(maxval(a%rows%largest_block())), source=0)
    do j = 1, size(owner)
      if (owner(j) == image) ghost(place(j)) = 1
    end do
    partner%image = image
    partner%first_ghost = length + 1
    partner%ghosts = sum(ghost)
    do i = 1, size(ghost)
      length = length + ghost(i)
      ghost(i) = length
    end do
    do j = 1, size(owner)
      if (owner(j) == image) place(j) = ghost(place(j))
    end do
    partner%sent = pack([(i, i = 1, a%rows%n(1))], &
                        [(any(owner(a%first(i):a%first(i + 1) - 1) == image), i = 1, a%rows%n(1))])
    allocate (partner%outgoing(size(partner%sent)))
  end subroutine list_elements

  subroutine find_runs(self, a)
    type(mpi_multiplier), intent(inout) :: self
    type(matrix), intent(in) :: a
    logical, allocatable :: needs(:)
    integer, allocatable :: starts(:)
    integer :: n, i

    n = a%rows%n(1)
    allocate (needs, source=[(any(self%place(a%first(i):a%first(i + 1) - 1) > n), i = 1, n)])
    starts = [1, pack([(i, i = 2, n)], needs(2:) .neqv. needs(:n - 1))]
    self%runs = reshape([starts, starts(2:) - 1, n], [size(starts), 2])
    self%needs_ghosts = needs(starts)
  end subroutine find_runs

  subroutine multiply(self, a, y)
    class(mpi_multiplier), target, intent(inout) :: self
    type(matrix), intent(in) :: a
    real(real64), contiguous, intent(out) :: y(:)
    integer :: receives(size(self%neighbours)), sends(size(self%neighbours)), p

    call communication_timer%start()
    do p = 1, size(self%neighbours)
      associate (partner => self%neighbours(p))
        receives(p) = grid_mpi_receive(c_loc(self%extended(partner%first_ghost)), &
                                       value_bytes * partner%ghosts, partner%image, tag)
        partner%outgoing(:) = self%extended(partner%sent)
        sends(p) = grid_mpi_send(c_loc(partner%outgoing), value_bytes * size(partner%sent), &
                                 partner%image, tag)
      end associate
    end do
    call communication_timer%stop()
    call multiply_runs(.false.)
    call communication_timer%start()
    do p = 1, size(self%neighbours)
      call grid_mpi_wait(receives(p))
      call grid_mpi_wait(sends(p))
    end do
    call communication_timer%stop()
    call multiply_runs(.true.)

  contains

    subroutine multiply_runs(with_ghosts)
      logical, intent(in) :: with_ghosts
      integer :: r
      do r = 1, size(self%runs, 1)
        if (self%needs_ghosts(r) .neqv. with_ghosts) cycle
        call multiply_rows(self%runs(r, :), a%first, a%value, self%place, self%extended, y)
      end do
    end subroutine multiply_runs

  end subroutine multiply

  pure subroutine multiply_rows(rows, first, value, place, x, y)
    integer, intent(in) :: rows(:)
    integer, contiguous, intent(in) :: first(:), place(:)
    real(real64), contiguous, intent(in) :: value(:), x(:)
    real(real64), contiguous, intent(inout) :: y(:)
    real(real64) :: total
    integer :: i, j

    do i = rows(1), rows(2)
      total = 0
      do j = first(i), first(i + 1) - 1
        total = total + value(j) * x(place(j))
      end do
      y(i) = total
    end do
  end subroutine multiply_rows

end module cg_mpi
