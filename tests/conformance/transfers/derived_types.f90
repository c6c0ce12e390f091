! Whole structures, their components and sections of their array components are transferred.
program derived_types
  use, intrinsic :: iso_fortran_env, only: int8, real64
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: point_t
    integer(int8) :: tag
    real(real64) :: x(3)
  end type point_t
  type :: body_t
    character(3) :: name
    type(point_t) :: ends(2)
    integer :: grid(3, 3)
  end type body_t
  type(body_t) :: body[*], copy
  type(point_t) :: points(5)[*], got(3)
  integer :: row(3), i
  integer :: me, right

  me = this_image()
  right = right_image()

  points = [(point_t(i, me*[1, 2, 3]), i = 1, 5)]
  body = body_t("old", points(1:2), reshape([(10*me + i, i = 1, 9)], [3, 3]))
  sync all
  copy = body[right]
  call check(copy%name == "old" .and. copy%grid(3, 3) == 10*right + 9, "whole structure")
  got = points(5:1:-2)[right]
  call check(all(got%tag == [5, 3, 1]) .and. all(got%x(3) == 3*right), "section of structures")
  row = body[right]%grid(2, :)
  call check(all(row == 10*right + [2, 5, 8]), "row of a component")
  call check(body[right]%ends(2)%x(2) == 2*right, "nested element")
  body[right]%name = "n"
  body[right]%ends(1) = got(1)
  body[right]%ends(2)%x(1:3:2) = [-1, -3]
  points(2:4:2)[right] = got(1:2)
  sync all
  call check(body%name == "n" .and. body%ends(1)%tag == 5, "component puts")
  call check(all(body%ends(2)%x == [-1, 2*me, -3]), "nested section put")
  call check(all(points%tag == [1, 5, 3, 3, 5]), "put of a section of structures")
  call pass()
end program derived_types
