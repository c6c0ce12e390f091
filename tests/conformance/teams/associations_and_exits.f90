! CHANGE TEAM gives coarrays new cobounds. EXIT and branches to the end of CHANGE TEAM and CRITICAL
! complete the construct.
program associations_and_exits
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type(team_type) :: halves(2)
  integer :: a(2:3)[*], total[*] = 0
  integer, allocatable :: b(:)[:, :], brief[:]
  integer :: me, n, right, first, i

  me = this_image()
  n = num_images()

  allocate (b(2)[1, *])
  first = -4
  form team (1 + modulo(me, 2), halves(2))
  work: change team (halves(2), line[first:*] => a, plane[0:1, 3:*] => b)
    first = 0
    right = right_image()
    line = this_image()
    plane(:) = -this_image()
    sync all
    call check(lcobound(line, 1) == -4 .and. lbound(line, 1) == 2, "the bounds of a new name")
    call check(ucobound(line, 1) == num_images() - 5, "the last cobound in the team")
    call check(line(3)[right - 5] == right, "a get through a new name")
    call check(plane(1)[modulo(right - 1, 2), 3 + (right - 1)/2] == -right, "another corank")
    allocate (brief[*])
    do i = 1, 3
      if (i == 2) exit work
    end do
    call check(.false., "EXIT from CHANGE TEAM")
  end team work
  call check(num_images() == n .and. .not. allocated(brief), "the team ended after EXIT")
  change team (halves(2))
    if (me > 0) goto 10
    call check(.false., "a branch to END TEAM")
10 end team
  call check(team_number() == -1, "the team ended after a branch")

  do i = 1, 6
    guarded: critical
      total[1] = total[1] + 1
      if (i <= 2) exit guarded
      if (i <= 4) goto 20
      total[1] = total[1] + 10
20  end critical guarded
  end do
  sync all
  call check(total[1] == 26*n, "CRITICAL was released each time")
  call pass()
end program associations_and_exits
