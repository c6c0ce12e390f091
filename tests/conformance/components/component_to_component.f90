! One image copies between the components of two others, and within one with overlap.
program component_to_component
  use, intrinsic :: iso_fortran_env, only: real64
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: source(:), copy(:)
    real(real64), allocatable :: converted(:)
  end type box_t
  type(box_t) :: box[*]
  integer :: origin, i
  integer :: me, n, left, right

  me = this_image()
  n = num_images()
  left = left_image()
  right = right_image()

  origin = modulo(me - 3, n) + 1
  allocate (box%source(0:5 + me), box%copy(6), box%converted(3))
  box%source(:) = [(10*me + i, i = 0, 5 + me)]
  box%copy(:) = 0
  sync all
  box[right]%copy(1:5:2) = box[left]%source(2:0:-1)
  box[right]%copy(6) = box[left]%source(5)
  box[right]%converted(:) = box[left]%source(1:3)
  sync all
  call check(all(box%copy(1:5:2) == 10*origin + [2, 1, 0]), "strided copy")
  call check(all(box%copy(2:6:2) == [0, 0, 10*origin + 5]), "scalar copy")
  call check(all(box%converted == 10*origin + [1, 2, 3]), "converting copy")
  box[right]%source(1:5) = box[right]%source(0:4)
  sync all
  call check(all(box%source(0:5) == 10*me + [0, 0, 1, 2, 3, 4]), "overlapping copy")
  call pass()
end program component_to_component
