! random_init gives each image its own repeatable sequence when asked, and the same sequence
! otherwise.
! images: 2 3 4
program random_init_across_images
  use, intrinsic :: iso_fortran_env, only: real64
  use checks, only: check, pass, right_image
  implicit none (type, external)
  real(real64) :: draw(4)[*], again(4), other(4)
  integer :: right

  right = right_image()

  call random_init(repeatable=.true., image_distinct=.true.)
  call random_number(draw)
  call random_init(repeatable=.true., image_distinct=.true.)
  call random_number(again)
  call check(all(draw == again), "not repeatable")
  sync all
  other = draw(:)[right]
  call check(any(other /= draw), "not distinct between images")
  sync all
  call random_init(repeatable=.true., image_distinct=.false.)
  call random_number(draw)
  sync all
  other = draw(:)[right]
  call check(all(other == draw), "the sequence depends on the image")
  sync all
  call pass()
end program random_init_across_images
