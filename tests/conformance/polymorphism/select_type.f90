! Components of a polymorphic coarray on another image: those of the declared type directly, those
! of an extension inside SELECT TYPE.
module bodies
  implicit none (type, external)
  private
  public :: body_t, moving_t

  type :: body_t
    integer :: tag = 0
  end type body_t
  type, extends(body_t) :: moving_t
    integer :: speed(3) = 0
    integer, allocatable :: path(:)
  end type moving_t
end module bodies

program select_type
  use bodies, only: body_t, moving_t
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  class(body_t), allocatable :: one[:], many(:)[:]
  class(*), allocatable :: anything(:)[:]
  type(moving_t) :: fixed[*]
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  allocate (moving_t :: one[0:*], many(3)[*])
  allocate (anything(2)[*], source=[me, -me])
  one%tag = me
  many%tag = [1, 2, 3]*me
  fixed%tag = 5*me
  fixed%speed = me
  sync all
  call check(one[right - 1]%tag == right, "the declared type's component")
  call check(many(3)[right]%tag == 3*right, "an element of the dynamic type's size")
  call check(all(many(3:1:-2)[right]%tag == [3, 1]*right), "a section")
  call through_dummy(fixed)
  select type (one)
  type is (moving_t)
    one%speed = [1, 2, 3]*me
    one%path = [me, 0]
    sync all
    call check(all(one[right - 1]%speed == [1, 2, 3]*right), "the extension's component")
    call check(one[right - 1]%path(1) == right, "the extension's allocatable component")
    call check(one[right - 1]%body_t%tag == right, "the parent component")
    sync all
    one[right - 1]%speed(2) = -me
    sync all
    call check(all(one%speed == [me, -left, 3*me]), "a put to the extension's component")
  class default
    call check(.false., "the dynamic type of the scalar")
  end select
  select type (other => many)
  class is (moving_t)
    other(2)[right]%speed = me
    sync all
    call check(all(other(2)%speed == left) .and. all(other(3)%speed == 0), "an associate name")
  class default
    call check(.false., "the dynamic type of the array")
  end select
  select type (anything)
  type is (integer)
    call check(all(anything(:)[right] == [right, -right]), "unlimited polymorphism")
  class default
    call check(.false., "the dynamic type of the unlimited coarray")
  end select
  deallocate (one, many, anything)
  call pass()

contains

  subroutine through_dummy(x)
    class(body_t), intent(in) :: x[*]

    call check(x[right]%tag == 5*right, "a polymorphic dummy")
    select type (x)
    type is (moving_t)
      call check(x[right]%speed(3) == right, "a polymorphic dummy's extension")
    class default
      call check(.false., "the dynamic type of the dummy")
    end select
  end subroutine through_dummy

end program select_type
