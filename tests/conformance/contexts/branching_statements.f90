! A branch does not skip the put of an argument, nor the wait before a BLOCK's coarray goes.
module branching_statements_types
  implicit none (type, external)
  private
  type, public :: box_t
    integer, allocatable :: v(:)
  contains
    final :: spoil
  end type box_t
contains
  subroutine spoil(box)
    type(box_t), intent(inout) :: box

    if (allocated(box%v)) box%v = -1
  end subroutine spoil
end module branching_statements_types

program branching_statements
  use branching_statements_types, only: box_t
  use checks, only: check, pass, left_image, right_image
  implicit none (type, external)
  integer :: mark[*], status[*]
  integer :: way, taken, number
  character(4) :: line

  mark = 0
  status = 0
  line = "oops"
  sync all
  call store_and_branch(mark[right_image()], *10)
  call check(.false., "an alternate return")
10 read (line, *, iostat=status[right_image()], err=20) number
  call check(.false., "ERR=")
20 sync all
  call check(mark == left_image(), "an argument of a call that branches")
  call check(status > 0, "IOSTAT= of a statement that branches")

  taken = 0
  do way = 1, 6
    block
      type(box_t), allocatable :: box[:]

      allocate (box[*])
      box%v = spread(this_image(), 1, 1000)
      sync all
      ! The first image leaves at once, while the last still reads from it.
      do number = 1, merge(2000, 0, this_image() == num_images())
        call check(all(box[1]%v == 1), "a component, while its image leaves the BLOCK")
      end do
      go to (40, 30) way
      if (way - 3) 30, 40, 30
30    if (way == 4) read (line, *, err=40) number
      if (way == 5) call store_and_branch(number, *40)
      if (way == 6) read (line(:0), *, end=40) number
      call check(allocated(box) .and. way == 2, "a branch inside the BLOCK")
      taken = taken - 1
    end block
40  taken = taken + 1
  end do
  call check(taken == 5, "the branches out of the BLOCK")
  call pass()

contains

  subroutine store_and_branch(value, *)
    integer, intent(out) :: value

    value = this_image()
    return 1
  end subroutine store_and_branch

end program branching_statements
