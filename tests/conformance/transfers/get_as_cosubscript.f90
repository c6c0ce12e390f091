! A subscript or a cosubscript may itself be coindexed.
! images: 3 4
program get_as_cosubscript
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer, save :: next[*], table(4)[*]
  integer :: left, right

  right = right_image()
  next = right
  table = [1, 2, 3, 4]
  left = left_image()
  sync all
  call check(next[next[left]] == right, "a cosubscript")
  call check(table(next[left])[right] == this_image(), "a subscript")
  sync all
  call pass()
end program get_as_cosubscript
