!> Copy loops with ordinary stores, so that each written line is first read. They must not become
!> calls of memcpy, which bypasses the cache. The file is compiled a second time, as the module
!> prefetching_kernels, with the software prefetching that cafetto-lbm's kernel has.
module copy_kernels
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  private
  public :: copy_one, copy_19

contains

  subroutine copy_one(n, from, to)
    integer, value :: n
    real(real64), intent(in) :: from(n)
    real(real64), intent(out) :: to(n)
    integer :: i
    !$omp simd
    do i = 1, n
      to(i) = from(i)
    end do
  end subroutine copy_one

  subroutine copy_19(n, from, to)
    integer, value :: n
    real(real64), intent(in) :: from(n, 19)
    real(real64), intent(out) :: to(n, 19)
    integer :: i, stream
    !$omp simd
    do i = 1, n
      !GCC$ unroll 19
      do stream = 1, 19
        to(i, stream) = from(i, stream)
      end do
    end do
  end subroutine copy_19

end module copy_kernels
