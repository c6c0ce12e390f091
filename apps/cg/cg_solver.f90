!> Conjugate gradients, preconditioned with the diagonal.
module cg_solver
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: global_sum
  use app_failure, only: fail
  use app_progress, only: show_progress
  use cg_matrix, only: matrix, multiplier
  implicit none (type, external)
  private
  public :: solve, norm

contains

  !> Collective. Starts from 0, and goes on until the residual has shrunk by `tolerance`, but for at
  !> most `iterations`, which becomes the number that it took.
  subroutine solve(a, by, b, x, tolerance, iterations, residual)
    type(matrix), intent(in) :: a
    class(multiplier), target, intent(inout) :: by
    real(real64), contiguous, intent(in) :: b(:)
    real(real64), contiguous, intent(out) :: x(:)
    real(real64), intent(in) :: tolerance
    integer, intent(inout) :: iterations
    real(real64), intent(out) :: residual
    real(real64), allocatable :: r(:), q(:), scale(:)
    real(real64) :: sums(2), initial(2), curvature, previous
    integer :: done

    allocate (scale, source=a%inverse_diagonal())
    allocate (r, q, source=b)
    x = 0
    by%x = scale * r
    sums = [dot(r, by%x), dot(r, r)]
    call global_sum(sums)
    initial = sums
    do done = 0, iterations - 1
      if (sums(2) <= tolerance**2 * initial(2) .or. sums(1) < sqrt(tiny(sums)) * initial(1)) exit
      call by%multiply(a, q)
      curvature = dot(by%x, q)
      call global_sum(curvature)
      if (.not. curvature > 0) call fail("the matrix is not positive definite")
      previous = sums(1)
      call step(previous / curvature, by%x, q, scale, x, r, sums)
      call global_sum(sums)
      call turn(sums(1) / previous, scale, r, by%x)
      call show_progress(done + 1, real(done + 1, real64) / iterations)
    end do
    iterations = done
    if (.not. initial(2) > 0) call fail("the matrix is not positive definite")
    residual = sqrt(sums(2) / initial(2))
  end subroutine solve

  subroutine step(length, p, q, scale, x, r, sums)
    real(real64), value :: length
    real(real64), contiguous, intent(in) :: p(:), q(:), scale(:)
    real(real64), contiguous, intent(inout) :: x(:), r(:)
    real(real64), intent(out) :: sums(2)
    real(real64) :: scaled, plain
    integer :: i

    scaled = 0
    plain = 0
    !$omp simd reduction(+:scaled, plain)
    do i = 1, size(x)
      x(i) = x(i) + length * p(i)
      r(i) = r(i) - length * q(i)
      scaled = scaled + scale(i) * r(i)**2
      plain = plain + r(i)**2
    end do
    sums = [scaled, plain]
  end subroutine step

  pure subroutine turn(kept, scale, r, p)
    real(real64), value :: kept
    real(real64), contiguous, intent(in) :: scale(:), r(:)
    real(real64), contiguous, intent(inout) :: p(:)
    p = scale * r + kept * p
  end subroutine turn

  real(real64) function dot(u, v)
    real(real64), contiguous, intent(in) :: u(:), v(:)
    integer :: i
    dot = 0
    !$omp simd reduction(+:dot)
    do i = 1, size(u)
      dot = dot + u(i) * v(i)
    end do
  end function dot

  !> Collective.
  real(real64) function norm(v)
    real(real64), contiguous, intent(in) :: v(:)
    norm = dot(v, v)
    call global_sum(norm)
    norm = sqrt(norm)
  end function norm

end module cg_solver
