! CO_REDUCE combines structures of more than 16 bytes, alone and in arrays.
program co_reduce_large_structure
  use, intrinsic :: iso_fortran_env, only: real64
  use checks, only: check, pass
  implicit none (type, external)
  type :: summary_t
    real(real64) :: lowest, total
    integer :: holder, members
  end type summary_t
  type(summary_t) :: one, many(3)
  integer :: me, n

  me = this_image()
  n = num_images()

  one = summary_t(-me, me, me, 1)
  many = one
  call co_reduce(one, combine)
  call check(one%lowest == -n .and. one%total == n*(n + 1)/2, "real components")
  call check(one%holder == n .and. one%members == n, "integer components")
  call co_reduce(many(1:3:2), combine, result_image=1)
  if (me == 1) call check(all(many%members == [n, 1, n]), "section, to one image")
  call pass()

contains

  pure type(summary_t) function combine(a, b)
    type(summary_t), intent(in) :: a, b

    combine = merge(a, b, a%lowest < b%lowest)
    combine%total = a%total + b%total
    combine%members = a%members + b%members
  end function combine

end program co_reduce_large_structure
