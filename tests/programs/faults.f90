! Makes the mistake that its argument names. Each is on a line that ends with that name.
program faults
  use, intrinsic :: iso_fortran_env, only: int64, lock_type, team_type
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: values(:)
    integer, pointer :: view(:) => null()
  end type box_t
  type(box_t), save :: box[*]
  type(lock_type), save :: door[*]
  type(team_type), save :: unformed
  integer, allocatable :: heap(:)[:], several(:)
  integer, save :: fixed(10)[*]
  integer :: x, far, i
  character(32) :: mistake

  call get_command_argument(1, mistake)
  x = 0
  far = 98 + command_argument_count()
  if (index(mistake, "component-bounds") > 0) allocate (box%values(3))
  sync all
  select case (mistake)
  case ("get-image")
    x = fixed(1)[far]  ! get-image
  case ("put-image")
    fixed(1)[far - 99] = 1  ! put-image
  case ("put-outside")
    fixed(far)[1] = 1  ! put-outside
  case ("get-before")
    several = fixed(-far:2)[1] + 1  ! get-before
  case ("vector-outside")
    several = [1, far]
    fixed(several)[1] = [1, 2]  ! vector-outside
  case ("atomic-outside")
    call atomic_add(fixed(far)[1], 1)  ! atomic-outside
  case ("unallocated-coarray")
    x = heap(1)[1]  ! unallocated-coarray
  case ("unallocated-component")
    x = box[2]%values(1)  ! unallocated-component
  case ("unallocated-argument")
    call add_up(box[2]%values)  ! unallocated-argument
  case ("null-pointer")
    box[2]%view(1) = 1  ! null-pointer
  case ("component-bounds")
    x = box[2]%values(far)  ! component-bounds
  case ("loop-image")
    do i = 1, far
      x = i
      x = fixed(1)[far]  ! loop-image
    end do
  case ("loop-gathered-image")
    do i = 1, far
      x = i
      x = fixed(1)[max(i/10, 1)]  ! loop-gathered-image
    end do
  case ("loop-outside")
    do i = 1, far
      x = i
      fixed(i)[1] = 1  ! loop-outside
    end do
  case ("loop-unallocated")
    do i = 1, far
      x = i
      x = box[2]%values(i)  ! loop-unallocated
    end do
  case ("loop-component-bounds")
    do i = 1, far
      x = i
      x = box[2]%values(max(i - 90, 1))  ! loop-component-bounds
    end do
  case ("loop-listed-component-bounds")
    several = [(merge(4, 1, i == 700), i = 1, 1000)]
    do i = 1, size(several)
      x = x + box[2]%values(several(i))  ! loop-listed-component-bounds
    end do
  case ("loop-listed-image")
    several = [(merge(far, 1, i == 700), i = 1, 1000)]
    do i = 1, size(several)
      x = x + fixed(1)[several(i)]  ! loop-listed-image
    end do
  case ("sync-image")
    sync images (far)  ! sync-image
  case ("unlock")
    unlock (door[1])  ! unlock
  case ("source-image")
    call co_broadcast(x, far)  ! source-image
  case ("unequal-sizes")
    allocate (heap(this_image())[*])  ! unequal-sizes
  case ("too-large")
    allocate (heap(2_int64**50)[*])  ! too-large
  case ("unformed-team")
    change team (unformed)  ! unformed-team
    end team
  case default
    error stop "unknown mistake"
  end select
  sync all
  print *, "survived", x

contains

  subroutine add_up(values)
    integer, intent(in) :: values(:)

    x = sum(values)
  end subroutine add_up

end program faults
