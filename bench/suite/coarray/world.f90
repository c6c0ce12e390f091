!> The images, and their synchronization.
module world
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  private
  public :: start_world, stop_world, barrier, meet, largest

  integer, public, protected :: me, images

contains

  subroutine start_world()
    me = this_image()
    images = num_images()
  end subroutine start_world

  subroutine stop_world()
    sync all
  end subroutine stop_world

  subroutine barrier()
    sync all
  end subroutine barrier

  subroutine meet(others)
    integer, contiguous, intent(in) :: others(:)
    if (size(others) > 0) sync images (others)
  end subroutine meet

  real(real64) function largest(value)
    real(real64), intent(in) :: value
    largest = value
    call co_max(largest)
  end function largest

end module world
