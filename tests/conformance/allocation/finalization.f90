! An allocatable coarray is finalized once, with its value intact, however it is deallocated.
module resources
  implicit none (type, external)
  private
  public :: calls, last, resource_t

  integer :: calls = 0, last = 0
  type :: resource_t
    integer :: id = 0
  contains
    final :: release, release_all
  end type resource_t

contains

  subroutine release(r)
    type(resource_t), intent(inout) :: r

    calls = calls + 1
    last = r%id
  end subroutine release

  subroutine release_all(r)
    type(resource_t), intent(inout) :: r(:)

    calls = calls + 1
    last = sum(r%id)
  end subroutine release_all

end module resources

program finalization
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, left_image, pass, right_image
  use resources, only: calls, last, resource_t
  implicit none (type, external)
  type :: owner_t
    type(resource_t), allocatable :: held
  end type owner_t
  type(resource_t), allocatable :: kept[:], several(:)[:]
  type(owner_t), allocatable :: owner[:]
  type(team_type) :: everyone
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  ! Deallocation synchronizes first, so the finalizer sees the put.
  allocate (kept[*])
  kept[right]%id = 10 + me
  deallocate (kept)
  call check(calls == 1 .and. last == 10 + left, "DEALLOCATE")
  block
    type(resource_t), allocatable :: inner[:]

    allocate (inner[*])
    inner[right]%id = 20 + me
    sync all
  end block
  call check(calls == 2 .and. last == 20 + left, "END BLOCK")
  call use_briefly()
  call check(calls == 3 .and. last == 30 + left, "a return")
  form team (1, everyone)
  change team (everyone)
    allocate (several(2)[*])
    several%id = 40
  end team
  call check(calls == 4 .and. last == 80 .and. .not. allocated(several), "END TEAM")
  change team (everyone)
    allocate (owner[*])
    allocate (owner%held)
    owner%held%id = 50
  end team
  call check(calls == 5 .and. last == 50 .and. .not. allocated(owner), "a component at END TEAM")
  call pass()

contains

  subroutine use_briefly()
    type(owner_t), allocatable :: own[:]

    allocate (own[*])
    allocate (own%held)
    sync all
    own[right]%held%id = 30 + me
    sync all
  end subroutine use_briefly

end program finalization
