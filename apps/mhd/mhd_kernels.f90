!> The loops of the scheme other than the Riemann solver, each over a run of consecutive cells.
module mhd_kernels
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none (type, external)
  private
  public :: reconstruct, centre_emf, edge_emf

contains

  !> The values on both sides of the faces between `below` and `above`, from linear profiles.
  pure subroutine reconstruct(count, far_below, below, above, far_above, left, right)
    integer, intent(in) :: count
    real(dp), intent(in) :: far_below(count), below(count), above(count), far_above(count)
    real(dp), intent(out) :: left(count), right(count)

    left = below + half_slope(below - far_below, above - below)
    right = above - half_slope(above - below, far_above - above)
  end subroutine reconstruct

  !> The monotonized central limiter, from the differences to both neighbours.
  elemental real(dp) function half_slope(a, b)
    real(dp), intent(in) :: a, b

    half_slope = max(min(a, b, (a + b)/4), 0.0_dp) + min(max(a, b, (a + b)/4), 0.0_dp)
  end function half_slope

  !> The component of E = -v x B along the axis that follows the axes 1 and 2.
  pure subroutine centre_emf(count, v1, v2, b1, b2, emf)
    integer, intent(in) :: count
    real(dp), intent(in) :: v1(count), v2(count), b1(count), b2(count)
    real(dp), intent(out) :: emf(count)

    emf = v2*b1 - v1*b2
  end subroutine centre_emf

  !> Gardiner and Stone's electric field on an edge: the mean of the four faces that meet there,
  !> each carried to the edge with the gradient in its upwind cell. Axis 1 points east and axis 2
  !> north, so the faces `north` and `south` have their normals along axis 1. Those two hold
  !> the flux of B2, which is -E. The faces `east` and `west` hold the flux of B1, which is E.
  pure subroutine edge_emf(count, north, south, east, west, share_n, share_s, share_e, share_w, &
    centre_ne, centre_nw, centre_se, centre_sw, emf)
    integer, intent(in) :: count
    real(dp), intent(in), dimension(count) :: north, south, east, west
    !> The share of each face's western or southern cell in the flow through it.
    real(dp), intent(in), dimension(count) :: share_n, share_s, share_e, share_w
    real(dp), intent(in), dimension(count) :: centre_ne, centre_nw, centre_se, centre_sw
    real(dp), intent(out) :: emf(count)

    emf = ((east + west - north - south) &
      + upwind(share_n, west - centre_nw, east - centre_ne) &
      + upwind(share_s, west - centre_sw, east - centre_se) &
      - upwind(share_e, south + centre_se, north + centre_ne) &
      - upwind(share_w, south + centre_sw, north + centre_nw))/4
  end subroutine edge_emf

  elemental real(dp) function upwind(share, lower, upper)
    real(dp), intent(in) :: share, lower, upper

    upwind = share*lower + (1 - share)*upper
  end function upwind

end module mhd_kernels
