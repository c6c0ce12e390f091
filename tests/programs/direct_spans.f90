! gfortran sets a descriptor's span for a pointer to y(:)%j, and leaves it undefined in some others.
program direct_spans
  use, intrinsic :: iso_c_binding, only: c_int64_t, c_loc, c_f_pointer
  use checks, only: check, pass
  implicit none (type, external)
  type :: pair_t
    integer :: i, j
  end type pair_t
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(pair_t), target :: saved(3)
  type(pair_t), allocatable, target :: pairs(:)
  type(box_t), target :: box
  integer, pointer :: p(:)
  integer(c_int64_t), pointer :: descriptor(:)
  integer :: n
  character(32) :: mode

  call get_command_argument(1, mode)
  n = num_images()
  saved = pair_t(1, 2)
  pairs = saved
  if (mode == "broadcast") then
    p => saved%j
    call co_broadcast(p, 1)
  end if

  p => saved%j
  call co_sum(p)
  call check(all(saved%i == 1 .and. saved%j == 2 * n), "a pointer into static data")
  p => pairs(:)%j
  call co_sum(p)
  call check(all(pairs%i == 1 .and. pairs%j == 2 * n), "a pointer into a block")
  p => pairs(:)%i
  call co_sum(p)
  call check(all(pairs%i == n .and. pairs%j == 2 * n), "a pointer to the start of a block")

  ! The fifth word is the span, here as an earlier descriptor might have left it on the stack.
  box%v = [1, 2, 3]
  call c_f_pointer(c_loc(box), descriptor, [5])
  descriptor(5) = 8
  call co_sum(box%v)
  call check(all(box%v == [1, 2, 3] * n), "an undefined span")
  call pass()
end program direct_spans
