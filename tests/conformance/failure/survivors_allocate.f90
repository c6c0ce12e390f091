! With STAT_FAILED_IMAGE, ALLOCATE and DEALLOCATE have done their work on all other images.
! images: 2 3 4
! allow(multiple-allocations-with-stat)
program survivors_allocate
  use, intrinsic :: iso_fortran_env, only: int64, stat_failed_image
  use checks, only: check, pass
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(box_t), allocatable :: box[:]
  integer, allocatable :: a(:)[:], b(:, :)[:, :], plain(:)
  integer :: st, round, me, other

  me = this_image()
  other = 2 + modulo(me - 1, num_images() - 1)
  if (me == 1) fail image

  do round = 1, 3
    allocate (a(-2:100*round)[*], plain(3), source=me, stat=st)
    call check(st == stat_failed_image, "the status of ALLOCATE")
    call check(allocated(a) .and. allocated(plain), "it is not allocated")
    call check(lbound(a, 1) == -2 .and. all(a(:)[other] == other), "the bounds and the value")
    allocate (b(2, 3)[0:0, 5:*], box[*], stat=st)
    call check(st == stat_failed_image .and. allocated(b) .and. allocated(box), "two coarrays")
    b(:, :)[0, 4 + other] = other
    box%v = [me, round]
    sync all (stat=st)
    call check(all(b == me) .and. all(box[other]%v == [other, round]), "puts and gets")
    deallocate (a, b, box, plain, stat=st)
    call check(st == stat_failed_image, "the status of DEALLOCATE")
    call check(.not. any([allocated(a), allocated(b), allocated(box), allocated(plain)]), "kept")
  end do

  allocate (a(2_int64**58)[*], stat=st)
  call check(st /= 0 .and. st /= stat_failed_image .and. .not. allocated(a), "another error")
  sync all (stat=st)
  call pass()
end program survivors_allocate
