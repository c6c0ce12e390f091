! STOP ends one image only, and its coarrays and their components stay accessible.
! images: 2 3 4
program stopped_image_data
  use, intrinsic :: iso_fortran_env, only: stat_stopped_image
  use checks, only: check, pass
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(box_t) :: box[*]
  integer :: slots(4)[*], st
  integer, allocatable :: a(:)[:]
  integer :: me

  me = this_image()

  allocate (a(1000)[*], source=me)
  allocate (box%v(5))
  box%v(:) = me
  sync all
  if (me == 1) stop "finished early", quiet=.true.
  sync images (1, stat=st)
  call check(st == stat_stopped_image, "SYNC IMAGES")
  call check(all(a(:)[1] == 1), "get from a stopped image")
  call check(box[1]%v(5) == 1, "component of a stopped image")
  slots(me)[1] = 10*me
  call check(slots(me)[1] == 10*me, "put to a stopped image")
  call pass()
end program stopped_image_data
