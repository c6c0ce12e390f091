!> Distributed 3-D transforms of several complex fields. A field in space lies in the X
!> distribution, and its spectrum in the YZ distribution.
module fft_transform
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: comm, comm_sections
  use cafetto_redistribution, only: as_complex, redistribution
  use app_failure, only: fail_on
  use app_memory, only: require_memory
  use fft_fftw, only: forward_sign, inverse_sign, local_transform_t
  use fft_natural, only: transpose_field
  implicit none (type, external)
  private

  !> Variables of this type must be targets, and must not move.
  type, public :: transform_t
    type(redistribution) :: layout
    integer :: points(3), fields
    logical :: is_natural = .false.  !< set it before `create`
    real(real64), allocatable :: x(:, :, :, :)[:], yz(:, :, :, :)[:]
    !> The same two arrays as complex numbers, cut down to this image's blocks.
    complex(real64), pointer :: space(:, :, :, :) => null(), spectrum(:, :, :, :) => null()
    !> By field and direction.
    type(local_transform_t), allocatable :: along_yz(:, :), along_x(:, :)
  contains
    procedure :: create, plan_transforms, to_yz, to_x, forward, inverse, destroy
  end type transform_t

  integer, parameter :: forwards = 1, backwards = 2

contains

  !> Collective, like everything here. Enough for redistributing, but not yet for transforming.
  subroutine create(self, points, fields, blocks)
    class(transform_t), intent(inout), target :: self
    integer, intent(in) :: points(3), fields, blocks(2)
    character(:), allocatable :: error
    real(real64) :: copies

    self%points = points
    self%fields = fields
    call self%layout%divide(points, error, components=2, blocks=blocks)
    call fail_on(error)
    associate (x => self%layout%x_shape, yz => self%layout%yz_shape)
      ! Packing needs room for one field in each distribution and direction.
      copies = real(fields, real64) + merge(0, 2, comm%strategy == comm_sections)
      call require_memory(8 * copies * (product(real(x, real64)) + product(real(yz, real64))))
      allocate (self%x(x(1), x(2), x(3), fields)[*], self%yz(yz(1), yz(2), yz(3), fields)[*])
    end associate
    self%x = 0
    self%yz = 0
    self%space => block_of(self%x, self%layout%x%n)
    self%spectrum => block_of(self%yz, self%layout%yz%n)
    if (.not. self%is_natural) call self%layout%plan()
  end subroutine create

  function block_of(fields, n) result(block)
    real(real64), intent(in), contiguous, target :: fields(:, :, :, :)
    integer, intent(in) :: n(3)
    complex(real64), pointer :: block(:, :, :, :), whole(:, :, :, :)
    whole => as_complex(fields)
    block => whole(:n(1), :n(2), :n(3), :)
  end function block_of

  !> With `measure`, FFTW tries several algorithms, which overwrites the fields.
  subroutine plan_transforms(self, measure)
    class(transform_t), intent(inout), target :: self
    logical, intent(in) :: measure
    logical, parameter :: only_x(3) = [.true., .false., .false.]
    integer, parameter :: signs(2) = [forward_sign, inverse_sign]
    complex(real64), pointer, contiguous :: x(:, :, :, :), yz(:, :, :, :)
    integer :: field, way

    x => as_complex(self%x)
    yz => as_complex(self%yz)
    allocate (self%along_yz(self%fields, 2), self%along_x(self%fields, 2))
    do way = forwards, backwards
      do field = 1, self%fields
        call self%along_yz(field, way)%init(x(:, :, :, field), self%layout%x%n, .not. only_x, &
                                            signs(way), measure)
        call self%along_x(field, way)%init(yz(:, :, :, field), self%layout%yz%n, only_x, &
                                           signs(way), measure)
      end do
    end do
  end subroutine plan_transforms

  subroutine to_yz(self, field, target_idle)
    class(transform_t), intent(inout) :: self
    integer, intent(in) :: field
    logical, intent(in), optional :: target_idle
    if (self%is_natural) then
      call transpose_field(self%layout%x, self%x, self%layout%yz, self%yz, field)
    else
      call self%layout%to_yz(self%x, self%yz, field, target_idle)
    end if
  end subroutine to_yz

  subroutine to_x(self, field, target_idle)
    class(transform_t), intent(inout) :: self
    integer, intent(in) :: field
    logical, intent(in), optional :: target_idle
    if (self%is_natural) then
      call transpose_field(self%layout%yz, self%yz, self%layout%x, self%x, field)
    else
      call self%layout%to_x(self%yz, self%x, field, target_idle)
    end if
  end subroutine to_x

  !> From `space`, which is overwritten, to `spectrum`. Each field is finished before the next
  !> begins, so that it is still in the cache when it is moved. `target_idle` promises that no
  !> image has touched `spectrum` since the last inverse.
  subroutine forward(self, target_idle)
    class(transform_t), intent(inout), target :: self
    logical, intent(in), optional :: target_idle
    integer :: field
    do field = 1, self%fields
      call self%along_yz(field, forwards)%execute()
      call self%to_yz(field, target_idle)
      call self%along_x(field, forwards)%execute()
    end do
  end subroutine forward

  !> From `spectrum`, which is overwritten, to `space`, divided by the number of points.
  subroutine inverse(self, target_idle)
    class(transform_t), intent(inout), target :: self
    logical, intent(in), optional :: target_idle
    integer :: field
    do field = 1, self%fields
      call self%along_x(field, backwards)%execute(factor=1 / product(real(self%points, real64)))
      call self%to_x(field, target_idle)
      call self%along_yz(field, backwards)%execute()
    end do
  end subroutine inverse

  subroutine destroy(self)
    class(transform_t), intent(inout) :: self
    if (allocated(self%along_x)) then
      call self%along_x%destroy()
      call self%along_yz%destroy()
      deallocate (self%along_x, self%along_yz)
    end if
    if (.not. self%is_natural) call self%layout%destroy()
    nullify (self%space, self%spectrum)
    deallocate (self%x, self%yz)
  end subroutine destroy

end module fft_transform
