!> Copies arrays that are too large for the cache, on some images of each node at once.
!> Reads: length (of one array), buffers (1 or 19 arrays in, and as many out), node, active,
!> pattern (plain, prefetch).
module test_memory
  use, intrinsic :: iso_fortran_env, only: real64
  use cases, only: test_t
  use copy_kernels, only: copy_19, copy_one
  use payload, only: blank, check_body, check_stamps, fill, stamp
  use prefetching_kernels, only: prefetch_19 => copy_19
  use world, only: barrier, me
  implicit none (type, external)
  private

  type, extends(test_t), public :: memory_t
    real(real64), allocatable :: arrays(:, :, :)
    integer :: sweeps = 0
  contains
    procedure :: create, reset, run, verify
  end type memory_t

contains

  subroutine create(self)
    class(memory_t), intent(inout) :: self
    integer :: stream
    if (modulo(me - 1, self%spec%node) >= self%spec%active) return
    allocate (self%arrays(self%spec%length, self%spec%buffers, 0:1), source=blank)
    do stream = 1, self%spec%buffers
      call fill(self%arrays(:, stream, 0), me, stream)
    end do
  end subroutine create

  subroutine reset(self)
    class(memory_t), intent(inout) :: self
    if (.not. allocated(self%arrays)) return
    self%arrays(2::512, :, modulo(self%sweeps + 1, 2)) = blank
  end subroutine reset

  !> Source and target change places in each sweep, as two lattices do.
  subroutine run(self, repeats)
    class(memory_t), intent(inout) :: self
    integer, intent(in) :: repeats
    integer :: repeat, from
    do repeat = 1, repeats
      from = modulo(self%sweeps, 2)
      self%sweeps = self%sweeps + 1
      if (allocated(self%arrays)) then
        call stamp(self%arrays(:, 1, from), self%sweeps)
        if (self%spec%buffers == 1) then
          call copy_one(self%spec%length, self%arrays(:, :, from), self%arrays(:, :, 1 - from))
        else if (self%spec%pattern == "prefetch") then
          call prefetch_19(self%spec%length, self%arrays(:, :, from), self%arrays(:, :, 1 - from))
        else
          call copy_19(self%spec%length, self%arrays(:, :, from), self%arrays(:, :, 1 - from))
        end if
        call check_stamps(self%arrays(:, 1, 1 - from), self%sweeps)
      end if
      call barrier()
    end do
  end subroutine run

  subroutine verify(self, repeats)
    class(memory_t), intent(inout) :: self
    integer, intent(in) :: repeats
    integer :: stream
    if (.not. allocated(self%arrays)) return
    do stream = 1, self%spec%buffers
      call check_body(self%arrays(:, stream, modulo(self%sweeps, 2)), me, stream)
    end do
  end subroutine verify

end module test_memory
