! Statements with coindexed objects, and image control statements, may be branch targets.
! allow(computed-go-to, labelled-do-loop, goto-end-do)
program labels_and_branches
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer :: a(3)[*], b(3)[*]
  integer :: me, right, i, total, rounds
  character(4) :: text

  me = this_image(); right = right_image(); a = [1, 2, 3]; b = 0; sync all; total = a(1)[right]

  rounds = 0
10 total = total + sum(a(:)[right])
  rounds = rounds + 1
  if (rounds < a(3)[right]) goto 10
  call check(total == 19, "a backward branch to a get")

  goto (20, 30, 20), a(2)[right]
20 call check(.false., "a computed GO TO")
30 if (all(a(:)[right] > 0)) goto 40
  call check(.false., "a branch out of an IF statement")
40 sync all
  rounds = rounds - 1
  if (rounds > 0) goto 40

  do 50 i = 1, a(3)[right]
    if (a(i)[right] == 2) goto 50
    b(i)[right] = me
50 continue

  total = 0
  i = 0
60 do while (sum(a(:i)[right]) < 6)
    i = i + 1
    if (i == 2) goto 70
    total = total + 1
70 end do
  rounds = rounds + 1
  i = 2
  if (rounds == 1) goto 60
  call check(total == 3, "branches to both ends of DO WHILE")

  if (a(1)[right] == 0) then
    total = -1
  else if (sum(a(:)[right]) == 6) then
    if (a(1)[right] == 1) goto 80
    total = -2
80 end if
  call check(total == 3, "a branch to END IF")

  text = "oops"
  read (text, "(i4)", err=90) total
  call check(.false., "ERR=")
90 sync all
  call check(all(b == [1, 0, 1]*left_image()), "a labelled loop")
  call leave_early()
  call pass()

contains

  subroutine leave_early()
    integer, allocatable :: own[:]

    allocate (own[*], source=me)
    if (own[right] == right) goto 10
    call check(.false., "a branch to END SUBROUTINE")
10 end subroutine leave_early

end program labels_and_branches
