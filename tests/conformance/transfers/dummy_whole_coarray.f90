! Explicit-shape, assumed-size and allocatable dummy coarrays reach the actual argument's data.
program dummy_whole_coarray
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer :: a(12)[*], i
  integer, allocatable :: b(:)[:]
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  a = [(100*me + i, i = 1, 12)]
  call create(b)
  call as_matrix(a)
  call as_sequence(b)
  sync all
  call check(all(a(2::3) == -left) .and. count(a < 0) == 4, "put through a reshaped dummy")
  call check(all(b == [me, -left, me]), "put through an assumed-size dummy")
  call pass()

contains

  subroutine create(x)
    integer, allocatable, intent(inout) :: x(:)[:]

    allocate (x(0:2)[*])
    x(:) = me
    sync all
    call check(x(0)[right] == right, "get through an allocatable dummy")
  end subroutine create

  subroutine as_matrix(x)
    integer, intent(inout) :: x(3, 4)[0:*]

    call check(x(1, 3)[right - 1] == 100*right + 7, "get with other bounds and cobounds")
    x(2, :)[right - 1] = -me
  end subroutine as_matrix

  subroutine as_sequence(x)
    ! allow(assumed-size)
    integer, intent(inout) :: x(*)[*]

    x(2)[right] = -me
  end subroutine as_sequence

end program dummy_whole_coarray
