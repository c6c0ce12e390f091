! Image 1 writes to the last image and signals image 2, which signals image 3. Signals are
! released locks, so image 3 must see the data though image 1 never signalled it.
! images: 3 4
program through_locks
  use, intrinsic :: iso_fortran_env, only: lock_type
  use checks, only: check, pass
  implicit none (type, external)
  type(lock_type) :: gate[*]
  integer :: payload(5000)[*], got(5000), last[*], round
  integer :: me, n

  me = this_image()
  n = num_images()

  do round = 1, 60
    if (me <= 2) lock (gate[me])
    sync all
    select case (me)
    case (1)
      got = round
      payload(:)[n] = got
      last[3] = round
      unlock (gate[1])
    case (2)
      lock (gate[1])
      unlock (gate[1])
      unlock (gate[2])
    case (3)
      lock (gate[2])
      unlock (gate[2])
      call check(last == round, "the scalar is stale")
      got = payload(:)[n]
      call check(all(got == round), "the array is stale")
    case default
      continue
    end select
    sync all
  end do
  call pass()
end program through_locks
