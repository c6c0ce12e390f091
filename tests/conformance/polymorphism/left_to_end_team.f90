! END TEAM deallocates a polymorphic array as its dynamic type, components and all.
module tracked
  implicit none (type, external)
  private
  public :: base_t, child_t, released

  integer :: released = 0
  type :: token_t
    integer :: worth = 0
  contains
    final :: release
  end type token_t
  type :: base_t
    integer :: id = 0
  end type base_t
  type, extends(base_t) :: child_t
    type(token_t), allocatable :: token
  end type child_t

contains

  subroutine release(token)
    type(token_t), intent(inout) :: token

    released = released + token%worth
  end subroutine release

end module tracked

program left_to_end_team
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, pass, right_image
  use tracked, only: base_t, child_t, released
  implicit none (type, external)
  class(base_t), allocatable :: many(:)[:]
  type(team_type) :: half
  integer :: round, i

  form team (1 + modulo(this_image(), 2), half)
  do round = 1, 2
    change team (half)
      allocate (child_t :: many(3)[*])
      select type (many)
      type is (child_t)
        do i = 1, 3
          many(i)%id = i*this_image()
          allocate (many(i)%token)
          many(i)%token%worth = 10**i
        end do
      class default
        call check(.false., "the dynamic type")
      end select
      sync all
      call check(many(3)[right_image()]%id == 3*right_image(), "a get in the team")
    end team
    call check(.not. allocated(many), "the allocation status")
    call check(released == 1110*round, "each component was finalized once")
  end do
  call pass()
end program left_to_end_team
