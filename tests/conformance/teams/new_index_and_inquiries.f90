! NEW_INDEX= orders a team, GET_TEAM names its relatives, and inquiries take a team.
program new_index_and_inquiries
  use, intrinsic :: iso_fortran_env, only: initial_team, parent_team, team_type
  use checks, only: check, pass
  implicit none (type, external)
  type(team_type) :: reversed, outer
  integer, save :: label[*]
  integer, save :: status
  integer :: me, n, got
  character(60) :: message

  me = this_image()
  n = num_images()
  label = me
  message = ""
  form team (1, reversed, new_index=n + 1, stat=status, errmsg=message)
  call check(status > 0 .and. message /= "", "an index out of range")
  form team (7, reversed, new_index=n + 1 - me, stat=status)
  call check(status == 0, "FORM TEAM's status")
  change team (reversed, stat=status)
    call check(status == 0 .and. this_image() == n + 1 - me, "the new index")
    got = label[1]
    call check(got == n, "image 1 of the new team")
    outer = get_team(parent_team)
    call check(this_image(outer) == me .and. num_images(outer) == n, "inquiries about the parent")
    call check(team_number(outer) == -1 .and. num_images(7) == n, "team numbers")
    got = label[1, team=outer]
    call check(got == 1 .and. image_status(1, outer) == 0, "image 1 of the parent")
    outer = get_team(initial_team)
    sync team (outer, stat=status)
    call check(status == 0 .and. team_number(get_team()) == 7, "the current team")
  end team (stat=status)
  call check(status == 0, "END TEAM's status")
  call pass()
end program new_index_and_inquiries
