! Allocatable components of any size and bounds take strides, vectors, fills and conversions.
program sections
  use, intrinsic :: iso_fortran_env, only: real64
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: field_t
    integer :: fixed(4)
    integer, allocatable :: u(:, :), scalar
    character(4), allocatable :: names(:)
  end type field_t
  type(field_t) :: f[*]
  integer, allocatable :: want(:, :)
  integer :: tile(3, 2), line(3), pick(3)
  real(real64) :: converted(3)
  character(6) :: long(2)
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  pick = [2, -2, 0]
  allocate (f%u(-2:2 + me, 0:3), f%scalar, f%names(1 + me))
  f%u(:, :) = values(me)
  f%fixed = me*[1, 2, 3, 4]
  f%scalar = 7*me
  f%names(:) = "wxyz"
  allocate (want(-2:2 + right, 0:3), source=values(right))
  sync all
  tile = f[right]%u(2:-2:-2, 0:3:3)
  call check(all(tile == want(2:-2:-2, 0:3:3)), "strides of both signs")
  line = f[right]%u(:0, 1)
  call check(all(line == want(:0, 1)), "open start")
  line = f[right]%u(right:, 2)
  call check(all(line == want(right:, 2)), "open end")
  tile = f[right]%u(pick, 1:2)
  call check(all(tile == want(pick, 1:2)), "vector subscript")
  converted = f[right]%u(1, 1:3)
  call check(all(converted == want(1, 1:3)), "converting get")
  line = f[right]%fixed(4:2:-1)
  call check(all(line == right*[4, 3, 2]), "fixed-size component")
  call check(f[right]%scalar == 7*right, "allocatable scalar")
  long = f[right]%names(1:2)
  call check(all(long == "wxyz"), "padding get")

  line = [-1, -2, -3]
  converted = [-4.5_real64, -5.5_real64, -6.5_real64]
  f[right]%u(pick, 0) = line
  f[right]%u(2:0:-1, 1) = converted
  f[right]%u(:, 3) = -9
  f[right]%u(1:me - this_image(), 2) = -8
  f[right]%scalar = -me
  f[right]%names(2) = "ab"
  sync all
  deallocate (want)
  allocate (want(-2:2 + me, 0:3), source=values(me))
  want(pick, 0) = line
  want(2:0:-1, 1) = [-4, -5, -6]
  want(:, 3) = -9
  call check(all(f%u == want), "vector, converting, filling and empty puts")
  call check(f%scalar == -left, "put to an allocatable scalar")
  call check(f%names(1) == "wxyz" .and. f%names(2) == "ab", "padding put")
  call pass()

contains

  function values(image)
    integer, intent(in) :: image
    integer :: values(5 + image, 4), i

    values = reshape([(100*image + i, i = 1, size(values))], shape(values))
  end function values

end program sections
