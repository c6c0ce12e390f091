! A polymorphic component may have another dynamic type, and so another stride, on each image.
module shapes
  implicit none (type, external)
  private
  public :: circle_t, scene_t, shape_t

  type :: shape_t
    integer :: id = 0
    integer, allocatable :: marks(:)
  end type shape_t
  type, extends(shape_t) :: circle_t
    real :: centre(5) = 0
  end type circle_t
  type :: scene_t
    class(shape_t), allocatable :: one, many(:)
    class(shape_t), pointer :: chosen => null()
  end type scene_t
end module shapes

program polymorphic_components
  use checks, only: check, left_image, pass, right_image
  use shapes, only: circle_t, scene_t, shape_t
  implicit none (type, external)
  type(scene_t) :: scene[*]
  type(circle_t), target :: circle
  type(shape_t) :: plain
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  if (modulo(me, 2) == 1) then
    allocate (circle_t :: scene%one, scene%many(0:2))
  else
    allocate (shape_t :: scene%one, scene%many(0:2))
  end if
  scene%one%id = me
  scene%one%marks = [me, 2*me]
  scene%many%id = [1, 2, 3]*me
  circle%id = -me
  scene%chosen => circle
  sync all
  call check(allocated(scene[right]%one) .and. size(scene[right]%many) == 3, "inquiries")
  call check(scene[right]%one%id == right, "a scalar")
  call check(all(scene[right]%one%marks == [right, 2*right]), "an allocatable inside")
  call check(scene[right]%many(2)%id == 3*right, "an element")
  call check(all(scene[right]%many(:)%id == [1, 2, 3]*right), "a section")
  call check(scene[right]%chosen%id == -right, "a pointer")
  call check(same_type_as(scene[right]%one, circle) .eqv. modulo(right, 2) == 1, "SAME_TYPE_AS")
  call check(extends_type_of(scene[right]%one, plain), "EXTENDS_TYPE_OF")
  sync all
  scene[right]%many(1:2)%id = [-me, 0]
  scene[right]%chosen%id = me
  sync all
  call check(all(scene%many%id == [me, -left, 0]) .and. circle%id == left, "puts")
  call pass()
end program polymorphic_components
