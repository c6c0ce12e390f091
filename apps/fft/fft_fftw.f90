!> The little that this program needs of FFTW: in-place transforms along some axes of a 3-D array.
module fft_fftw
  use, intrinsic :: iso_c_binding, only: c_associated, c_double_complex, c_int, c_intptr_t, &
    c_loc, c_null_ptr, c_ptr
  implicit none (type, external)
  private
  public :: local_transform_t, forward_sign, inverse_sign

  integer(c_int), parameter :: forward_sign = -1, inverse_sign = 1
  integer(c_int), parameter :: fftw_measure = 0, fftw_estimate = 64

  type :: local_transform_t
    private
    type(c_ptr) :: plan = c_null_ptr
  contains
    procedure :: init, execute, destroy
  end type local_transform_t

  type, bind(c) :: dimension_t
    integer(c_intptr_t) :: length, input_stride, output_stride
  end type dimension_t

  interface
    type(c_ptr) function fftw_plan_guru64_dft(rank, axes, loop_rank, loops, input, output, sign, &
                                              flags) bind(c)
      import :: c_int, c_ptr, dimension_t
      implicit none (type, external)
      integer(c_int), value :: rank, loop_rank, sign, flags
      type(dimension_t), intent(in) :: axes(rank), loops(loop_rank)
      type(c_ptr), value :: input, output
    end function fftw_plan_guru64_dft

    subroutine fftw_execute(plan) bind(c)
      import :: c_ptr
      implicit none (type, external)
      type(c_ptr), value :: plan
    end subroutine fftw_execute

    subroutine fftw_destroy_plan(plan) bind(c)
      import :: c_ptr
      implicit none (type, external)
      type(c_ptr), value :: plan
    end subroutine fftw_destroy_plan
  end interface

contains

  !> Plans the transform of values(:used(1), :used(2), :used(3)) along the marked axes. `values`
  !> must stay where it is while the plan lives. Measuring overwrites it.
  subroutine init(self, values, used, along, sign, measure)
    class(local_transform_t), intent(out) :: self
    complex(c_double_complex), intent(inout), target, contiguous :: values(:, :, :)
    integer, intent(in) :: used(3)
    logical, intent(in) :: along(3), measure
    integer(c_int), intent(in) :: sign
    type(dimension_t) :: axes(3)
    integer(c_intptr_t) :: stride
    integer :: axis

    if (any(used == 0)) return
    stride = 1
    do axis = 1, 3
      axes(axis) = dimension_t(used(axis), stride, stride)
      stride = stride * size(values, axis)
    end do
    self%plan = fftw_plan_guru64_dft(count(along), pack(axes(3:1:-1), along(3:1:-1)), &
      count(.not. along), pack(axes, .not. along), c_loc(values), c_loc(values), sign, &
      merge(fftw_measure, fftw_estimate, measure))
    if (.not. c_associated(self%plan)) error stop "FFTW found no plan for the transform"
  end subroutine init

  subroutine execute(self)
    class(local_transform_t), intent(in) :: self
    if (c_associated(self%plan)) call fftw_execute(self%plan)
  end subroutine execute

  impure elemental subroutine destroy(self)
    class(local_transform_t), intent(inout) :: self
    if (c_associated(self%plan)) call fftw_destroy_plan(self%plan)
    self%plan = c_null_ptr
  end subroutine destroy

end module fft_fftw
