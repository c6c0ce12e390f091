!> One stage of the Godunov scheme on a strip of rows, swept through the block plane by plane.
!>
!> Only the last few planes of primitive variables, fluxes and electric fields exist at any time,
!> so they stay in cache. A plane is one run of whole rows, halo columns included: that gives long
!> vector loops, at the price of some values near the ends of the rows that nothing uses.
module mhd_sweep
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use mhd_block, only: block_t
  use mhd_kernels, only: reconstruct, centre_emf, edge_emf
  use mhd_riemann, only: hlld, batch, left_share
  use mhd_variables, only: field_count, density, momentum, energy, magnetic, velocity, pressure, &
    to_primitive, next_axis
  implicit none (type, external)
  private
  public :: sweep_strip

  !> What a sweep computes: from the fluxes of a source state, a change of a target state.
  type, public :: stage_t
    real(dp) :: gamma, dt
    !> The predictor has piecewise-constant cells and sets the target to the changed source. The
    !> corrector has linear cells and changes the target in place.
    logical :: predictor
    !> The cells to update. All their faces are updated too.
    integer :: first(3), last(3)
  end type stage_t

  !> A strip's rings of planes. They keep their memory from one sweep to the next.
  type, public :: strip_t
    private
    type(block_t) :: block
    type(stage_t) :: stage
    !> The strip's cells, which are some rows of the stage's.
    integer :: first(3), last(3)
    !> The first row held in a plane, and the distance between planes.
    integer :: base_row, plane
    real(dp), allocatable :: w(:, :), centre(:, :), edge(:, :)
    !> By position, component in the face's frame, and axis; for each cell's lower face.
    real(dp), allocatable :: flux(:, :, :)
  end type strip_t

  !> Linear reconstruction along z reads four planes. Everything else reads two.
  integer, parameter :: primitive_planes = 4, other_planes = 2
  integer, parameter :: unit(3, 3) = reshape([1, 0, 0, 0, 1, 0, 0, 0, 1], [3, 3])

contains

  !> Applies `stage` to `rows(1)` to `rows(2)`. Different strips may run at the same time.
  subroutine sweep_strip(strip, block, stage, rows, source, target)
    type(strip_t), intent(inout) :: strip
    type(block_t), intent(in) :: block
    type(stage_t), intent(in) :: stage
    integer, intent(in) :: rows(2)
    real(dp), intent(in) :: source(block%size, field_count)
    real(dp), intent(inout) :: target(block%size, field_count)
    integer :: k, dk, ahead, axis

    call prepare(strip, block, stage, rows)
    dk = block%steps(3)
    ahead = merge(0, dk, stage%predictor)
    do k = strip%first(3) - dk - ahead, strip%first(3) - dk + ahead - 1
      call load_plane(strip, source, k)
    end do
    do k = strip%first(3) - dk, strip%last(3) + dk
      call load_plane(strip, source, k + ahead)
      do axis = 1, 3
        call find_centre_emf(strip, axis, k)
      end do
      do axis = 1, 3
        if (axis < 3 .or. k >= strip%first(3)) call find_fluxes(strip, source, axis, k)
      end do
      if (k < strip%first(3)) cycle
      do axis = 1, 3
        if (axis < 3 .or. k <= strip%last(3)) call find_edge_emf(strip, axis, k)
      end do
      call update_faces(strip, source, target, 3, k)
      if (k - dk < strip%first(3)) cycle
      call update_cells(strip, source, target, k - dk)
      call update_faces(strip, source, target, 1, k - dk)
      call update_faces(strip, source, target, 2, k - dk)
    end do
  end subroutine sweep_strip

  subroutine prepare(strip, block, stage, rows)
    type(strip_t), intent(inout) :: strip
    type(block_t), intent(in) :: block
    type(stage_t), intent(in) :: stage
    integer, intent(in) :: rows(2)
    integer :: length

    strip%block = block
    strip%stage = stage
    strip%first = [stage%first(1), rows(1), stage%first(3)]
    strip%last = [stage%last(1), rows(2), stage%last(3)]
    strip%base_row = rows(1) - 2*block%steps(2)
    strip%plane = (block%upper(1) - block%lower(1) + 1) &
      *(rows(2) - rows(1) + 1 + 4*block%steps(2))
    length = other_planes*strip%plane
    if (allocated(strip%w)) then
      if (size(strip%edge, 1) >= length) return
      deallocate (strip%w, strip%centre, strip%edge, strip%flux)
    end if
    allocate (strip%w(primitive_planes*strip%plane, field_count), strip%centre(length, 3), &
      strip%edge(length, 3), strip%flux(length, field_count, 3), source=0.0_dp)
  end subroutine prepare

  !> Where a cell is in a ring of `planes` planes.
  pure integer function position(strip, planes, cell)
    type(strip_t), intent(in) :: strip
    integer, intent(in) :: planes, cell(3)

    position = modulo(cell(3), planes)*strip%plane + cell(1) - strip%block%lower(1) + 1 &
      + (cell(2) - strip%base_row)*strip%block%strides(2)
  end function position

  !> The first cell and the length of the run that covers the strip's part of plane `k`, widened
  !> by `below` and `above` cells.
  pure subroutine find_run(strip, k, below, above, cell, count)
    type(strip_t), intent(in) :: strip
    integer, intent(in) :: k, below(3), above(3)
    integer, intent(out) :: cell(3), count
    integer :: last(3)

    cell = strip%first - below*strip%block%steps
    last = strip%last + above*strip%block%steps
    cell(3) = k
    count = 1 + sum((last(:2) - cell(:2))*strip%block%strides(:2))
  end subroutine find_run

  pure function towards(strip, axis) result(step)
    type(strip_t), intent(in) :: strip
    integer, intent(in) :: axis
    integer :: step(3)

    step = unit(:, axis)*strip%block%steps
  end function towards

  pure subroutine load_plane(strip, source, k)
    type(strip_t), intent(inout) :: strip
    real(dp), intent(in), contiguous :: source(:, :)
    integer, intent(in) :: k
    integer :: reach(3), cell(3), count, at

    reach = merge(1, 2, strip%stage%predictor)
    call find_run(strip, k, reach, reach, cell, count)
    at = position(strip, primitive_planes, cell)
    call to_primitive(strip%stage%gamma, source, strip%block%strides, &
      strip%block%flat_index(cell(1), cell(2), k), count, strip%w, at)
  end subroutine load_plane

  pure subroutine find_centre_emf(strip, axis, k)
    type(strip_t), intent(inout) :: strip
    integer, intent(in) :: axis, k
    integer :: cell(3), count, at, one, two

    one = next_axis(axis)
    two = next_axis(one)
    call find_run(strip, k, [1, 1, 1], [1, 1, 1], cell, count)
    at = position(strip, primitive_planes, cell)
    call centre_emf(count, strip%w(at, velocity(one)), strip%w(at, velocity(two)), &
      strip%w(at, magnetic(one)), strip%w(at, magnetic(two)), &
      strip%centre(position(strip, other_planes, cell), axis))
  end subroutine find_centre_emf

  !> The fluxes through the faces normal to `axis`, including those just outside the strip that
  !> touch its edges.
  pure subroutine find_fluxes(strip, source, axis, k)
    type(strip_t), intent(inout) :: strip
    real(dp), intent(in), contiguous :: source(:, :)
    integer, intent(in) :: axis, k
    real(dp) :: left(batch, field_count), right(batch, field_count)
    integer :: cell(3), count, stencil(-2:1), face, at, done, n, m

    call find_run(strip, k, 1 - unit(:, axis), [1, 1, 1], cell, count)
    at = position(strip, other_planes, cell)
    if (strip%block%steps(axis) == 0) then
      call copy_centre_emfs(strip, axis, at, at + count - 1)
      return
    end if
    stencil = [(position(strip, primitive_planes, cell + m*unit(:, axis)), m=-2, 1)]
    face = strip%block%flat_index(cell(1), cell(2), k)
    do done = 0, count - 1, batch
      n = min(batch, count - done)
      call find_face_states(strip, axis, stencil + done, n, left, right)
      call hlld(strip%stage%gamma, n, left, right, source(face + done:, magnetic(axis)), &
        strip%flux(:, :, axis), at + done)
    end do
  end subroutine find_fluxes

  !> Where nothing varies along `axis`, a face has its cell's electric field and no net flux.
  pure subroutine copy_centre_emfs(strip, axis, first, last)
    type(strip_t), intent(inout) :: strip
    integer, intent(in) :: axis, first, last
    integer :: one

    one = next_axis(axis)
    strip%flux(first:last, magnetic(2), axis) = -strip%centre(first:last, next_axis(one))
    strip%flux(first:last, magnetic(3), axis) = strip%centre(first:last, one)
  end subroutine copy_centre_emfs

  !> The primitive states on both sides of `count` faces, turned into the faces' frame.
  pure subroutine find_face_states(strip, axis, stencil, count, left, right)
    type(strip_t), intent(in) :: strip
    integer, intent(in) :: axis, stencil(-2:1), count
    real(dp), intent(out) :: left(batch, field_count), right(batch, field_count)
    integer :: frame(3), from(field_count), field

    frame = [axis, next_axis(axis), next_axis(next_axis(axis))]
    from([density, pressure, velocity, magnetic]) = &
      [density, pressure, velocity(frame), magnetic(frame)]
    do field = 1, field_count
      if (field == magnetic(1)) cycle
      if (strip%stage%predictor) then
        left(:count, field) = strip%w(stencil(-1):stencil(-1) + count - 1, from(field))
        right(:count, field) = strip%w(stencil(0):stencil(0) + count - 1, from(field))
      else
        call reconstruct(count, strip%w(stencil(-2), from(field)), &
          strip%w(stencil(-1), from(field)), strip%w(stencil(0), from(field)), &
          strip%w(stencil(1), from(field)), left(1, field), right(1, field))
      end if
    end do
  end subroutine find_face_states

  !> The electric field along `axis`, on the edge at each cell's lower corner.
  pure subroutine find_edge_emf(strip, axis, k)
    type(strip_t), intent(inout) :: strip
    integer, intent(in) :: axis, k
    integer :: cell(3), count, one, two, ne, nw, se, sw

    one = next_axis(axis)
    two = next_axis(one)
    call find_run(strip, k, [0, 0, 0], 1 - unit(:, axis), cell, count)
    ne = position(strip, other_planes, cell)
    nw = position(strip, other_planes, cell - towards(strip, one))
    se = position(strip, other_planes, cell - towards(strip, two))
    sw = position(strip, other_planes, cell - towards(strip, one) - towards(strip, two))
    call edge_emf(count, strip%flux(ne, magnetic(2), one), strip%flux(se, magnetic(2), one), &
      strip%flux(ne, magnetic(3), two), strip%flux(nw, magnetic(3), two), &
      strip%flux(ne, left_share, one), strip%flux(se, left_share, one), &
      strip%flux(ne, left_share, two), strip%flux(nw, left_share, two), &
      strip%centre(ne, axis), strip%centre(nw, axis), strip%centre(se, axis), &
      strip%centre(sw, axis), strip%edge(ne, axis))
  end subroutine find_edge_emf

  !> Mass, momentum and energy change by what flows through the faces.
  pure subroutine update_cells(strip, source, target, k)
    type(strip_t), intent(in) :: strip
    real(dp), intent(in), contiguous :: source(:, :)
    real(dp), intent(inout), contiguous :: target(:, :)
    integer, intent(in) :: k
    integer :: cell(3), count, here, above(3), first, field, part(3), axis, i
    real(dp) :: factor(3)

    call find_run(strip, k, [0, 0, 0], [0, 0, 0], cell, count)
    here = position(strip, other_planes, cell)
    above = [(position(strip, other_planes, cell + towards(strip, axis)), axis=1, 3)]
    first = strip%block%flat_index(cell(1), cell(2), k)
    factor = strip%stage%dt*strip%block%per_width
    do field = density, energy
      part = field
      if (any(field == momentum)) part = momentum(1) + modulo(field - momentum, 3)
      if (strip%stage%predictor) then
        target(first:first + count - 1, field) = source(first:first + count - 1, field)
      end if
      do i = 0, count - 1
        target(first + i, field) = target(first + i, field) &
          - (factor(1)*(strip%flux(above(1) + i, part(1), 1) - strip%flux(here + i, part(1), 1)) &
          + factor(2)*(strip%flux(above(2) + i, part(2), 2) - strip%flux(here + i, part(2), 2)) &
          + factor(3)*(strip%flux(above(3) + i, part(3), 3) - strip%flux(here + i, part(3), 3)))
      end do
    end do
  end subroutine update_cells

  !> Constrained transport: the field on a face changes by the circulation of E around it. Every
  !> edge belongs to two faces of a cell, with opposite signs, so div B does not change.
  pure subroutine update_faces(strip, source, target, axis, k)
    type(strip_t), intent(in) :: strip
    real(dp), intent(in), contiguous :: source(:, :)
    real(dp), intent(inout), contiguous :: target(:, :)
    integer, intent(in) :: axis, k
    integer :: upper_faces(3), cell(3), count, one, two, here, along_one, along_two, first, i
    real(dp) :: factor(3)

    ! The faces between two strips belong to the upper one.
    upper_faces = merge(unit(:, axis), 0, strip%last == strip%stage%last)
    call find_run(strip, k, [0, 0, 0], upper_faces, cell, count)
    one = next_axis(axis)
    two = next_axis(one)
    here = position(strip, other_planes, cell)
    along_one = position(strip, other_planes, cell + towards(strip, one))
    along_two = position(strip, other_planes, cell + towards(strip, two))
    first = strip%block%flat_index(cell(1), cell(2), k)
    factor = strip%stage%dt*strip%block%per_width
    associate (b => target(first:first + count - 1, magnetic(axis)))
      if (strip%stage%predictor) b = source(first:first + count - 1, magnetic(axis))
      do i = 0, count - 1
        b(i + 1) = b(i + 1) &
          - (factor(one)*(strip%edge(along_one + i, two) - strip%edge(here + i, two)) &
          - factor(two)*(strip%edge(along_two + i, one) - strip%edge(here + i, one)))
      end do
    end associate
  end subroutine update_faces

end module mhd_sweep
