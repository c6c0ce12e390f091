! With TEAM= in its image selector, a put reaches an image of an ancestor team.
program team_selector_put
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type(team_type) :: everyone, alone
  integer :: mail[*], index, next

  mail = 0
  form team (1, everyone)
  change team (everyone)
    index = this_image()
    next = right_image()
    form team (index, alone)
    change team (alone)
      mail[next, team=everyone] = index
    end team
    sync all
    call check(mail == left_image(), "put across teams")
  end team
  call pass()
end program team_selector_put
