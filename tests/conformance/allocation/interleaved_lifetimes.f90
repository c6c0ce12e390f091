! Coarrays of changing sizes, freed in any order, never overlap each other or local components.
program interleaved_lifetimes
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(box_t) :: box[*]
  integer, allocatable :: a(:)[:], b(:)[:], c(:)[:]
  integer :: round, length
  integer :: me, right

  me = this_image()
  right = right_image()

  allocate (a(1)[*], b(1)[*], c(1)[*], source=0)
  do round = 1, 60
    length = 1 + mod(round**3*131, 70001)
    box%v = spread(-round, 1, 1 + mod(length*me, 5003))
    select case (mod(round*round/3, 3))
    case (0)
      deallocate (a)
      allocate (a(length)[*])
      a(:)[right] = length - 1
    case (1)
      deallocate (b)
      allocate (b(length)[*])
      b(:)[right] = length - 1
    case (2)
      deallocate (c)
      allocate (c(length)[*])
      c(:)[right] = length - 1
    case default
      call check(.false., "no coarray was chosen")
    end select
    sync all
    call check(all(a == size(a) - 1), "contents of a")
    call check(all(b == size(b) - 1), "contents of b")
    call check(all(c == size(c) - 1), "contents of c")
    call check(all(box%v == -round), "contents of the component")
  end do
  call pass()
end program interleaved_lifetimes
