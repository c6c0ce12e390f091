! Hammers one way of synchronizing: stress PRIMITIVE ROUNDS. Plain data carries the proof, and
! uneven delays make the images arrive in ever different orders.
program stress
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind, event_type, lock_type, team_type
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: view_t
    integer, pointer :: values(:) => null()
  end type view_t
  type(event_type), save :: filled[*], emptied[*]
  type(lock_type), save :: door[*]
  type(view_t), save :: view[*]
  integer(atomic_int_kind), save :: turn[*] = 0
  integer, save :: slot[*] = 0
  integer, save, target :: private_values(100)
  integer :: round, rounds, me, n
  character(16) :: primitive, word

  call get_command_argument(1, primitive)
  call get_command_argument(2, word)
  read (word, *) rounds
  me = this_image()
  n = num_images()
  call random_init(repeatable=.true., image_distinct=.true.)
  private_values = me
  view%values => private_values
  sync all
  do round = 1, rounds
    call dawdle()
    select case (primitive)
    case ("sync-all")
      call pass_with_barriers()
    case ("sync-images")
      call pass_with_neighbours()
    case ("events")
      call pass_with_events()
    case ("locks")
      lock (door[n])
      slot[1] = slot[1] + 1
      unlock (door[n])
    case ("critical")
      critical
        slot[1] = slot[1] + 1
      end critical
    case ("atomics")
      call take_turn()
    case ("collectives")
      call reduce_and_broadcast()
    case ("teams")
      call split()
    case ("private-memory")
      view[right_image()]%values(1) = round
      call check(view[right_image()]%values(1) == round, "own put")
      call check(sum(view[left_image()]%values(2:)) == 99*left_image(), "get")
    case default
      error stop "unknown primitive"
    end select
  end do
  sync all
  if (any(primitive == ["locks   ", "critical", "atomics "])) call check(slot[1] == n*rounds, "sum")
  sync all
  call pass()

contains

  subroutine dawdle()
    real :: chance
    integer, volatile :: spins
    call random_number(chance)
    spins = merge(20000, int(100*chance), chance < 0.01)
    do while (spins > 0)
      spins = spins - 1
    end do
  end subroutine dawdle

  subroutine pass_with_barriers()
    slot[right_image()] = round
    sync all
    call check(slot == round, "the put arrived")
    sync all
  end subroutine pass_with_barriers

  subroutine pass_with_neighbours()
    integer, allocatable :: neighbours(:)
    allocate (neighbours, source=pack([left_image(), right_image()], [.true., n > 2]))
    slot[right_image()] = round
    sync images (neighbours)
    call check(slot == round, "the put arrived")
    sync images (neighbours)
  end subroutine pass_with_neighbours

  subroutine pass_with_events()
    slot[right_image()] = round
    event post (filled[right_image()])
    event wait (filled)
    call check(slot == round, "the put arrived")
    event post (emptied[left_image()])
    event wait (emptied)
  end subroutine pass_with_events

  subroutine take_turn()
    integer(atomic_int_kind) :: seen
    do
      call atomic_ref(seen, turn)
      if (seen == round - merge(1, 0, me == 1)) exit
    end do
    sync memory
    slot[1] = slot[1] + 1
    sync memory
    call atomic_add(turn[right_image()], 1)
  end subroutine take_turn

  subroutine reduce_and_broadcast()
    integer :: one, many(300)
    one = me + round
    many = one
    call co_sum(one)
    call co_max(many)
    call check(one == n*round + n*(n + 1)/2 .and. all(many == n + round), "reductions")
    many = me
    call co_broadcast(many, modulo(round, n) + 1)
    call check(all(many == modulo(round, n) + 1), "broadcast")
  end subroutine reduce_and_broadcast

  subroutine split()
    type(team_type) :: part
    integer, allocatable :: work(:)[:]
    form team (1 + modulo(me, 1 + modulo(round, 3)), part)
    change team (part)
      allocate (work(10*team_number())[*])
      work(:)[right_image()] = round
      sync all
      call check(all(work == round), "the put arrived")
    end team
  end subroutine split
end program stress
