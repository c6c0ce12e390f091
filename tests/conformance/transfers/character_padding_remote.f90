! Remote character assignment pads or truncates each element, for scalars, arrays and sections.
program character_padding_remote
  use checks, only: check, pass, right_image
  implicit none (type, external)
  character(8) :: one[*], names(4)[*]
  character(3) :: short(2)
  character(12) :: long(2)
  integer :: right

  right = right_image()

  one = "xxxxxxxx"
  names = "xxxxxxxx"
  short = ["abc", "def"]
  long = "yyyyyyyyyyyy"
  sync all
  one[right] = short(1)
  names(1:3:2)[right] = short
  sync all
  call check(one == "abc", "scalar put not padded")
  call check(all(names == ["abc     ", "xxxxxxxx", "def     ", "xxxxxxxx"]), &
             "section put not padded")
  long = names(2:3)[right]
  call check(long(1) == "xxxxxxxx" .and. long(2) == "def", "get not padded")
  short = names(3:4)[right]
  call check(all(short == ["def", "xxx"]), "get not truncated")
  sync all
  call pass()
end program character_padding_remote
