! `--comm natural`: each image has a slab of planes, and the stencil reads the planes below and
! above wherever they are. There is no halo.

real(real64) function solve_naturally(app, mesh, iterations) result(residual)
  type(application), intent(inout) :: app
  type(grid), intent(in) :: mesh
  integer, intent(in) :: iterations
  real(wp), allocatable :: p(:, :, :)[:], q(:, :, :)[:], w(:, :, :, :)
  integer :: n(3), iteration, k

  n = mesh%largest_block()
  allocate (p(0:n(1) + 1, 0:n(2) + 1, 0:n(3) + 1)[*], q(0:n(1) + 1, 0:n(2) + 1, 0:n(3) + 1)[*])
  ! The extra row keeps the arrays from starting in the same sets of the cache.
  allocate (w(n(1), n(2) + 1, n(3), coefficients), source=0.0_wp)
  w(:, :, :, [a1, a2, a3, c1, c2, c3, mask]) = 1
  w(:, :, :, a4) = 1 / 6.0_wp
  do k = 0, n(3) + 1
    p(:, :, k) = real(mesh%offset(3) + k, wp)**2 / real(mesh%cells(3) + 1, wp)**2
  end do
  q(:, :, :) = p

  call app%start_clock()
  do iteration = 1, iterations
    if (mod(iteration, 2) == 1) then
      residual = sweep(mesh, w, p, q)
    else
      residual = sweep(mesh, w, q, p)
    end if
    call communication_timer%start()
    sync all
    call co_sum(residual)
    call communication_timer%stop()
    call show_progress(iteration, real(iteration, real64) / iterations)
  end do
  call app%stop_clock()
  if (mod(iterations, 2) == 1) p(:, :, :) = q
  if (app%wants_vtk) call save_pressure(app, mesh, p, iterations)
end function solve_naturally

real(real64) function sweep(mesh, w, p, new) result(residual)
  type(grid), intent(in) :: mesh
  real(wp), contiguous, intent(in) :: w(:, :, :, :), p(0:, 0:, 0:)[*]
  real(wp), contiguous, intent(inout) :: new(0:, 0:, 0:)
  real(wp) :: squares(mesh%n(1)), s, r
  integer :: i, j, k, below, kb, above, ka

  residual = 0
  do k = 1, mesh%n(3)
    below = this_image()
    above = this_image()
    kb = k - 1
    ka = k + 1
    if (k == 1 .and. this_image() > 1) then
      below = below - 1
      kb = mesh%block_cells(3, mesh%coords(3) - 1)
    end if
    if (k == mesh%n(3) .and. this_image() < num_images()) then
      above = above + 1
      ka = 1
    end if

    squares = 0
    do j = 1, mesh%n(2)
      do i = 1, mesh%n(1)
        s = w(i, j, k, a1) * p(i + 1, j, k) + w(i, j, k, a2) * p(i, j + 1, k) &
            + w(i, j, k, a3) * p(i, j, ka)[above] &
            + w(i, j, k, b1) * (p(i + 1, j + 1, k) - p(i + 1, j - 1, k) &
                                - p(i - 1, j + 1, k) + p(i - 1, j - 1, k)) &
            + w(i, j, k, b2) * (p(i, j + 1, ka)[above] - p(i, j + 1, kb)[below] &
                                - p(i, j - 1, ka)[above] + p(i, j - 1, kb)[below]) &
            + w(i, j, k, b3) * (p(i + 1, j, ka)[above] - p(i + 1, j, kb)[below] &
                                - p(i - 1, j, ka)[above] + p(i - 1, j, kb)[below]) &
            + w(i, j, k, c1) * p(i - 1, j, k) + w(i, j, k, c2) * p(i, j - 1, k) &
            + w(i, j, k, c3) * p(i, j, kb)[below] + w(i, j, k, source)
        r = (s * w(i, j, k, a4) - p(i, j, k)) * w(i, j, k, mask)
        squares(i) = squares(i) + r * r
        new(i, j, k) = p(i, j, k) + relaxation * r
      end do
    end do
    residual = residual + sum(real(squares, real64))
  end do
end function sweep
