! Every way out of a scope deallocates its coarrays, and waits until no image uses them any more.
program leaving_scopes
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type :: holder_t
    type(box_t), allocatable :: box[:]
  end type holder_t
  type(holder_t), allocatable :: outer
  integer :: me, right, round

  me = this_image()
  right = right_image()

  do round = 1, 3
    call check(fetched(round) == 1000*right*round, "a function's coarray")
    call with_holder()
  end do
  rounds: do round = 1, 3
    block
      type(box_t), allocatable :: box[:]

      allocate (box[*])
      box%v = spread(me, 1, 1000)
      sync all
      call check(all(box[right]%v == right), "a BLOCK's coarray")
      if (round == 1) cycle rounds
      if (round == 2) exit rounds
    end block
  end do rounds
  call check(depth(3) == 6*right, "a coarray for each level of a recursion")
  allocate (outer)
  call fill(outer)
  deallocate (outer)
  call pass()

contains

  integer function fetched(factor)
    integer, intent(in) :: factor
    type(box_t), allocatable :: box[:]

    allocate (box[*])
    box%v = spread(me*factor, 1, 1000)
    sync all
    fetched = sum(box[right]%v)
    if (factor == 2) return
    fetched = 1000*box[right]%v(1000)
  end function fetched

  subroutine with_holder()
    type(holder_t), allocatable :: holder

    allocate (holder)
    call fill(holder)
  end subroutine with_holder

  subroutine fill(holder)
    type(holder_t), intent(inout) :: holder

    call check(.not. allocated(holder%box), "a new holder")
    allocate (holder%box[*])
    holder%box%v = spread(me, 1, 1000)
    sync all
    call check(all(holder%box[right]%v == right), "a coarray component")
  end subroutine fill

  recursive integer function depth(level) result(total)
    integer, intent(in) :: level
    integer, allocatable :: own[:]

    allocate (own[*], source=level*me)
    total = 0
    if (level > 1) total = depth(level - 1)
    total = total + own[right]
  end function depth

end program leaving_scopes
