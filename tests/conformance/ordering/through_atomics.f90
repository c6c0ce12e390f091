! Image 1 writes to the last image and signals image 2, which signals image 3. Signals are
! atomics with SYNC MEMORY, so image 3 must see the data though image 1 never signalled it.
! images: 3 4
program through_atomics
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind
  use checks, only: check, pass
  implicit none (type, external)
  integer(atomic_int_kind) :: flag[*] = 0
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
      call signal(2)
    case (2)
      call await()
      call signal(3)
    case (3)
      call await()
      call check(last == round, "the scalar is stale")
      got = payload(:)[n]
      call check(all(got == round), "the array is stale")
    case default
      continue
    end select
    sync all
  end do
  call pass()

contains

  subroutine signal(image)
    integer, intent(in) :: image

    sync memory
    call atomic_define(flag[image], round)
  end subroutine signal

  subroutine await()
    integer(atomic_int_kind) :: seen

    do
      call atomic_ref(seen, flag)
      if (seen == round) exit
    end do
    sync memory
  end subroutine await

end program through_atomics
