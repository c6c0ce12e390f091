! Forms teams with ever new numbers, and leaves coarrays with components to END TEAM. Prints how
! many different teams the runtime keeps for them, and how many addresses the components have had.
program team_rounds
  use, intrinsic :: iso_c_binding, only: c_loc
  use, intrinsic :: iso_fortran_env, only: int64, team_type
  implicit none (type, external)
  type :: leaf_t
    integer, allocatable :: values(:)
  end type leaf_t
  type :: box_t
    type(leaf_t), allocatable :: leaves(:)
  end type box_t
  integer, parameter :: rounds = 200
  type(box_t), allocatable, target :: box[:]
  type(team_type) :: outer, inner
  integer(int64) :: teams(2, rounds), addresses(rounds)
  integer :: round

  do round = 1, rounds
    form team (2*round + modulo(round, 2)*modulo(this_image(), 2), outer)
    change team (outer)
      form team (round, inner)
      allocate (box[*])
      allocate (box%leaves(2))
      allocate (box%leaves(2)%values(1000))
      addresses(round) = transfer(c_loc(box%leaves(2)%values), 0_int64)
    end team
    ! The high half of a team value names what the runtime keeps.
    teams(:, round) = shiftr([transfer(outer, 0_int64), transfer(inner, 0_int64)], 32)
  end do
  print *, distinct([teams]), distinct(addresses)

contains

  integer function distinct(list)
    integer(int64), intent(in) :: list(:)
    integer :: i
    distinct = count([(all(list(:i - 1) /= list(i)), i=1, size(list))])
  end function distinct

end program team_rounds
