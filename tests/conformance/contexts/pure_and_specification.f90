! Gets and inquiries in pure procedures and in specification expressions.
module lookups
  implicit none (type, external)
  private
  public :: box, box_t, copied, entry_of, filled, length, table, total

  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(box_t) :: box[*]
  integer :: table(3)[*], length[*]

contains

  pure integer function total(x, image)
    integer, intent(in) :: x(:)[*], image

    total = sum(x(:)[image]) + sum(box[image]%v) + 0*this_image()*num_images()
  end function total

  elemental integer function entry_of(i, image)
    integer, intent(in) :: i, image

    entry_of = table(i)[image]
  end function entry_of

  pure subroutine copied(image, copy)
    integer, intent(in) :: image
    type(box_t), intent(out) :: copy

    copy = box[image]
  end subroutine copied

  function filled(image) result(text)
    integer, intent(in) :: image
    character(length[image]) :: text

    text = repeat("x", 20)
  end function filled

end module lookups

program pure_and_specification
  use checks, only: check, pass, right_image
  use lookups, only: box, box_t, copied, entry_of, filled, length, table, total
  implicit none (type, external)
  type(box_t) :: copy
  integer :: me, right

  me = this_image()
  right = right_image()

  table = [1, 2, 3]*me
  length = me + 1
  box%v = spread(10, 1, me)
  sync all
  call check(total(table, right) == 16*right, "a pure function")
  call check(all(entry_of([3, 1], right) == [3, 1]*right), "an elemental function")
  call copied(right, copy)
  call check(size(copy%v) == right, "a structure in a pure subroutine")
  call check(len(filled(right)) == right + 1, "the length of a result")
  call automatic(table)
  call pass()

contains

  subroutine automatic(x)
    integer, intent(in) :: x(3)[2, *]
    integer :: by_get(x(2)[1, 1]:length[right] + 2), by_images(num_images(), this_image())
    integer :: by_cobound(ucobound(x, 1)), by_component(size(box[right]%v))
    integer :: by_section(sum(table(:)[right]))

    call check(lbound(by_get, 1) == 2 .and. size(by_get) == right + 2, "bounds from gets")
    call check(all(shape(by_images) == [num_images(), me]), "bounds from image inquiries")
    call check(size(by_cobound) == 2, "a bound from a cobound")
    call check(size(by_component) == right, "a bound from a component's size")
    call check(size(by_section) == 6*right, "a bound from a section")
    block
      character(box[right]%v(1)) :: text

      call check(len(text) == 10, "a length in a BLOCK")
    end block
  end subroutine automatic

end program pure_and_specification
