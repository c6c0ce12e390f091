!> Streaming and BGK collision with Guo's forcing, fused so that each population is read once and
!> written once. A lattice holds the populations after collision.
module lbm_kernel
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use lbm_d3q19, only: along_axis, at_rest, diagonal, directions
  use lbm_links, only: pick_up, put_down, region
  implicit none (type, external)
  private
  public :: stream_and_collide

contains

  subroutine stream_and_collide(upper, old, new, part, omega, g)
    integer, intent(in) :: upper(3)
    real(real64), intent(inout) :: old(0:upper(1), 0:upper(2), 0:upper(3), directions)
    real(real64), intent(inout) :: new(0:upper(1), 0:upper(2), 0:upper(3), directions)
    type(region), intent(inout) :: part
    real(real64), intent(in) :: omega, g(3)
    integer :: j, k

    !$omp parallel do collapse(2)
    do k = part%cells%lo(3), part%cells%hi(3)
      do j = part%cells%lo(2), part%cells%hi(2)
        call put_down(size(old, kind=int64), old, part, j, k)
        call update_row(upper, old, new, part%cells%lo(1), part%cells%hi(1), j, k, omega, &
                        g(1), g(2), g(3))
        call pick_up(size(new, kind=int64), new, part, j, k)
      end do
    end do
  end subroutine stream_and_collide

  !> Populations are named by where they head: west or east, south or north, down or up.
  subroutine update_row(upper, f, new, first, last, j, k, omega, gx, gy, gz)
    integer, intent(in) :: upper(3)
    real(real64), intent(in) :: f(0:upper(1), 0:upper(2), 0:upper(3), directions)
    real(real64), intent(inout) :: new(0:upper(1), 0:upper(2), 0:upper(3), directions)
    integer, value :: first, last, j, k
    real(real64), value :: omega, gx, gy, gz
    real(real64) :: sd, wd, d, ed, nd, ws, s, es, w, rest, e, wn, n, en, su, wu, u, eu, nu
    real(real64) :: density, ux, uy, uz, isotropic
    integer :: i

    !$omp simd
    do i = first, last
      sd = f(i, j + 1, k + 1, 1)
      wd = f(i + 1, j, k + 1, 2)
      d = f(i, j, k + 1, 3)
      ed = f(i - 1, j, k + 1, 4)
      nd = f(i, j - 1, k + 1, 5)
      ws = f(i + 1, j + 1, k, 6)
      s = f(i, j + 1, k, 7)
      es = f(i - 1, j + 1, k, 8)
      w = f(i + 1, j, k, 9)
      rest = f(i, j, k, 10)
      e = f(i - 1, j, k, 11)
      wn = f(i + 1, j - 1, k, 12)
      n = f(i, j - 1, k, 13)
      en = f(i - 1, j - 1, k, 14)
      su = f(i, j + 1, k - 1, 15)
      wu = f(i + 1, j, k - 1, 16)
      u = f(i, j, k - 1, 17)
      eu = f(i - 1, j, k - 1, 18)
      nu = f(i, j - 1, k - 1, 19)

      density = (sd + wd + d + ed + nd) + (su + wu + u + eu + nu) &
                + ((ws + s + es) + (w + rest + e) + (wn + n + en))
      ux = ((ed + es + e + en + eu) - (wd + ws + w + wn + wu)) * (1 / density) + gx / 2
      uy = ((nd + wn + n + en + nu) - (sd + ws + s + es + su)) * (1 / density) + gy / 2
      uz = ((su + wu + u + eu + nu) - (sd + wd + d + ed + nd)) * (1 / density) + gz / 2
      isotropic = omega * (1 - 1.5_real64 * (ux**2 + uy**2 + uz**2)) &
                  - 3 * (1 - omega / 2) * (ux * gx + uy * gy + uz * gz)

      new(i, j, k, 10) = (1 - omega) * rest + at_rest * density * isotropic
      call collide(e, w, along_axis * density, ux, gx, isotropic, omega, &
                   new(i, j, k, 11), new(i, j, k, 9))
      call collide(n, s, along_axis * density, uy, gy, isotropic, omega, &
                   new(i, j, k, 13), new(i, j, k, 7))
      call collide(u, d, along_axis * density, uz, gz, isotropic, omega, &
                   new(i, j, k, 17), new(i, j, k, 3))
      call collide(en, ws, diagonal * density, ux + uy, gx + gy, isotropic, omega, &
                   new(i, j, k, 14), new(i, j, k, 6))
      call collide(wn, es, diagonal * density, uy - ux, gy - gx, isotropic, omega, &
                   new(i, j, k, 12), new(i, j, k, 8))
      call collide(eu, wd, diagonal * density, uz + ux, gz + gx, isotropic, omega, &
                   new(i, j, k, 18), new(i, j, k, 2))
      call collide(wu, ed, diagonal * density, uz - ux, gz - gx, isotropic, omega, &
                   new(i, j, k, 16), new(i, j, k, 4))
      call collide(nu, sd, diagonal * density, uz + uy, gz + gy, isotropic, omega, &
                   new(i, j, k, 19), new(i, j, k, 1))
      call collide(su, nd, diagonal * density, uz - uy, gz - gy, isotropic, omega, &
                   new(i, j, k, 15), new(i, j, k, 5))
    end do
  end subroutine update_row

  !> Two opposite populations share the even terms of equilibrium and force, and the odd terms but
  !> for the sign. `u` and `g` are projected on the first; `isotropic` has the terms that are
  !> the same in all directions.
  pure subroutine collide(forth, back, mass, u, g, isotropic, omega, new_forth, new_back)
    real(real64), value :: forth, back, mass, u, g, isotropic, omega
    real(real64), intent(out) :: new_forth, new_back
    real(real64) :: push, even, odd
    push = (1 - omega / 2) * g
    even = isotropic + u * (4.5_real64 * omega * u + 9 * push)
    odd = 3 * omega * u + 3 * push
    new_forth = (1 - omega) * forth + mass * (even + odd)
    new_back = (1 - omega) * back + mass * (even - odd)
  end subroutine collide

end module lbm_kernel
