! A coarray allocated inside CHANGE TEAM is deallocated by END TEAM and can be allocated again.
program end_team_deallocates_coarrays
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, pass
  implicit none (type, external)
  type(team_type) :: half
  integer, allocatable :: work(:)[:]
  integer :: round
  integer :: me

  me = this_image()

  form team (1 + mod(me, 2), half)
  do round = 1, 3
    change team (half)
      allocate (work(10*round)[*])
      work = round
    end team
    call check(.not. allocated(work), "still allocated after end team")
  end do
  sync all
  call pass()
end program end_team_deallocates_coarrays
