! Updates made under a lock are never lost, whether it was taken by waiting or by trying.
program mutual_exclusion
  use, intrinsic :: iso_fortran_env, only: lock_type
  use checks, only: check, pass
  implicit none (type, external)
  integer :: before
  integer, parameter :: rounds = 60
  type(lock_type) :: guard[*]
  integer :: counter[*], round, image
  logical :: got
  integer :: n

  n = num_images()

  counter = 0
  sync all
  do round = 1, rounds
    image = 1 + mod(round, n)
    got = .false.
    if (mod(round, 5) == 0) lock (guard[image], acquired_lock=got)
    if (.not. got) lock (guard[image])
    before = counter[image]
    counter[image] = before + 1
    unlock (guard[image])
  end do
  sync all
  call check(counter == rounds, "an update was lost")
  call pass()
end program mutual_exclusion
