! Four slow habits and their cures, one for each value of the argument, for the report's advice.
program habits
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  integer, parameter :: n = 10000
  real(real64), allocatable :: a(:)[:], b(:), temporary(:)[:]
  character(32) :: habit
  integer :: me, images, left, right, step, i

  call get_command_argument(1, habit)
  me = this_image()
  images = num_images()
  left = 1 + modulo(me - 2, images)
  right = 1 + modulo(me, images)
  allocate (a(n)[*], b(n), source=1.0_real64)
  sync all

  do step = 1, 100
    select case (habit)
    case ("elements")
      do i = 1, n/10
        b(i) = a(i)[left]  ! elements
      end do
    case ("section")
      b(:) = a(:)[left]
    case ("barriers")
      do i = 1, 10
        a(1)[right] = b(i)
        sync all  ! barriers
      end do
    case ("neighbours")
      do i = 1, 10
        a(1)[right] = b(i)
        sync images ([left, right])
      end do
    case ("same-order")
      do i = 1, images
        b(:) = a(:)[i]  ! same-order
      end do
    case ("ring-order")
      do i = 1, images
        b(:) = a(:)[1 + mod(me + i - 1, images)]
      end do
      sync all
    case ("temporaries")
      allocate (temporary(n)[*], source=0.0_real64)  ! temporaries
      deallocate (temporary)
    case default
      if (.not. allocated(temporary)) allocate (temporary(n)[*])
      temporary = step
    end select
  end do
  sync all
  if (sum(b) /= n) error stop "wrong data"
end program habits
