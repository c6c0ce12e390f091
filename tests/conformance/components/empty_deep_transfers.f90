! Gets and collectives of no elements of a type with allocatable components do nothing.
program empty_deep_transfers
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: values(:)
  end type box_t
  type(box_t), save :: boxes(3)[*], copies(3)
  integer :: last

  last = command_argument_count()
  boxes(1)%values = [1]
  copies(2)%values = [this_image()]
  sync all
  copies(2:last) = boxes(3:last)[right_image()]
  call check(count_of(boxes(3:last)[right_image()]) == 0, "an actual argument")
  call co_broadcast(copies(2:last), 1)
  call check(all(copies(2)%values == [this_image()]), "the elements that were left out")
  sync all
  call pass()

contains

  integer function count_of(some)
    type(box_t), intent(in) :: some(:)

    count_of = size(some)
  end function count_of

end program empty_deep_transfers
