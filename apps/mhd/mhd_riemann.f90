!> The HLLD approximate Riemann solver of Miyoshi and Kusano, without branches so that it
!> vectorizes. Vectors are in the face's frame: the normal first, then two tangents.
module mhd_riemann
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use mhd_variables, only: field_count, density, momentum, energy, magnetic, velocity, pressure, &
    next_axis
  implicit none (type, external)
  private
  public :: hlld, crossing_rate

  !> The most faces solved in one call: their states stay in the first-level cache.
  integer, parameter, public :: batch = 128
  !> The normal field has no flux. Its place holds the share, from 0 to 1, that the left cell has
  !> in what the flow carries across the face.
  integer, parameter, public :: left_share = magnetic(1)

  !> The state between two waves of the fan.
  type :: region_t
    real(dp) :: rho, u, v, w, energy, by, bz
  end type region_t

  !> For each face: the speeds of the outermost waves and the contact, and the pressure between.
  type :: fan_t
    real(dp), dimension(batch) :: left, right, contact, total_pressure
  end type fan_t

contains

  !> Fluxes through `count` faces, into the rows of `flux` from `row`. `left` and `right` are
  !> primitive states, and `normal_field` is the field on the faces themselves.
  pure subroutine hlld(gamma, count, left, right, normal_field, flux, row)
    real(dp), intent(in) :: gamma
    integer, intent(in) :: count, row
    real(dp), intent(in) :: left(batch, field_count), right(batch, field_count), normal_field(count)
    real(dp), intent(inout), contiguous :: flux(:, :)
    !> The share ramps from 0 to 1 while the contact is within 1/1000 of the fan's width of rest,
    !> so that rounding errors in a fluid at rest do not choose a side.
    real(dp), parameter :: steepness = 500
    type(fan_t) :: fan
    type(region_t) :: l, r, l_star, r_star, outer, star, inner, f
    real(dp) :: bx, total_l, total_r, total_star, s_l, s_r, s_contact, s_fast, s_alfven
    real(dp) :: root_l, root_r, root, side
    logical :: from_left
    integer :: i

    call find_fan(gamma, count, left, right, normal_field, fan)
    !GCC$ ivdep
    do i = 1, count
      bx = normal_field(i)
      call unpack_state(gamma, left, i, bx, l, total_l)
      call unpack_state(gamma, right, i, bx, r, total_r)
      s_l = fan%left(i)
      s_r = fan%right(i)
      s_contact = fan%contact(i)
      total_star = fan%total_pressure(i)
      l_star = behind_fast_wave(l, bx, total_l, total_star, s_l, s_contact)
      r_star = behind_fast_wave(r, bx, total_r, total_star, s_r, s_contact)
      root_l = sqrt(l_star%rho)
      root_r = sqrt(r_star%rho)

      ! Start from the outer state on the face's side of the contact, and add the jump across
      ! each wave that has moved past the face. A wave that has not gets the speed zero.
      from_left = s_contact >= 0
      side = merge(-1.0_dp, 1.0_dp, from_left)
      root = merge(root_l, root_r, from_left)
      outer = either(l, r, from_left)
      star = either(l_star, r_star, from_left)
      inner = behind_alfven_wave(star, side*root, l_star, r_star, root_l, root_r, bx)
      s_fast = side*max(side*merge(s_l, s_r, from_left), 0.0_dp)
      s_alfven = side*max(side*s_contact + abs(bx)/root, 0.0_dp)
      f = physical_flux(outer, bx, merge(total_l, total_r, from_left))
      call add_jump(f, s_fast, outer, star)
      call add_jump(f, s_alfven, star, inner)

      flux(row + i - 1, density) = f%rho
      flux(row + i - 1, momentum(1)) = f%u
      flux(row + i - 1, momentum(2)) = f%v
      flux(row + i - 1, momentum(3)) = f%w
      flux(row + i - 1, energy) = f%energy
      flux(row + i - 1, magnetic(2)) = f%by
      flux(row + i - 1, magnetic(3)) = f%bz
      flux(row + i - 1, left_share) = &
        min(max(0.5_dp + steepness*s_contact/(s_r - s_l), 0.0_dp), 1.0_dp)
    end do
  end subroutine hlld

  !> Short loops of their own let the processor overlap the roots and divisions of several faces.
  pure subroutine find_fan(gamma, count, left, right, normal_field, fan)
    real(dp), intent(in) :: gamma
    integer, intent(in) :: count
    real(dp), intent(in) :: left(batch, field_count), right(batch, field_count), normal_field(count)
    type(fan_t), intent(out) :: fan
    type(region_t) :: l, r
    real(dp) :: bx, total_l, total_r, fast, mass_l, mass_r
    integer :: i

    do i = 1, count
      bx = normal_field(i)
      call unpack_state(gamma, left, i, bx, l, total_l)
      call unpack_state(gamma, right, i, bx, r, total_r)
      fast = sqrt(max(fast_modulus(gamma*left(i, pressure), bx**2, l%by**2 + l%bz**2)*r%rho, &
        fast_modulus(gamma*right(i, pressure), bx**2, r%by**2 + r%bz**2)*l%rho)/(l%rho*r%rho))
      fan%left(i) = min(l%u, r%u) - fast
      fan%right(i) = max(l%u, r%u) + fast
    end do
    do i = 1, count
      call unpack_state(gamma, left, i, normal_field(i), l, total_l)
      call unpack_state(gamma, right, i, normal_field(i), r, total_r)
      mass_l = l%rho*(fan%left(i) - l%u)
      mass_r = r%rho*(fan%right(i) - r%u)
      fan%contact(i) = (mass_r*r%u - mass_l*l%u + (total_l - total_r))/(mass_r - mass_l)
      fan%total_pressure(i) = (total_l + mass_l*(fan%contact(i) - l%u) &
        + (total_r + mass_r*(fan%contact(i) - r%u)))/2
    end do
  end subroutine find_fan

  !> The largest number of cells per unit time that a signal crosses in the first `count` rows of
  !> the primitive states `w`. It is `huge` if a density or pressure is not a positive number.
  pure real(dp) function crossing_rate(gamma, count, w, per_width) result(rate)
    real(dp), intent(in) :: gamma, per_width(3)
    integer, intent(in) :: count
    real(dp), intent(in) :: w(batch, field_count)
    real(dp) :: rates(batch), fast
    integer :: axis, i

    rate = huge(rate)
    if (.not. all(w(:count, density) > 0 .and. w(:count, pressure) > 0)) return
    rates = 0
    do axis = 1, 3
      associate (normal => w(:, magnetic(axis)), first => w(:, magnetic(next_axis(axis))), &
        second => w(:, magnetic(next_axis(next_axis(axis)))))
        do i = 1, count
          fast = sqrt(fast_modulus(gamma*w(i, pressure), normal(i)**2, first(i)**2 + second(i)**2) &
            /w(i, density))
          rates(i) = max(rates(i), (abs(w(i, velocity(axis))) + fast)*per_width(axis))
        end do
      end associate
    end do
    rate = maxval(rates(:count))
  end function crossing_rate

  !> The density times the square of the fast magnetosonic speed, from gamma*p and the squares of
  !> the normal and tangential field. This form of the discriminant cannot round below zero.
  elemental real(dp) function fast_modulus(gamma_p, normal2, tangential2)
    real(dp), intent(in) :: gamma_p, normal2, tangential2

    fast_modulus = (gamma_p + normal2 + tangential2 &
      + sqrt((normal2 + tangential2 - gamma_p)**2 + 4*gamma_p*tangential2))/2
  end function fast_modulus

  !> Row `i` of `states`, and its total pressure.
  pure subroutine unpack_state(gamma, states, i, bx, q, total_pressure)
    real(dp), intent(in) :: gamma, states(batch, field_count), bx
    integer, intent(in) :: i
    type(region_t), intent(out) :: q
    real(dp), intent(out) :: total_pressure
    real(dp) :: magnetic_pressure

    q%rho = states(i, density)
    q%u = states(i, velocity(1))
    q%v = states(i, velocity(2))
    q%w = states(i, velocity(3))
    q%by = states(i, magnetic(2))
    q%bz = states(i, magnetic(3))
    magnetic_pressure = (bx**2 + (q%by**2 + q%bz**2))/2
    q%energy = states(i, pressure)*(1/(gamma - 1)) + q%rho*(q%u**2 + (q%v**2 + q%w**2))/2 &
      + magnetic_pressure
    total_pressure = states(i, pressure) + magnetic_pressure
  end subroutine unpack_state

  !> The jump conditions across a fast wave of speed `s`, given the contact's speed and pressure.
  pure type(region_t) function behind_fast_wave(q, bx, total, total_star, s, s_contact) result(star)
    type(region_t), intent(in) :: q
    real(dp), intent(in) :: bx, total, total_star, s, s_contact
    real(dp), parameter :: coincidence = 1.0e-8_dp
    real(dp) :: mass, per_gap, denominator, shear
    logical :: degenerate

    mass = q%rho*(s - q%u)
    per_gap = 1/(s - s_contact)
    ! Where the fast and Alfven waves coincide, the tangential components do not jump.
    denominator = mass*(s - s_contact) - bx**2
    degenerate = abs(denominator) <= coincidence*bx**2
    shear = merge(0.0_dp, s_contact - q%u, degenerate)/merge(1.0_dp, denominator, degenerate)
    star%rho = mass*per_gap
    star%u = s_contact
    star%v = q%v - bx*shear*q%by
    star%w = q%w - bx*shear*q%bz
    star%by = q%by*(1 + mass*shear)
    star%bz = q%bz*(1 + mass*shear)
    star%energy = ((s - q%u)*q%energy - total*q%u + total_star*s_contact &
      + bx*(v_dot_b(q, bx) - v_dot_b(star, bx)))*per_gap
  end function behind_fast_wave

  !> The state between the contact and the Alfven wave that borders `star`. The roots are those
  !> of the densities; `signed_root` is that of `star`, negative on the left.
  pure type(region_t) function behind_alfven_wave(star, signed_root, l, r, root_l, root_r, bx) &
    result(inner)
    type(region_t), intent(in) :: star, l, r
    real(dp), intent(in) :: signed_root, root_l, root_r, bx
    real(dp) :: polarity, per_sum

    polarity = sign(1.0_dp, bx)
    per_sum = 1/(root_l + root_r)
    inner%rho = star%rho
    inner%u = star%u
    inner%v = (root_l*l%v + root_r*r%v + polarity*(r%by - l%by))*per_sum
    inner%w = (root_l*l%w + root_r*r%w + polarity*(r%bz - l%bz))*per_sum
    inner%by = (root_l*r%by + root_r*l%by + polarity*root_l*root_r*(r%v - l%v))*per_sum
    inner%bz = (root_l*r%bz + root_r*l%bz + polarity*root_l*root_r*(r%w - l%w))*per_sum
    inner%energy = star%energy + polarity*signed_root*(v_dot_b(star, bx) - v_dot_b(inner, bx))
  end function behind_alfven_wave

  !> The fluxes of mass, momentum (in `u`, `v` and `w`), energy and tangential field.
  pure type(region_t) function physical_flux(q, bx, total_pressure) result(f)
    type(region_t), intent(in) :: q
    real(dp), intent(in) :: bx, total_pressure

    f%rho = q%rho*q%u
    f%u = f%rho*q%u + total_pressure - bx**2
    f%v = f%rho*q%v - bx*q%by
    f%w = f%rho*q%w - bx*q%bz
    f%energy = (q%energy + total_pressure)*q%u - bx*v_dot_b(q, bx)
    f%by = q%by*q%u - bx*q%v
    f%bz = q%bz*q%u - bx*q%w
  end function physical_flux

  !> The Rankine-Hugoniot condition: the flux jumps by the speed times the conserved variables.
  pure subroutine add_jump(f, speed, ahead, behind)
    type(region_t), intent(inout) :: f
    real(dp), intent(in) :: speed
    type(region_t), intent(in) :: ahead, behind

    f%rho = f%rho + speed*(behind%rho - ahead%rho)
    f%u = f%u + speed*(behind%rho*behind%u - ahead%rho*ahead%u)
    f%v = f%v + speed*(behind%rho*behind%v - ahead%rho*ahead%v)
    f%w = f%w + speed*(behind%rho*behind%w - ahead%rho*ahead%w)
    f%energy = f%energy + speed*(behind%energy - ahead%energy)
    f%by = f%by + speed*(behind%by - ahead%by)
    f%bz = f%bz + speed*(behind%bz - ahead%bz)
  end subroutine add_jump

  !> MERGE by component, which the compiler turns into vector blends.
  pure type(region_t) function either(a, b, first)
    type(region_t), intent(in) :: a, b
    logical, intent(in) :: first

    either = region_t(merge(a%rho, b%rho, first), merge(a%u, b%u, first), merge(a%v, b%v, first), &
      merge(a%w, b%w, first), merge(a%energy, b%energy, first), merge(a%by, b%by, first), &
      merge(a%bz, b%bz, first))
  end function either

  pure real(dp) function v_dot_b(q, bx)
    type(region_t), intent(in) :: q
    real(dp), intent(in) :: bx

    v_dot_b = q%u*bx + (q%v*q%by + q%w*q%bz)
  end function v_dot_b

end module mhd_riemann
