! Scattered single elements of ordinary heap arrays are current after each synchronization.
program irregular_gather
  use checks, only: check, pass
  implicit none (type, external)
  integer, parameter :: length = 100000
  type :: box_t
    integer, pointer :: values(:)
  end type box_t
  type(box_t) :: box[*]
  integer, allocatable, target :: heap(:)
  integer :: round, image, j, k
  integer :: me, n

  me = this_image()
  n = num_images()

  do round = 1, 3
    allocate (heap(length*round))
    do k = 1, size(heap)
      heap(k) = 100*k + 10*round + me
    end do
    box%values => heap
    sync all
    do j = 1, 150
      image = 1 + mod(j, n)
      k = 1 + mod(7919*j*me, size(heap))
      call check(box[image]%values(k) == 100*k + 10*round + image, "gathered element")
    end do
    sync all
    heap(:) = -heap
    sync all
    call check(box[image]%values(k) == -(100*k + 10*round + image), "stale element")
    sync all
    deallocate (heap)
  end do
  call pass()
end program irregular_gather
