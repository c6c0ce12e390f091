! co_reduce applies a user operation to whole 64-bit integers and to one-byte logicals.
program co_reduce_int64_and_logical
  use, intrinsic :: iso_fortran_env, only: int64
  use, intrinsic :: iso_c_binding, only: c_bool
  use checks, only: check, pass
  implicit none (type, external)
  integer(int64), parameter :: big = 5000000000_int64
  integer(int64) :: total(3)
  logical(c_bool) :: seen(8)
  integer :: i
  integer :: me, n

  me = this_image()
  n = num_images()

  total = big*me*[1, 2, 3]
  call co_reduce(total, add)
  call check(all(total == big*(n*(n + 1)/2)*[1, 2, 3]), "wrong 64-bit result")
  seen = .false.
  seen(me) = .true.
  call co_reduce(seen, either)
  call check(all(seen .eqv. [(i <= n, i = 1, 8)]), "wrong logical result")
  sync all
  call pass()

contains

  pure integer(int64) function add(a, b)
    integer(int64), intent(in) :: a, b
    add = a + b
  end function add

  pure logical(c_bool) function either(a, b)
    logical(c_bool), intent(in) :: a, b
    either = a .or. b
  end function either

end program co_reduce_int64_and_logical
