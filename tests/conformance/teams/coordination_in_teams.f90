! Events, locks, atomics and SYNC IMAGES count images within the current team.
! images: 1 2 3 4 5
program coordination_in_teams
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind, event_type, lock_type, team_type
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer :: before
  type(team_type) :: half
  type(event_type) :: bell[*]
  type(event_type), allocatable :: inner[:]
  type(lock_type) :: guard[*]
  integer(atomic_int_kind) :: tally[*]
  integer :: counter[*], mail[*], round, rounds
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  tally = 0
  counter = 0
  form team (1 + mod(me, 2), half)
  change team (half)
    rounds = 10*team_number()
    allocate (inner[*])
    do round = 1, rounds
      mail[right_image()] = 100*team_number() + round
      event post (bell[right_image()])
      event wait (bell)
      call check(mail == 100*team_number() + round, "event")
      lock (guard[1])
      before = counter[1]
      counter[1] = before + 1
      unlock (guard[1])
      call atomic_add(tally[num_images()], 1)
      event post (inner[1])
      if (this_image() == 1) then
        event wait (inner, until_count=num_images())
        call check(counter == round*num_images(), "lock")
        sync images (*)
      else
        sync images (1)
      end if
    end do
    sync all
    call check(tally == merge(rounds*num_images(), 0, this_image() == num_images()), "atomic")
  end team
  sync all
  mail[right] = me
  sync images (*)
  call check(mail == left, "SYNC IMAGES after the teams")
  call pass()
end program coordination_in_teams
