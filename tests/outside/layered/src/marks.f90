! The tests change the cobounds here, and every other file must then be compiled again.
module marks
  implicit none (type, external)
  private
  public :: mark_seen_by_submodule

  integer, public :: mark[0:*]

  type, public :: tally
    integer, allocatable :: count[:]
  contains
    procedure :: count_images
  end type tally

  interface
    integer module function mark_seen_by_submodule(cosubscript) result(seen)
      implicit none (type, external)
      integer, intent(in) :: cosubscript
    end function mark_seen_by_submodule
  end interface

contains

  integer function count_images(self)
    class(tally), intent(inout) :: self
    allocate (self%count[*], source=this_image())
    count_images = self%count[num_images()]
  end function count_images
end module marks
