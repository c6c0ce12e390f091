! Races on memory that only a coarray's component leads to. The arguments are the kind of coarray
! and the number of rounds. Image 2 writes before image 1 reads, but nothing orders the two.
! allow(entry-statement)
module reach_holders
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind
  use reach_kernel, only: clear
  implicit none (type, external)
  private
  public :: by_saved, by_entry, by_block, by_nested, by_allocatable, by_extension

  type :: plain
    integer :: count = 0
  end type plain

  type, extends(plain) :: box
    integer, pointer :: alias(:) => null()
    integer, allocatable :: values(:)
  end type box

  type :: shelf
    type(box) :: boxes(2)
  end type shelf

  integer, public :: rounds = 1
  integer(atomic_int_kind) :: turn[*] = 0
  type(box) :: saved[*]

contains

  subroutine race(holder)
    type(box), target, intent(inout) :: holder[*]
    integer(atomic_int_kind) :: seen
    integer :: round

    do round = 1, rounds
      sync all
      if (this_image() == 2) then
        if (associated(holder%alias)) call clear(holder%alias)
        if (allocated(holder%values)) call clear(holder%values)
        call atomic_define(turn[1], round)
      else
        seen = 0
        do while (seen /= round)
          call atomic_ref(seen, turn)
        end do
        if (associated(holder%alias)) seen = holder[2]%alias(1)
        if (allocated(holder%values)) seen = holder[2]%values(1)
      end if
    end do
    sync all
  end subroutine race

  subroutine fill(values)
    integer, allocatable, intent(out) :: values(:)
    allocate (values(5), source=1)
  end subroutine fill

  subroutine by_saved()
    integer, target :: on_stack(5)
    on_stack = 1
    saved%alias => on_stack
    call race(saved)
    return
  entry by_entry()
    call fill(saved%values)
    call race(saved)
  end subroutine by_saved

  subroutine by_block()
    block
      type(box), save :: own[*]
      own = box(values=[1, 2])
      call race(own)
    end block
  end subroutine by_block

  subroutine by_nested()
    type(shelf), allocatable :: holder[:]
    allocate (holder[*])
    call fill(holder%boxes(2)%values)
    call race(holder%boxes(2))
  end subroutine by_nested

  subroutine by_allocatable()
    type(box), allocatable :: holder[:]
    allocate (holder[*], source=box(values=[1, 2]))
    call race(holder)
  end subroutine by_allocatable

  subroutine by_extension()
    class(plain), allocatable :: holder[:]
    allocate (box :: holder[*])
    select type (holder)
    type is (box)
      call fill(holder%values)
      call race(holder)
    end select
  end subroutine by_extension

end module reach_holders

program reach
  use reach_holders, only: by_allocatable, by_block, by_entry, by_extension, by_nested, by_saved, &
                           rounds
  implicit none (type, external)
  character(20) :: word

  call get_command_argument(2, word)
  read (word, *) rounds
  call get_command_argument(1, word)
  if (word == "saved") call by_saved()
  if (word == "entry") call by_entry()
  if (word == "block") call by_block()
  if (word == "nested") call by_nested()
  if (word == "allocatable") call by_allocatable()
  if (word == "extension") call by_extension()
end program reach
