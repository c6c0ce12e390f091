! No name is reserved: variables and procedures may be named like intrinsics.
module own_procedures
  implicit none (type, external)
  private
  public :: co_sum, num_images

contains

  integer function num_images()
    num_images = -5
  end function num_images

  subroutine co_sum(x)
    integer, intent(inout) :: x

    x = x + 1000
  end subroutine co_sum

end module own_procedures

program intrinsic_names_reused
  use checks, only: check, left_image, pass, right_image
  use own_procedures, only: co_sum, num_images
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: size(:)
    character(:), allocatable :: len
  end type box_t
  type(box_t) :: transfer[*], merge
  integer :: size(3)[*], kind, int, lbound(2), ubound, storage_size, allocated, associated
  integer :: present, null, max, min, any, c_loc, c_int64_t, move_alloc, this_image_
  real, allocatable :: shape(:)[:]
  character(4) :: len[*], trim

  int = this_image()
  kind = right_image()
  ubound = 1
  storage_size = 2
  allocated = 3
  associated = 0
  present = 0
  null = 0
  max = 0
  min = 0
  any = 0
  c_loc = 0
  c_int64_t = 0
  move_alloc = 0
  this_image_ = associated + present + null + max + min + any + c_loc + c_int64_t + move_alloc

  allocate (shape(storage_size)[*], stat=null)
  size = int*[1, 2, 3]
  shape(:) = 0
  len = "ab" // achar(48 + int)
  transfer%size = [int, -int]
  transfer%len = "xyz"
  sync all (stat=null)
  lbound = size([allocated, ubound])[kind]
  call check(all(lbound == [3, 1]*kind), "a vector subscript")
  trim = len[kind](2:)
  call check(trim == "b" // achar(48 + kind), "a substring")
  call check(sum(transfer[kind]%size) == this_image_, "a component in an expression")
  merge = transfer[kind]
  call check(merge%size(1) == kind .and. merge%len == "xyz", "a structure")
  shape(:)[kind] = size(:storage_size)[int]
  sync all
  call check(all(shape == [1, 2]*left_image()), "a conversion")
  call co_max(lbound)
  call co_sum(ubound)
  call check(ubound == 1001 .and. num_images() == -5, "the program's own procedures")
  call pass()
end program intrinsic_names_reused
