!> Synchronization alone. Reads: pattern (all, pairwise, ring, random, grid), block (the reach),
!> grid.
module test_sync
  use cases, only: test_t
  use partners, only: sync_partners
  use world, only: barrier, meet
  implicit none (type, external)
  private

  type, extends(test_t), public :: sync_t
    integer, allocatable :: others(:)
  contains
    procedure :: create, run
  end type sync_t

contains

  subroutine create(self)
    class(sync_t), intent(inout) :: self
    if (self%spec%pattern == "all") return
    self%others = sync_partners(self%spec%pattern, self%spec%grid, self%spec%block)
  end subroutine create

  subroutine run(self, repeats)
    class(sync_t), intent(inout) :: self
    integer, intent(in) :: repeats
    integer :: repeat
    do repeat = 1, repeats
      if (allocated(self%others)) then
        call meet(self%others)
      else
        call barrier()
      end if
    end do
  end subroutine run

end module test_sync
