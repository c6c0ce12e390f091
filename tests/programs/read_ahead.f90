! Gets that the translator must leave single, since their loops call a subroutine. Each image reads
! the next, and checks that what the runtime has read ahead is never out of date.
program read_ahead
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind
  implicit none (type, external)

  type :: box
    integer, allocatable :: values(:)
  end type box

  integer, parameter :: n = 20000
  type(box) :: boxes[*]
  integer, allocatable :: numbers(:)[:]
  integer, volatile :: flags(8)[*]
  integer(atomic_int_kind) :: atoms(8)[*]
  integer :: next, round, i, seen

  next = 1 + mod(this_image(), num_images())
  allocate (numbers(n)[*], boxes%values(n))
  flags = 0
  atoms = 0
  do round = 1, 3
    numbers(:) = [(round * i + this_image(), i = 1, n)]
    boxes%values(:) = -numbers
    sync all
    do i = 1, n
      call expect(numbers(i)[next], round * i + next, "forwards")
      call expect(boxes[next]%values(n + 1 - i), -round * (n + 1 - i) - next, "a component")
    end do
    do i = 1, n - 2, 97
      call expect(numbers(i)[next], round * i + next, "before its own put")
      numbers(i + 1)[next] = 0
      call expect(numbers(i + 1)[next], 0, "its own put")
      boxes[next]%values(i:i + 2) = 1
      call expect(boxes[next]%values(i + 2), 1, "its own put of a section")
    end do
    do i = 1, size(atoms)
      call expect(int(atoms(i)[next]), round - 1, "before its own atomic subroutine")
      call atomic_add(atoms(i)[next], 1)
      call expect(int(atoms(i)[next]), round, "its own atomic subroutine")
    end do
    sync all
  end do

  ! Each image answers what the next has said, with no image control in between.
  do round = 1, 200
    flags(1) = round
    do
      seen = flags(2)[next] + flags(1)[next]
      if (seen >= round) exit
    end do
  end do
  sync all
  print "(a)", "PASS"

contains

  subroutine expect(value, expected, what)
    integer, value :: value, expected
    character(*), intent(in) :: what
    if (value /= expected) error stop what
  end subroutine expect

end program read_ahead
