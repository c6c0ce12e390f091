! Gets in the headers of constructs are made when, and as often as, the header is evaluated.
program construct_headers
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:), never(:)
  end type box_t
  type(box_t) :: box[*]
  integer :: a(4)[*], countdown[*]
  character(3) :: word[*]
  integer, allocatable :: sized(:)
  integer :: me, right, i, total

  me = this_image()
  right = right_image()

  a = [1, 2, 7, me]
  box%v = [3, 2, 1]
  countdown = 5
  word = "two"
  sync all
  if (a(4)[right] /= right) call check(.false., "IF")
  if (allocated(box[right]%never)) total = box[right]%never(1)
  total = 0
  choice: if (a(1)[right] == 0) then
    total = 1
  else if (sum(box[right]%v) == 5) then choice
    total = 2
  else if (any(a(:)[right] == 7)) then choice
    total = 3
  else if (box[right]%never(1) == 0) then choice
    total = 4
  else choice
    total = 5
  end if choice
  call check(total == 3, "ELSE IF")

  total = 0
  do i = a(1)[right], maxval(a(:3)[right]), box[right]%v(2)
    total = total + i
  end do
  call check(total == 16 .and. i == 9, "DO")

  total = 0
  outer: do while (countdown[right] > minval(box[right]%v) - 1)
    countdown[right] = countdown[right] - 1
    if (modulo(countdown[right], 2) == 1) cycle outer
    total = total + 1
  end do outer
  call check(total == 3, "DO WHILE")

  search: do i = 1, 4
    select case (a(i)[right] + box[right]%v(3))
    case (2)
      cycle search
    case (8)
      exit search
    case default
      total = -i
    end select
  end do search
  call check(i == 3 .and. total == -2, "SELECT CASE")
  named: select case (word[right])
  case ("two") named
    if (size(box[right]%v) == 3) exit named
    call check(.false., "EXIT from SELECT CASE")
  case default named
    call check(.false., "SELECT CASE of a string")
  end select named

  allocate (sized(a(2)[right]:a(3)[right]), source=box[right]%v(1))
  call check(lbound(sized, 1) == 2 .and. sum(sized) == 18, "the bounds in ALLOCATE")
  deallocate (sized)
  allocate (sized, source=box[right]%v)
  call check(all(sized == [3, 2, 1]), "SOURCE=")
  call pass()
end program construct_headers
