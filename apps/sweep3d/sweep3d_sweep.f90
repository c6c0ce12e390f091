!> Sweeps one block through this image's cells, and applies the walls.
module sweep3d_sweep
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use sweep3d_domain, only: domain_t
  use sweep3d_line, only: emission, make_ray, ray_t, solve_line, tally_currents, tally_moments
  use sweep3d_schedule, only: block_t, high, low
  implicit none (type, external)
  private
  public :: sweep_block

contains

  !> The faces hold the inflow from the upstream images, if any, and then the outflow.
  subroutine sweep_block(domain, work, face_i, face_j)
    type(domain_t), intent(inout) :: domain
    type(block_t), intent(in) :: work
    real(real64), intent(inout) :: face_i(domain%mesh%n(2), work%angles, work%planes)
    real(real64), intent(inout) :: face_j(domain%mesh%n(1), work%angles, work%planes)
    type(ray_t) :: rays(work%angles)
    integer :: m

    do m = 1, work%angles
      rays(m) = make_ray(domain%directions(work%first_angle + m - 1), work%signs, &
        domain%problem%spacing)
    end do
    call cross_walls(domain, work, rays, face_i, face_j, entering=.true.)
    if (domain%problem%face_currents) call tally_inflow(domain, work, rays, face_j)
    call sweep_lines(domain, work, rays, face_i, face_j)
    call cross_walls(domain, work, rays, face_i, face_j, entering=.false.)
  end subroutine sweep_block

  !> The lines of a diagonal in j and k are independent, so threads share them.
  subroutine sweep_lines(domain, work, rays, face_i, face_j)
    type(domain_t), intent(inout) :: domain
    type(block_t), intent(in) :: work
    type(ray_t), intent(in) :: rays(:)
    real(real64), contiguous, intent(inout) :: face_i(:, :, :), face_j(:, :, :)
    real(real64), allocatable :: scratch(:, :)
    integer(int64) :: fixups
    integer :: diagonal, plane, row, j

    fixups = 0
    !$omp parallel private(scratch, diagonal, row, j) reduction(+:fixups)
    allocate (scratch(domain%mesh%n(1) + 1, 3))
    do diagonal = 1, domain%mesh%n(2) + work%planes - 1
      !$omp do schedule(static)
      do plane = max(1, diagonal + 1 - domain%mesh%n(2)), min(work%planes, diagonal)
        row = diagonal + 1 - plane
        j = merge(row, domain%mesh%n(2) + 1 - row, work%signs(2) > 0)
        call sweep_line(domain, rays, j, work%plane(plane), face_i(j, :, plane), &
          face_j(:, :, plane), scratch(:, 1), scratch(:, 2), scratch(:, 3), fixups)
      end do
    end do
    deallocate (scratch)
    !$omp end parallel
    domain%fixups = domain%fixups + fixups
  end subroutine sweep_lines

  subroutine sweep_line(domain, rays, j, k, face_i, face_j, emitted, centre, edge, fixups)
    type(domain_t), intent(inout) :: domain
    type(ray_t), intent(in) :: rays(:)
    integer, intent(in) :: j, k
    real(real64), intent(inout) :: face_i(:)
    real(real64), contiguous, intent(inout) :: face_j(:, :), emitted(:), centre(:), edge(:)
    integer(int64), intent(inout) :: fixups
    integer :: m, n, moments, exit_j, exit_k

    n = domain%mesh%n(1)
    moments = size(domain%flux, 2)
    exit_j = merge(j, j - 1, rays(1)%omega(2) > 0)
    exit_k = merge(k, k - 1, rays(1)%omega(3) > 0)
    do m = 1, size(rays)
      call emission(rays(m), n, moments, domain%source(:, :, j, k), emitted)
      call solve_line(rays(m), n, domain%fixing, emitted, face_i(m), face_j(:, m), &
        domain%face_k(:, m, j), centre, edge, fixups)
      call tally_moments(rays(m), n, moments, centre, domain%flux(:, :, j, k))
      if (.not. domain%problem%face_currents) cycle
      call tally_currents(rays(m), 1, n + 1, edge, domain%current_i(:, j, k))
      call tally_currents(rays(m), 2, n, face_j(:, m), domain%current_j(:, exit_j, k))
      call tally_currents(rays(m), 3, n, domain%face_k(:, m, j), domain%current_k(:, j, exit_k))
    end do
  end subroutine sweep_line

  !> sweep_line tallies outflows only, which leaves out the faces that the block enters by.
  subroutine tally_inflow(domain, work, rays, face_j)
    type(domain_t), intent(inout) :: domain
    type(block_t), intent(in) :: work
    type(ray_t), intent(in) :: rays(:)
    real(real64), contiguous, intent(in) :: face_j(:, :, :)
    integer :: entry(3), m, plane, j

    entry = merge(0, domain%mesh%n, work%signs > 0)
    do m = 1, size(rays)
      do plane = 1, work%planes
        call tally_currents(rays(m), 2, domain%mesh%n(1), face_j(:, m, plane), &
          domain%current_j(:, entry(2), work%plane(plane)))
      end do
      if (.not. touches_wall(domain, work, 3, work%entry_side(3))) cycle
      do j = 1, domain%mesh%n(2)
        call tally_currents(rays(m), 3, domain%mesh%n(1), domain%face_k(:, m, j), &
          domain%current_k(:, j, entry(3)))
      end do
    end do
  end subroutine tally_inflow

  subroutine cross_walls(domain, work, rays, face_i, face_j, entering)
    type(domain_t), intent(inout) :: domain
    type(block_t), intent(in) :: work
    type(ray_t), intent(in) :: rays(:)
    real(real64), contiguous, intent(inout) :: face_i(:, :, :), face_j(:, :, :)
    logical, intent(in) :: entering
    integer :: last_plane

    last_plane = work%plane(work%planes)
    call cross(1, face_i, &
      domain%mirror_i(:, :, work%first_plane:last_plane:work%signs(3), mod(work%octant, 4)))
    call cross(2, face_j, &
      domain%mirror_j(:, :, work%first_plane:last_plane:work%signs(3), mod(work%octant, 2)))
    call cross(3, domain%face_k, domain%mirror_k)

  contains

    !> `mirror` is shaped like `face`, but has all angles.
    subroutine cross(axis, face, mirror)
      integer, intent(in) :: axis
      real(real64), contiguous, intent(inout) :: face(:, :, :)
      real(real64), intent(inout) :: mirror(:, :, :)
      integer :: side, first, last

      side = merge(work%entry_side(axis), work%exit_side(axis), entering)
      if (.not. touches_wall(domain, work, axis, side)) return
      first = work%first_angle
      last = first + work%angles - 1
      if (side == low .and. domain%problem%reflective(axis)) then
        if (entering) face = mirror(:, first:last, :)
        if (.not. entering) mirror(:, first:last, :) = face
      else if (entering) then
        face = 0
        return
      end if
      domain%leakage(side, axis) = domain%leakage(side, axis) + net_current(rays, axis, face) &
        * product(domain%problem%spacing) / domain%problem%spacing(axis)
    end subroutine cross

  end subroutine cross_walls

  pure logical function touches_wall(domain, work, axis, side)
    type(domain_t), intent(in) :: domain
    type(block_t), intent(in) :: work
    integer, intent(in) :: axis, side

    if (axis == 3) then
      touches_wall = any([work%first_plane, work%plane(work%planes)] &
        == merge(domain%mesh%n(3), 1, side == high))
    else
      touches_wall = domain%mesh%coords(axis) &
        == merge(domain%mesh%images(axis) - 1, 0, side == high)
    end if
  end function touches_wall

  !> Summed over a face, whose second index is the ray.
  real(real64) function net_current(rays, axis, face) result(total)
    type(ray_t), intent(in) :: rays(:)
    integer, intent(in) :: axis
    real(real64), contiguous, intent(in) :: face(:, :, :)
    real(real64) :: line
    integer :: i, m, row

    total = 0
    do row = 1, size(face, 3)
      do m = 1, size(rays)
        line = 0
        !$omp simd reduction(+:line)
        do i = 1, size(face, 1)
          line = line + face(i, m, row)
        end do
        total = total + rays(m)%weight * rays(m)%omega(axis) * line
      end do
    end do
  end function net_current

end module sweep3d_sweep
