! Shows one property of the network path, named by its argument.
program network
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind, int64, lock_type, output_unit
  use cafetto, only: machine_of, messages_sent
  use checks, only: check, pass
  implicit none (type, external)
  type :: leaf_t
    integer, allocatable :: values(:)
  end type leaf_t
  type :: tree_t
    type(leaf_t), allocatable :: leaves(:)
  end type tree_t
  type(tree_t), save :: tree[*]
  character(16) :: mode
  integer(int64) :: before
  integer :: image

  call get_command_argument(1, mode)
  select case (mode)
  case ("nodes")
    if (this_image() == 1) print "(*(i0, :, 1x))", (machine_of(image), image=1, num_images())
  case ("collectives")
    call count_in_collectives()
  case ("batching")
    call count_in_transfers()
  case ("busy-target")
    call reach_busy_target()
  case ("large")
    call move_large_data()
  case ("all-to-all")
    call exchange_with_all()
  case ("rows")
    call move_rows()
  case ("plug-in")
    if (this_image() == 1) call execute_command_line("grep /transport- /proc/$PPID/maps")
  case ("first-contact")
    call call_stranger()
  case ("forever")
    sync all
    if (this_image() == 1) write (output_unit, "(a)") "running"
    do
      sync all
    end do
  case default
    error stop "unknown mode"
  end select

contains

  ! Prints the most messages that any image sent per operation.
  subroutine count_in_collectives()
    integer, parameter :: rounds = 20
    integer :: round, value, most
    before = messages_sent()
    do round = 1, rounds
      value = 1
      sync all
      call co_sum(value)
      call co_broadcast(value, 1)
    end do
    most = int((messages_sent() - before)/rounds)
    call co_max(most)
    if (this_image() == 1) print "(i0)", most
  end subroutine count_in_collectives

  ! Prints the fewest messages, in some tries, that these take: a small halo, the same with a put
  ! to a deep component, a get from that, and a second get in the same segment.
  subroutine count_in_transfers()
    integer, save :: cube(0:9, 0:9, 0:9)[*]
    integer :: try, other, halo, mixed, chain, again, got
    other = 3 - this_image()
    allocate (tree%leaves(3))
    allocate (tree%leaves(2)%values(5), source=7)
    halo = huge(halo)
    mixed = huge(mixed)
    chain = huge(chain)
    again = huge(again)
    do try = 1, 20
      sync all
      before = messages_sent()
      cube(0, 1:8, 1:8)[other] = cube(8, 1:8, 1:8)
      cube(1:8, 0, 1:8)[other] = cube(1:8, 8, 1:8)
      sync images (other)
      halo = min(halo, int(messages_sent() - before))
      sync all
      before = messages_sent()
      cube(0, 1:8, 1:8)[other] = cube(8, 1:8, 1:8)
      tree[other]%leaves(2)%values(1) = try
      sync images (other)
      mixed = min(mixed, int(messages_sent() - before))
      if (this_image() == 2) cycle
      before = messages_sent()
      got = tree[other]%leaves(2)%values(5)
      chain = min(chain, int(messages_sent() - before))
      before = messages_sent()
      got = got + tree[other]%leaves(2)%values(4)
      again = min(again, int(messages_sent() - before))
      call check(got == 14, "the component")
    end do
    sync all
    if (this_image() == 1) print "(*(i0, :, 1x))", halo, mixed, chain, again
  end subroutine count_in_transfers

  ! Image 2 makes no call until image 1 has read, locked, added and put on it.
  subroutine reach_busy_target()
    type(lock_type), save :: door[*]
    integer(atomic_int_kind), save :: counter[*] = 0
    integer, save :: gift[*] = 0
    integer, save, volatile :: released[*] = 0
    gift = 10*this_image()
    sync all
    if (this_image() == 1) then
      lock (door[2])
      call atomic_add(counter[2], gift[2])
      unlock (door[2])
      released[2] = 1
      sync memory
    else
      do while (released == 0)
      end do
      call check(counter == 20, "the sum")
    end if
    call pass()
  end subroutine reach_busy_target

  ! Far more than the buffers hold, in both directions at once.
  subroutine move_large_data()
    integer, parameter :: n = 3000000
    integer, allocatable :: wide(:, :)[:], pattern(:), got(:)
    integer :: other, i
    other = 3 - this_image()
    allocate (pattern, source=[(i, i=1, n)])
    allocate (wide(2, n)[*], source=0)
    allocate (tree%leaves(1))
    allocate (tree%leaves(1)%values(n), got(n))
    sync all
    wide(2, :)[other] = pattern
    tree[other]%leaves(1)%values(:) = pattern
    got(:) = wide(2, n:1:-1)[other]
    call check(all(got == pattern(n:1:-1)), "a section")
    got(:) = tree[other]%leaves(1)%values
    call check(all(got == pattern), "a component")
    sync all
    call check(all(wide(1, :) == 0), "the gaps")
    call pass()
  end subroutine move_large_data

  ! Long enough for partners to move from the shared ring to a private one, and for all to wrap.
  subroutine exchange_with_all()
    integer, allocatable :: inbox(:, :)[:]
    integer :: round, other, length
    allocate (inbox(30000, num_images())[*])
    do round = 1, 40
      length = 1 + modulo(7919*round, size(inbox, 1))
      do other = 1, num_images()
        inbox(:length, this_image())[other] = round*this_image()
        inbox(:length, this_image())[other] = spread(round + this_image(), 1, length)
      end do
      sync all
      do other = 1, num_images()
        call check(all(inbox(:length, other) == round + other), "a block")
      end do
      sync all
    end do
    call pass()
  end subroutine exchange_with_all

  ! Blocks of a matrix with long rows, with short and odd ones, and without gaps.
  subroutine move_rows()
    integer, parameter :: lengths(*) = [5001, 33, 5003], widths(*) = [130, 2100, 130]
    integer, allocatable :: matrix(:, :), copy(:, :)[:]
    integer :: k, i
    do k = 1, size(lengths)
      associate (length => lengths(k), width => widths(k), pitch => lengths(k) + 3 - k)
        allocate (copy(length, width)[*], source=0)
        allocate (matrix, source=reshape([(i, i=1, pitch*width)], [pitch, width]))
        copy(:, :)[3 - this_image()] = matrix(:length, :)
        matrix = -matrix
        sync all
        call check(all(copy == -matrix(:length, :)), "a block")
        deallocate (copy, matrix)
      end associate
    end do
    call pass()
  end subroutine move_rows

  ! Once the file "go" exists, image 1 sends image 4 its first message.
  subroutine call_stranger()
    integer, save :: gift[*] = 0
    logical :: exists
    sync all
    if (this_image() == 1) write (output_unit, "(a)") "running"
    exists = this_image() /= 1
    do while (.not. exists)
      inquire (file="go", exist=exists)
    end do
    if (this_image() == 1) gift = gift[4]
    sync all
  end subroutine call_stranger
end program network
