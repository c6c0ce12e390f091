! Assigning a whole structure to a coarray on one image copies its components deeply.
program structure_assignment
  use checks, only: check, pass
  implicit none (type, external)
  type :: box_t
    integer :: id
    integer, allocatable :: v(:)
  end type box_t
  type(box_t) :: box[*], other
  integer, allocatable :: got(:)
  integer :: round
  integer :: me, n

  me = this_image()
  n = num_images()

  do round = 1, 3
    if (me == n) then
      other%id = round
      other%v = spread(round, 1, 10*round)
      box = other
      other%v(:) = 0
    end if
    sync all
    got = box[n]%v
    call check(box[n]%id == round, "plain component")
    call check(size(got) == 10*round .and. all(got == round), "allocatable component")
    sync all
  end do
  call pass()
end program structure_assignment
