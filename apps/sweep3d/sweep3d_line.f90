!> The transport kernel: one direction through one line of cells along i, by diamond differences.
!>
!> Only the flux through the i faces depends on the cell before. That recurrence has a loop of its
!> own, one multiplication and one addition long, and everything else vectorizes along the line.
module sweep3d_line
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use sweep3d_problem, only: total_cross_section
  use sweep3d_quadrature, only: direction_t
  implicit none (type, external)
  private
  public :: make_ray, emission, solve_line, tally_moments, tally_currents

  !> A direction with its signs, on a given mesh.
  type, public :: ray_t
    real(real64) :: omega(3), weight
    !> 2 |omega| / spacing, the weight of each axis's inflow in a cell's balance.
    real(real64) :: coupling(3)
  end type ray_t

contains

  pure type(ray_t) function make_ray(direction, signs, spacing) result(ray)
    type(direction_t), intent(in) :: direction
    integer, intent(in) :: signs(3)
    real(real64), intent(in) :: spacing(3)

    ray = ray_t(signs * direction%cosine, direction%weight, 2 * direction%cosine / spacing)
  end function make_ray

  !> The source in the ray's direction, from its one or four moments.
  pure subroutine emission(ray, n, moments, source, emitted)
    type(ray_t), intent(in) :: ray
    integer, intent(in) :: n, moments
    real(real64), intent(in) :: source(n, moments)
    real(real64), intent(out) :: emitted(n)

    if (moments == 1) then
      emitted = source(:, 1)
    else
      emitted = source(:, 1) + ray%omega(1) * source(:, 2) + ray%omega(2) * source(:, 3) &
        + ray%omega(3) * source(:, 4)
    end if
  end subroutine emission

  !> Turns the inflows through the i, j and k faces into outflows. Gives the flux in the cells
  !> (`centre`) and on all n + 1 faces along i (`edge`), and counts the cells that needed a fixup.
  pure subroutine solve_line(ray, n, fixing, emitted, face_i, face_j, face_k, centre, edge, fixups)
    type(ray_t), intent(in) :: ray
    integer, intent(in) :: n
    logical, intent(in) :: fixing
    real(real64), intent(in) :: emitted(n)
    real(real64), intent(inout) :: face_i, face_j(n), face_k(n)
    real(real64), intent(out) :: centre(n), edge(0:n)
    integer(int64), intent(inout) :: fixups
    real(real64) :: per_loss, carried, flow
    integer :: i

    per_loss = 1 / (total_cross_section + sum(ray%coupling))
    carried = 2 * ray%coupling(1) * per_loss - 1
    ! For now, twice the part of the centre's flux that does not come through an i face.
    centre = (emitted + ray%coupling(2) * face_j + ray%coupling(3) * face_k) * (2 * per_loss)
    flow = face_i
    if (ray%omega(1) > 0) then
      edge(0) = flow
      do i = 1, n
        flow = centre(i) + carried * flow
        edge(i) = flow
      end do
    else
      edge(n) = flow
      do i = n, 1, -1
        flow = centre(i) + carried * flow
        edge(i - 1) = flow
      end do
    end if

    if (fixing) then
      if (has_negative_outflow(n, edge, face_j, face_k)) then
        call solve_with_fixups(ray, n, emitted, face_i, face_j, face_k, centre, edge, fixups)
        return
      end if
    end if
    face_i = flow
    do i = 1, n
      centre(i) = (edge(i - 1) + edge(i)) / 2
      face_j(i) = 2 * centre(i) - face_j(i)
      face_k(i) = 2 * centre(i) - face_k(i)
    end do
  end subroutine solve_line

  pure logical function has_negative_outflow(n, edge, inflow_j, inflow_k)
    integer, intent(in) :: n
    real(real64), intent(in) :: edge(0:n), inflow_j(n), inflow_k(n)
    real(real64) :: lowest
    integer :: i

    lowest = edge(0)
    do i = 1, n
      lowest = min(lowest, min(edge(i), (edge(i - 1) + edge(i)) - max(inflow_j(i), inflow_k(i))))
    end do
    has_negative_outflow = lowest < 0
  end function has_negative_outflow

  !> solve_line cell by cell, for a line with a negative outflow. On entry `centre` holds what
  !> solve_line calls the part that does not come through an i face. Cells without a fixup get the
  !> same arithmetic as there, so that results do not depend on where images cut the lines.
  pure subroutine solve_with_fixups(ray, n, emitted, face_i, face_j, face_k, centre, edge, fixups)
    type(ray_t), intent(in) :: ray
    integer, intent(in) :: n
    real(real64), intent(in) :: emitted(n)
    real(real64), intent(inout) :: face_i, face_j(n), face_k(n), centre(n), edge(0:n)
    integer(int64), intent(inout) :: fixups
    real(real64) :: carried, in_i, out_i, out_j, out_k, fixed(3)
    integer :: i, step, low_exit

    carried = 2 * ray%coupling(1) * (1 / (total_cross_section + sum(ray%coupling))) - 1
    step = merge(1, -1, ray%omega(1) > 0)
    low_exit = merge(0, 1, step > 0)
    out_i = face_i
    do i = merge(1, n, step > 0), merge(n, 1, step > 0), step
      in_i = out_i
      out_i = centre(i) + carried * in_i
      centre(i) = (in_i + out_i) / 2
      out_j = 2 * centre(i) - face_j(i)
      out_k = 2 * centre(i) - face_k(i)
      if (min(out_i, out_j, out_k) < 0) then
        fixed = [out_i, out_j, out_k]
        call fix_cell(ray%coupling, emitted(i), [in_i, face_j(i), face_k(i)], centre(i), fixed)
        out_i = fixed(1)
        out_j = fixed(2)
        out_k = fixed(3)
        fixups = fixups + 1
      end if
      edge(i - low_exit) = out_i
      face_j(i) = out_j
      face_k(i) = out_k
    end do
    face_i = out_i
  end subroutine solve_with_fixups

  !> Sets negative outflows to zero, one axis at a time, and keeps the cell's balance.
  pure subroutine fix_cell(coupling, emitted, inflow, centre, outflow)
    real(real64), intent(in) :: coupling(3), emitted, inflow(3)
    real(real64), intent(inout) :: centre, outflow(3)
    !> 1 for an axis that keeps its outflow, 0 for one that has lost it.
    real(real64) :: kept(3)

    kept = 1
    do
      if (outflow(1) < 0) then
        kept(1) = 0
      else if (outflow(2) < 0) then
        kept(2) = 0
      else if (outflow(3) < 0) then
        kept(3) = 0
      else
        exit
      end if
      centre = (emitted + sum(coupling * inflow * (1 + kept)) / 2) &
        / (total_cross_section + sum(coupling * kept))
      outflow = merge(2 * centre - inflow, 0.0_real64, kept > 0)
    end do
  end subroutine fix_cell

  !> Adds the ray to the scalar flux and, with four moments, to the current.
  pure subroutine tally_moments(ray, n, moments, centre, flux)
    type(ray_t), intent(in) :: ray
    integer, intent(in) :: n, moments
    real(real64), intent(in) :: centre(n)
    real(real64), intent(inout) :: flux(n, moments)
    real(real64) :: share(3)
    integer :: i

    if (moments == 1) then
      flux(:, 1) = flux(:, 1) + ray%weight * centre
      return
    end if
    share = ray%weight * ray%omega
    do i = 1, n
      flux(i, 1) = flux(i, 1) + ray%weight * centre(i)
      flux(i, 2) = flux(i, 2) + share(1) * centre(i)
      flux(i, 3) = flux(i, 3) + share(2) * centre(i)
      flux(i, 4) = flux(i, 4) + share(3) * centre(i)
    end do
  end subroutine tally_moments

  !> Adds the ray's flux through n faces normal to `axis` to their net current.
  pure subroutine tally_currents(ray, axis, n, face, current)
    type(ray_t), intent(in) :: ray
    integer, intent(in) :: axis, n
    real(real64), intent(in) :: face(n)
    real(real64), intent(inout) :: current(n)

    current = current + ray%weight * ray%omega(axis) * face
  end subroutine tally_currents

end module sweep3d_line
