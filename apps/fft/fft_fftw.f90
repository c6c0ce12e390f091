!> The little that this program needs of FFTW: in-place transforms along some axes of a 3-D array.
module fft_fftw
  use, intrinsic :: iso_c_binding, only: c_associated, c_double, c_double_complex, c_int, &
    c_intptr_t, c_loc, c_null_ptr, c_ptr
  implicit none (type, external)
  private
  public :: local_transform_t, forward_sign, inverse_sign

  integer(c_int), parameter :: forward_sign = -1, inverse_sign = 1
  integer(c_int), parameter :: fftw_measure = 0, fftw_estimate = 64

  type :: local_transform_t
    private
    complex(c_double_complex), pointer, contiguous :: values(:, :, :) => null()
    integer :: used(3) = 0
    type(c_ptr) :: plans(3) = c_null_ptr  !< for one plane along x, and for one tile along y and z
  contains
    procedure :: init, execute, destroy
  end type local_transform_t

  !> Lines along y and z are copied out this many at a time. Where they lie, their long strides
  !> would put them all into the same few sets of the cache.
  integer, parameter :: tile_lines = 16
  !> A tile before and after its transform. All transforms share it.
  complex(c_double_complex), allocatable, target :: tiles(:, :)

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

    subroutine fftw_execute_dft(plan, input, output) bind(c)
      import :: c_ptr
      implicit none (type, external)
      type(c_ptr), value :: plan, input, output
    end subroutine fftw_execute_dft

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
    integer(c_intptr_t) :: n(3), lines, row
    integer :: axis

    if (any(used == 0)) return
    self%values => values
    self%used = used
    n = used
    row = size(values, 1)
    lines = min(used(1), tile_lines)
    if (along(1)) self%plans(1) = plan(dimension_t(n(1), 1, 1), dimension_t(n(2), row, row), &
                                       c_loc(values), c_loc(values))
    do axis = 2, 3
      if (.not. along(axis)) cycle
      call reserve_tiles(lines * n(axis))
      self%plans(axis) = plan(dimension_t(n(axis), lines, lines), dimension_t(lines, 1, 1), &
                              c_loc(tiles(1, 1)), c_loc(tiles(1, 2)))
    end do
  contains
    type(c_ptr) function plan(line, loop, input, output)
      type(dimension_t), intent(in) :: line, loop
      type(c_ptr), intent(in) :: input, output
      plan = fftw_plan_guru64_dft(1, [line], 1, [loop], input, output, sign, &
                                  merge(fftw_measure, fftw_estimate, measure))
      if (.not. c_associated(plan)) error stop "FFTW found no plan for the transform"
    end function plan
  end subroutine init

  subroutine reserve_tiles(length)
    integer(c_intptr_t), intent(in) :: length
    if (allocated(tiles)) then
      if (size(tiles, 1, c_intptr_t) >= length) return
      deallocate (tiles)
    end if
    allocate (tiles(length, 2), source=(0.0_c_double_complex, 0.0_c_double_complex))
  end subroutine reserve_tiles

  !> A plan serves any array that is aligned to 16 bytes, as all of these are. With a `factor`,
  !> each plane is first multiplied by it, which saves a pass through memory.
  subroutine execute(self, factor)
    class(local_transform_t), intent(in) :: self
    real(c_double), intent(in), optional :: factor
    integer :: j, k

    associate (n => self%used, plans => self%plans)
      do k = 1, n(3)
        if (present(factor)) call multiply(self%values(:, :n(2), k), factor)
        if (c_associated(plans(1))) then
          call fftw_execute_dft(plans(1), c_loc(self%values(1, 1, k)), c_loc(self%values(1, 1, k)))
        end if
        if (c_associated(plans(2))) call transform_tiles(plans(2), self%values(:n(1), :n(2), k))
      end do
      do j = 1, n(2)
        if (c_associated(plans(3))) call transform_tiles(plans(3), self%values(:n(1), j, :n(3)))
      end do
    end associate
  end subroutine execute

  subroutine multiply(plane, factor)
    complex(c_double_complex), intent(inout), contiguous :: plane(:, :)
    real(c_double), intent(in) :: factor
    plane = cmplx(factor * real(plane), factor * aimag(plane), c_double_complex)
  end subroutine multiply

  !> Along the second dimension. The last tile may be partly stale, which does no harm.
  subroutine transform_tiles(plan, plane)
    type(c_ptr), intent(in) :: plan
    complex(c_double_complex), intent(inout) :: plane(:, :)
    integer(c_intptr_t) :: at
    integer :: lines, first, last, j

    lines = min(size(plane, 1), tile_lines)
    do first = 1, size(plane, 1), lines
      last = min(first + lines - 1, size(plane, 1))
      do j = 1, size(plane, 2)
        at = (j - 1_c_intptr_t) * lines
        tiles(at + 1:at + 1 + last - first, 1) = plane(first:last, j)
      end do
      call fftw_execute_dft(plan, c_loc(tiles(1, 1)), c_loc(tiles(1, 2)))
      do j = 1, size(plane, 2)
        at = (j - 1_c_intptr_t) * lines
        plane(first:last, j) = tiles(at + 1:at + 1 + last - first, 2)
      end do
    end do
  end subroutine transform_tiles

  impure elemental subroutine destroy(self)
    class(local_transform_t), intent(inout) :: self
    integer :: axis
    do axis = 1, 3
      if (c_associated(self%plans(axis))) call fftw_destroy_plan(self%plans(axis))
    end do
    self%plans = c_null_ptr
  end subroutine destroy

end module fft_fftw
