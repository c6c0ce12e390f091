! A change of allocation or association is seen by every image that is ordered after it, through a
! third one too, however often the image has used the component before.
! images: 3 4
program descriptors_that_change
  use, intrinsic :: iso_fortran_env, only: event_type
  use checks, only: check, pass
  implicit none (type, external)
  type :: leaf_t
    integer, allocatable :: v(:)
  end type leaf_t
  type :: tree_t
    integer, pointer :: chosen(:) => null()
    type(leaf_t), allocatable :: leaves(:)
  end type tree_t
  type(tree_t) :: tree[*]
  type(event_type) :: turn[*]
  integer, allocatable, target :: pool(:, :)
  integer, allocatable :: kept(:)
  integer :: me, round, version, leaf

  me = this_image()
  pool = reshape([(round, round, round=1, 40)], [2, 40])
  allocate (tree%leaves(40))
  do round = 0, 119
    version = 1 + round/3
    ! The last rounds use more structures than an image keeps track of.
    do leaf = 1, merge(40, 1, round >= 90)
      if (me == 1 .and. modulo(round, 3) == 0) then
        call move_alloc(tree%leaves(leaf)%v, kept)
        allocate (tree%leaves(leaf)%v(version:version + 1), source=version)
        tree%chosen => pool(:, version)
      end if
    end do
    if (me > 1) event wait (turn)
    if (me == num_images()) then
      do leaf = 1, merge(40, 1, round >= 90)
        call check(tree[1]%leaves(leaf)%v(version) == version, "a reallocated component")
        tree[1]%leaves(leaf)%v(version + 1) = -round
      end do
      call check(tree[1]%chosen(1) == version, "a pointer with a new target")
    end if
    event post (turn[modulo(me, num_images()) + 1])
    if (me == 1) then
      event wait (turn)
      call check(tree%leaves(1)%v(version + 1) == -round, "a put into the new memory")
    end if
  end do
  call pass()
end program descriptors_that_change
