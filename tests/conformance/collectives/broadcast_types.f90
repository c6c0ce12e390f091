! CO_BROADCAST copies logicals, wide strings, extended reals and sections of structures.
program broadcast_types
  use, intrinsic :: iso_fortran_env, only: int8, real64
  use checks, only: check, pass
  implicit none (type, external)
  integer, parameter :: extended = selected_real_kind(18)
  integer, parameter :: ucs4 = selected_char_kind("ISO_10646")
  type :: record_t
    integer(int8) :: tag
    real(real64) :: x(2)
    character(3) :: name
  end type record_t
  type(record_t) :: one, many(5)
  logical(int8) :: flags(3)
  character(3, ucs4) :: wide
  real(extended) :: third(2)
  integer :: me, n

  me = this_image()
  n = num_images()

  one = record_t(me, [me, -me], "ab" // achar(48 + me))
  many = one
  call co_broadcast(one, n)
  call check(one%tag == n .and. all(one%x == [n, -n]), "structure")
  call check(one%name == "ab" // achar(48 + n), "last component of a structure")
  call co_broadcast(many(5:1:-2), n)
  call check(all(many%tag == [n, me, n, me, n]), "section of structures")
  flags = [me == n, me /= n, .true.]
  call co_broadcast(flags, n)
  call check(logical(flags(1) .and. .not. flags(2) .and. flags(3)), "logicals")
  wide = repeat(char(1000 + me, ucs4), 3)
  call co_broadcast(wide, n)
  call check(wide == repeat(char(1000 + n, ucs4), 3), "wide string")
  third = me/3.0_extended
  call co_broadcast(third, n)
  call check(all(third == n/3.0_extended), "extended precision")
  call pass()
end program broadcast_types
