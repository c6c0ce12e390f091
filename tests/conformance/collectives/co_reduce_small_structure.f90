! CO_REDUCE combines small structures of one size, whether they hold integers or reals.
! images: 2 3 4
! flags: -O2
program co_reduce_small_structure
  use, intrinsic :: iso_fortran_env, only: int32, real32
  use checks, only: check, pass
  implicit none (type, external)
  type :: integers_t
    integer(int32) :: a, b
  end type integers_t
  type :: reals_t
    real(real32) :: a, b
  end type reals_t
  type(integers_t) :: integers
  type(reals_t) :: reals
  integer :: me, n

  me = this_image()
  n = num_images()

  integers = integers_t(1, me)
  reals = reals_t(1, me)
  call co_reduce(integers, add_integers)
  call co_reduce(reals, add_reals)
  call check(integers%a == n .and. integers%b == n*(n + 1)/2, "integers")
  call check(reals%a == n .and. reals%b == n*(n + 1)/2, "reals")
  call pass()

contains

  pure type(integers_t) function add_integers(x, y)
    type(integers_t), intent(in) :: x, y
    add_integers = integers_t(x%a + y%a, x%b + y%b)
  end function add_integers

  pure type(reals_t) function add_reals(x, y)
    type(reals_t), intent(in) :: x, y
    add_reals = reals_t(x%a + y%a, x%b + y%b)
  end function add_reals

end program co_reduce_small_structure
