! CHANGE TEAM can give a coarray another name.
program coarray_association
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type(team_type) :: half
  integer, save :: a(3)[*]
  integer :: right, left

  a = 0
  form team (1 + modulo(this_image(), 2), half)
  change team (half, alias[*] => a)
    right = right_image()
    left = left_image()
    alias(2)[right] = this_image()
  end team
  call check(all(a == [0, left, 0]), "the put through the other name")
  call pass()
end program coarray_association
