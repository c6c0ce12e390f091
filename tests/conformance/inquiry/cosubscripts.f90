! THIS_IMAGE, IMAGE_INDEX and the cobounds agree with where coindexed references lead.
! images: 1 2 3 4 7
program cosubscripts
  use checks, only: check, pass
  implicit none (type, external)
  integer :: grid[0:1, -1:*], sub(2), image
  integer, allocatable :: cube(:)[:, :, :]
  integer :: deep[1, 1, 1, 1, 1, 1, 1, 2, 1, 1, 1, 1, 1, 1, *], far(15)
  integer :: me, n

  me = this_image()
  n = num_images()

  allocate (cube(2)[2:2, 3, 0:*], source=me)
  grid = me
  deep = me
  sync all
  call check(all(this_image(grid) == [mod(me - 1, 2), (me - 1)/2 - 1]), "THIS_IMAGE of a coarray")
  call check(this_image(cube, 2) == mod(me - 1, 3) + 1, "THIS_IMAGE with DIM=")
  call check(all(lcobound(grid) == [0, -1]), "LCOBOUND")
  call check(all(ucobound(grid) == [1, (n - 1)/2 - 1]), "UCOBOUND")
  call check(all(ucobound(cube) == [2, 3, (n - 1)/3]), "UCOBOUND of an allocatable")
  do image = 1, n
    sub = [mod(image - 1, 2), (image - 1)/2 - 1]
    call check(image_index(grid, sub) == image, "IMAGE_INDEX")
    call check(grid[sub(1), sub(2)] == image, "corank 2")
    call check(cube(2)[2, mod(image - 1, 3) + 1, (image - 1)/3] == image, "corank 3")
  end do
  call check(image_index(grid, [mod(n, 2), n/2 - 1]) == 0, "IMAGE_INDEX past the last image")
  far = this_image(deep)
  call check(deep[1, 1, 1, 1, 1, 1, 1, far(8), 1, 1, 1, 1, 1, 1, far(15)] == me, "corank 15")
  call pass()
end program cosubscripts
