! Each of the four modes of RANDOM_INIT repeats and distinguishes images exactly as asked.
! images: 2 3 4
program random_init_modes
  use, intrinsic :: iso_fortran_env, only: real64
  use checks, only: check, pass
  implicit none (type, external)
  real(real64) :: draw(4)[*], again(4), other(4)
  logical :: repeatable, distinct
  integer :: mode, image
  character(8) :: name
  integer :: me, n

  me = this_image()
  n = num_images()

  do mode = 0, 3
    repeatable = btest(mode, 0)
    distinct = btest(mode, 1)
    write (name, "(a, 2l2)") "mode", repeatable, distinct
    call random_init(repeatable, distinct)
    call random_number(draw)
    call random_init(repeatable, distinct)
    call random_number(again)
    call check(all(draw == again) .eqv. repeatable, name // ": a second call")
    sync all
    do image = 1, n
      if (image == me) cycle
      other = draw(:)[image]
      call check(all(other == draw) .neqv. distinct, name // ": another image")
    end do
    sync all
  end do
  call pass()
end program random_init_modes
