!> Exchanges halos in many shapes with the strategy named by the first argument, under each of its
!> options. Every element is compared with what its global index says it should be, so a cell that
!> is filled but should not be also fails. A second argument limits the shapes tried.
program grid_halos
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: comm_options, field_set, global_max, global_min, global_sum, grid, &
                          halo_plan, start_communication, stop_communication, strategy_named, &
                          barrier
  implicit none (type, external)

  integer, parameter :: components = 4, rounds = 3
  logical, parameter :: yes = .true., no = .false.

  type :: scenario
    integer :: ndims, cells(3)
    logical :: periodic(3)
    integer :: halo = 1, depth = 1
    logical :: corners = yes, staggered = no, wall_ghosts = no, upstream = no
    logical :: chosen(components) = yes
  end type scenario

  ! The last three have halos deeper than their blocks.
  type(scenario), parameter :: scenarios(*) = [ &
    scenario(3, [9, 7, 5], [yes, no, yes], upstream=yes), &
    scenario(2, [13, 11, 1], [no, no, no], halo=2, depth=2, staggered=yes, wall_ghosts=yes), &
    scenario(3, [6, 7, 9], [no, yes, no], halo=2, depth=1, chosen=[yes, no, yes, yes]), &
    scenario(3, [8, 5, 6], [yes, yes, yes], halo=2, depth=2, corners=no), &
    scenario(2, [12, 9, 1], [yes, no, no], halo=2, depth=2, staggered=yes), &
    scenario(1, [11, 1, 1], [yes, no, no], halo=3, depth=3), &
    scenario(2, [10, 2, 1], [no, no, no], halo=2, depth=2, staggered=yes, wall_ghosts=yes), &
    scenario(3, [4, 3, 2], [yes, no, yes], halo=4, depth=4)]
  integer, parameter :: velocities(3, components) = &
    reshape([1, 0, 0, -1, 1, 0, 0, -1, -1, 1, 1, 1], [3, components])
  logical, parameter :: staggering(3, components) = &
    reshape([no, no, no, yes, yes, no, yes, no, no, no, yes, no], [3, components])
  type(field_set), target :: fields
  type(grid) :: mesh
  type(scenario) :: now
  character(:), allocatable :: error
  character(20) :: word
  integer :: strategy, variant, s, tried

  call get_command_argument(1, word)
  strategy = strategy_named(word)
  tried = size(scenarios)
  if (command_argument_count() > 1) then
    call get_command_argument(2, word)
    read (word, *) tried
  end if
  do variant = 0, 15
    call start_communication(comm_options(strategy, get=btest(variant, 0), &
      global_sync=btest(variant, 1), pass_corners=btest(variant, 2), &
      derived_type=btest(variant, 3), shmem_quiet=btest(variant, 3), &
      shmem_poll=btest(variant, 2) .neqv. btest(variant, 3)), error)
    if (allocated(error)) error stop error
    do s = 1, tried
      now = scenarios(s)
      call try_scenario()
    end do
  end do
  call try_reductions()
  call stop_communication()
  print "(a)", "PASS"

contains

  subroutine try_scenario()
    type(halo_plan) :: plan
    integer, allocatable :: chosen(:)
    integer :: round, c

    call mesh%create(now%cells(:now%ndims), error, now%periodic)
    if (allocated(error)) error stop error
    call fields%create(mesh, components, now%halo, staggering .and. now%staggered)
    chosen = pack([(c, c = 1, components)], now%chosen)
    if (now%upstream) then
      call fields%plan(plan, now%depth, chosen, velocities=velocities)
    else
      call fields%plan(plan, now%depth, chosen, now%corners, now%wall_ghosts)
    end if
    do round = 1, rounds
      call visit(round, checking=no)
      call fields%start(plan)
      call fields%finish(plan)
      call visit(round, checking=yes)
    end do
    call plan%destroy()
    call fields%destroy()
  end subroutine try_scenario

  subroutine visit(round, checking)
    integer, intent(in) :: round
    logical, intent(in) :: checking
    real(real64) :: expected
    integer :: i, j, k, c
    do c = 1, components
      do k = fields%lower(3), fields%upper(3)
        do j = fields%lower(2), fields%upper(2)
          do i = fields%lower(1), fields%upper(1)
            expected = -this_image()
            if (is_known([i, j, k], c, checking)) expected = label([i, j, k], c, round)
            if (.not. checking) fields%values(i, j, k, c) = expected
            if (abs(fields%values(i, j, k, c) - expected) <= 0) cycle
            print *, "variant", variant, "scenario", s, "image", this_image(), "at", i, j, k, c
            error stop "wrong value"
          end do
        end do
      end do
    end do
  end subroutine visit

  logical function is_known(cell, c, exchanged)
    integer, intent(in) :: cell(3), c
    logical, intent(in) :: exchanged
    integer :: extra(3), outside(3), global(3)
    logical :: beyond_wall(3), foreign(3)

    extra = merge(1, 0, staggering(:, c) .and. now%staggered)
    outside = min(cell - 1, 0) + max(cell - mesh%n - extra, 0)
    global = mesh%offset + cell
    beyond_wall = (global < 1 .or. global > mesh%cells + extra) .and. .not. mesh%periodic
    foreign = outside /= 0
    if (now%wall_ghosts) then
      where (beyond_wall) foreign = mesh%coords /= merge(0, mesh%images - 1, outside < 0)
    end if
    is_known = all(abs(outside) <= now%depth) .and. (now%wall_ghosts .or. .not. any(beyond_wall))
    if (.not. any(foreign)) return
    is_known = is_known .and. exchanged .and. now%chosen(c) &
               .and. (now%corners .or. count(foreign) == 1)
    if (now%upstream .and. any(outside /= 0 .and. outside * velocities(:, c) >= 0)) is_known = no
  end function is_known

  real(real64) function label(cell, c, round)
    integer, intent(in) :: cell(3), c, round
    integer :: global(3)
    global = mesh%offset + cell
    where (mesh%periodic) global = modulo(global, mesh%cells)
    label = dot_product([global + 10, c, round], [1, 100, 10000, 1000000, 10000000])
  end function label

  subroutine try_reductions()
    real(real64) :: scalar, low(2, 50), high(3)
    integer :: n
    n = num_images()
    scalar = this_image()
    low = this_image()
    high = [1, -1, 0] * this_image()
    call global_sum(scalar)
    call global_min(low)
    call global_max(high)
    call barrier()
    if (nint(2 * scalar) /= n * (n + 1)) error stop "wrong sum"
    if (any(nint(low) /= 1)) error stop "wrong minimum"
    if (any(nint(high) /= [n, -1, 0])) error stop "wrong maximum"
  end subroutine try_reductions

end program grid_halos
