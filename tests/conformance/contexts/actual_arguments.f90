! A procedure sees the other image's values in a coindexed argument, and its stores arrive there.
program actual_arguments
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  ! allow(external-procedure)
  external :: add_to
  type(box_t) :: box[*]
  integer :: tally[*], row(6)[*], bits[*]
  character(5) :: word[*]
  integer :: me, left, right, local

  me = this_image()
  left = left_image()
  right = right_image()

  tally = 100*me
  row = [1, 2, 3, 4, 5, 6]*me
  box%v = [me, me]
  word = "abcde"
  bits = 0
  local = 1
  sync all
  ! Every image passes image 1's variable, which is no race while nobody stores to it.
  call add_to(local, tally[1])
  call check(local == 101, "a read through an implicit interface")
  call check(total(row(2:4)[right]) == 9*right, "INTENT(IN)")
  call check(total(row([6, 1])[right]) == 7*right, "a vector subscript")
  call check(doubled(tally[right]) == 200*right, "VALUE")
  call check(box_total(box[right]) == 2*right, "a structure with an allocatable component")
  sync all
  call add_to(tally[right], me)
  call negate(row(1:3:2)[right])
  call set(value=-me, x=row(5:6)[right])
  call negate(box[right]%v)
  call capitalize(word[right](2:3))
  call mvbits(7, 0, 2, bits[right], 1)
  local = next(row(2)[right]) + next(row(4)[right])
  call check(local == 6*right + 2, "the results of functions that change their arguments")
  sync all
  call check(tally == 100*me + left, "a store through an implicit interface")
  call check(all(row(1:3:2) == [-1, -3]*me), "INTENT(INOUT)")
  call check(all(row(5:) == -left), "INTENT(OUT) of an elemental subroutine")
  call check(all(row(2:4:2) == [2, 4]*me + 1), "stores by functions")
  call check(all(box%v == -me), "a component")
  call check(word == "aBCde", "a substring")
  call check(bits == 6, "an intrinsic subroutine")
  call pass()

contains

  integer function total(v)
    integer, intent(in) :: v(:)

    total = sum(v)
  end function total

  integer function doubled(x)
    integer, value :: x

    x = 2*x
    doubled = x
  end function doubled

  integer function box_total(b)
    type(box_t), intent(in) :: b

    box_total = sum(b%v)
  end function box_total

  integer function next(x)
    integer, intent(inout) :: x

    x = x + 1
    next = x
  end function next

  subroutine negate(v)
    integer, intent(inout) :: v(:)

    v = -v
  end subroutine negate

  elemental subroutine set(x, value)
    integer, intent(out) :: x
    integer, intent(in) :: value

    x = value
  end subroutine set

  subroutine capitalize(text)
    character(2), intent(inout) :: text
    integer :: i

    do i = 1, len(text)
      text(i:i) = achar(iachar(text(i:i)) - 32)
    end do
  end subroutine capitalize

end program actual_arguments

! allow(procedure-not-in-module)
subroutine add_to(total, amount)
  implicit none (type, external)
  integer, intent(inout) :: total
  integer, intent(in) :: amount

  total = total + amount
end subroutine add_to
