! For reach.f90: code that knows nothing of how other images reach its argument.
module reach_kernel
  implicit none (type, external)
  private
  public :: clear

contains

  subroutine clear(values)
    integer, intent(inout) :: values(:)
    values = 0  ! local
  end subroutine clear

end module reach_kernel
