! Loops give the results of their iterations in order, whatever their accesses have in common.
program loops_with_dependences
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer, parameter :: n = 64
  integer, allocatable :: a(:)[:]
  integer :: expected(n), got(n)
  integer, target :: shift
  integer, pointer :: alias
  integer :: me, right, i

  me = this_image()
  right = right_image()
  allocate (a(n)[*], source=1)

  do i = 2, n
    a(i) = a(i - 1)[me] + 1
  end do
  call check(all(a == [(i, i=1, n)]), "a get of what the image has just stored")
  sync all
  call add_previous(a, a, right)
  sync all
  expected = [(i*(i + 1)/2, i=1, n)]
  call check(all(a == expected), "two dummy coarrays for one array")

  shift = 0
  alias => shift
  do i = 1, n/2
    got(i) = a(i + shift)[right]
    alias = i
  end do
  call check(all(got(:n/2) == expected(1::2)), "a subscript that changes under another name")
  associate (other_name => shift)
    shift = 0
    do i = 1, n/2
      got(i) = a(i + shift)[right]
      other_name = i
    end do
  end associate
  call check(all(got(:n/2) == expected(1::2)), "the same with an associate name")

  search: do i = 1, 10*n
    if (a(i)[right] > 100) exit search
  end do search
  call check(i == 14, "an exit before the subscript leaves the array")
  sync all

  ! The images write every other element of the first, and each reads only its own.
  if (me <= 2) then
    do i = me, n, 2
      a(i)[1] = -a(i)[1]
    end do
  end if
  sync all
  if (num_images() > 1) call check(all(a(:)[1] == -expected), "puts between another image's")
  call pass()

contains

  subroutine add_previous(to, from, image)
    integer, intent(inout), target :: to(:)[*], from(:)[*]
    integer, intent(in) :: image
    integer :: j

    do j = 2, n
      to(j)[image] = to(j)[image] + from(j - 1)[image]
    end do
  end subroutine add_previous

end program loops_with_dependences
