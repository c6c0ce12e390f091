! Procedures that know nothing of coarrays allocate, resize and free components of one.
program through_dummies
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(box_t) :: box[*]
  integer :: round
  integer :: me, right

  me = this_image()
  right = right_image()

  do round = 1, 3
    allocate (box%v(100))
    call refill(box, round + me)
    call expect(round + right, "intent(out) structure")
    call resize(box%v, 1000*round + me)
    call expect(1000*round + right, "intent(out) array")
    if (round == 2) then
      deallocate (box%v)
    else
      call clear(box)
    end if
    sync all
    call check(.not. allocated(box[right]%v), "still allocated")
    sync all
  end do
  call pass()

contains

  subroutine refill(b, length)
    type(box_t), intent(out) :: b
    integer, intent(in) :: length

    allocate (b%v(length), source=length)
  end subroutine refill

  subroutine resize(v, length)
    integer, allocatable, intent(out) :: v(:)
    integer, intent(in) :: length

    allocate (v(length), source=length)
  end subroutine resize

  subroutine clear(b)
    type(box_t), intent(inout) :: b

    deallocate (b%v)
  end subroutine clear

  subroutine expect(length, what)
    integer, intent(in) :: length
    character(*), intent(in) :: what
    integer, allocatable :: got(:)

    sync all
    got = box[right]%v
    call check(size(got) == length .and. all(got == length), what)
    sync all
  end subroutine expect

end program through_dummies
