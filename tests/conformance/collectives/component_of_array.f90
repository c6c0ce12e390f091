! CO_SUM of one component of an array of structures changes that component alone.
! images: 2 3 4
program component_of_array
  use checks, only: check, pass
  implicit none (type, external)
  type :: pair_t
    integer :: i, j
  end type pair_t
  type(pair_t) :: pairs(3)
  integer :: me, n

  me = this_image()
  n = num_images()

  pairs = pair_t(me, me)
  call co_sum(pairs%j)
  call check(all(pairs%j == n*(n + 1)/2), "the summed component")
  call check(all(pairs%i == me), "the other component")
  call pass()
end program component_of_array
