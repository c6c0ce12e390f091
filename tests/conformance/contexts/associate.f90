! A coarray's associate name is a coarray with the same cobounds. That of an expression is a value.
program associate_names
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer :: fixed(3)
    integer, allocatable :: v(:)
  end type box_t
  type :: holder_t
    integer, allocatable :: cells(:)[:]
  end type holder_t
  type(box_t) :: box[*]
  type(holder_t) :: holder
  integer :: a(0:5)[3:*]
  integer :: me, right, i

  me = this_image()
  right = right_image()

  allocate (holder%cells(2)[-1:*], source=7*me)
  a = [(10*me + i, i=0, 5)]
  box = box_t([1, 2, 3]*me, [me, -me])
  sync all
  associate (whole => a, odd => a(1::2), part => box%fixed, same => box, h => holder)
    call check(whole(0)[right + 2] == 10*right .and. lcobound(whole, 1) == 3, "a whole coarray")
    call check(all(odd(2:)[right + 2] == 10*right + [3, 5]), "a section")
    call check(part(2)[right] == 2*right, "a component")
    call check(same[right]%v(2) == -right, "a structure")
    associate (cells => h%cells, last => odd(3))
      call check(cells(1)[right - 2] == 7*right, "a coarray component")
      call check(last[right + 2] == 10*right + 5, "a name for part of a name")
    end associate
  end associate
  associate (a => (a(2:3)[right + 2]), total => sum(box[right]%fixed))
    sync all
    box%fixed = 0
    sync all
    call check(all(a == 10*right + [2, 3]) .and. total == 6*right, "values taken on entry")
  end associate
  i = 4
  associate (element => a(i))
    i = 0
    element[right + 2] = -me
  end associate
  sync all
  call check(a(4) == -left_image() .and. a(0) == 10*me, "the subscript was taken on entry")
  call pass()
end program associate_names
