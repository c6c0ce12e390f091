! A put to a substring of a remote string changes those characters only.
program character_substring_remote
  use checks, only: check, pass, right_image
  implicit none (type, external)
  character(8) :: text(2)[*]
  character(2) :: piece
  integer :: right

  right = right_image()

  text = "abcdefgh"
  piece = "XY"
  sync all
  text(1)[right](3:4) = piece
  sync all
  call check(text(1) == "abXYefgh" .and. text(2) == "abcdefgh", &
             "characters outside the substring changed")
  sync all
  call pass()
end program character_substring_remote
