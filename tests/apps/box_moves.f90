!> Scattered box moves under every variant of the strategy that the first argument names. A second
!> argument names a mistake to make.
program box_moves
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: comm_options, start_communication, stop_communication, strategy_named
  use cafetto_redistribution, only: box_move, box_mover, box_plan
  implicit none (type, external)

  integer, parameter :: source_shape(3) = [9, 4, 3], target_shape(3) = [8, 5, 4], slots = 12
  real(real64), allocatable :: source(:, :, :, :)[:], target(:, :, :, :)[:]
  character(:), allocatable :: error
  character(16) :: strategy, mistake
  integer :: variant

  call get_command_argument(1, strategy)
  call get_command_argument(2, mistake)
  allocate (source(0:8, -1:2, 3, 2:slots + 2)[*], target(8, 5, 0:3, slots + 2)[*])
  do variant = 0, 7
    call start_communication(comm_options(strategy_named(strategy), get=btest(variant, 0), &
                                          global_sync=btest(variant, 1)), error)
    if (allocated(error)) error stop error
    call move_and_check(all_to_all=btest(variant, 2))
  end do
  call stop_communication()
  print "(a)", "PASS"

contains

  subroutine move_and_check(all_to_all)
    logical, intent(in) :: all_to_all
    type(box_mover) :: mover
    type(box_plan) :: plan
    type(box_move), allocatable :: moves(:)
    integer :: round, skip(2)

    call list_moves(moves)
    ! The images list the moves in different orders.
    call mover%plan(plan, cshift(moves, 5 * this_image()), source_shape, &
                    target_shape + merge(1, 0, mistake == "shape"), all_to_all)
    do round = 1, 3
      skip = [mod(round, 2), round - 1 + merge(slots, 0, mistake == "slot")]
      source(:, :, :, :) = contents(this_image(), round)
      target = -1
      call mover%move(plan, source, target, skip)
      if (any(abs(target - expected(moves, round, skip)) > 0)) error stop "wrong values"
    end do
    call plan%destroy()
    call mover%destroy()
  end subroutine move_and_check

  !> One box, sometimes empty, for every slot of every image but the last, which only sends.
  subroutine list_moves(moves)
    type(box_move), allocatable, intent(out) :: moves(:)
    integer :: m
    allocate (moves(slots * max(1, num_images() - 1)))
    do m = 1, size(moves)
      moves(m) = box_move(1 + mod(m + m / 5, num_images()), 1 + mod(m, [3, 2, 1, slots - 1]), &
                          1 + (m - 1) / slots, 1 + mod(m, [2, 3, 2, slots]), &
                          [mod(3 * m, 8), 1 + mod(m, 3), 1 + mod(m / 2, 3)])
    end do
    if (mistake == "box") moves(1)%from(1) = source_shape(1)
    if (mistake == "image") moves(1)%source_image = 0
    if (mistake == "unmatched" .and. this_image() == 1) moves(1)%extent = 1
  end subroutine list_moves

  pure function contents(image, round)
    integer, intent(in) :: image, round
    real(real64) :: contents(source_shape(1), source_shape(2), source_shape(3), slots + 1)
    integer :: i
    contents = reshape([(1000 * i + 10 * image + round, i = 1, size(contents))], shape(contents))
  end function contents

  function expected(moves, round, skip)
    type(box_move), intent(in) :: moves(:)
    integer, intent(in) :: round, skip(2)
    real(real64) :: expected(target_shape(1), target_shape(2), target_shape(3), slots + 2)
    real(real64) :: theirs(source_shape(1), source_shape(2), source_shape(3), slots + 1)
    integer :: m, a(4), b(3), c(4), d(3)

    expected = -1
    do m = 1, size(moves)
      if (moves(m)%target_image /= this_image()) cycle
      theirs = contents(moves(m)%source_image, round)
      a = moves(m)%from
      b = a(:3) + moves(m)%extent - 1
      c = moves(m)%to
      d = c(:3) + moves(m)%extent - 1
      expected(c(1):d(1), c(2):d(2), c(3):d(3), c(4) + skip(2)) = &
        theirs(a(1):b(1), a(2):b(2), a(3):b(3), a(4) + skip(1))
    end do
  end function expected

end program box_moves
