! Image 1 writes to the last image and signals image 2, which signals image 3. Signals are
! events, so image 3 must see the data though image 1 never signalled it.
! images: 3 4
program through_events
  use, intrinsic :: iso_fortran_env, only: event_type
  use checks, only: check, pass
  implicit none (type, external)
  type(event_type) :: bell[*]
  integer :: payload(5000)[*], got(5000), last[*], round
  integer :: me, n

  me = this_image()
  n = num_images()

  do round = 1, 60
    select case (me)
    case (1)
      got = round
      payload(:)[n] = got
      last[3] = round
      event post (bell[2])
    case (2)
      event wait (bell)
      event post (bell[3])
    case (3)
      event wait (bell)
      call check(last == round, "the scalar is stale")
      got = payload(:)[n]
      call check(all(got == round), "the array is stale")
    case default
      continue
    end select
    sync all
  end do
  call pass()
end program through_events
