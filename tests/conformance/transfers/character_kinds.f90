! Strings are padded, truncated and converted between the default and the ISO 10646 kind.
program character_kinds
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer, parameter :: ucs4 = selected_char_kind("ISO_10646")
  character(6, ucs4) :: wide(3)[*]
  character(6) :: plain(3)[*]
  character(9, ucs4) :: long(3)
  character(2, ucs4) :: short
  character(4) :: word
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  short = char(945 + me, ucs4) // char(8364, ucs4)
  wide = ucs4_"uvwxyz"
  plain = "abcdef"
  word = "mnop"
  sync all
  long = wide(:)[right]
  call check(all(long == ucs4_"uvwxyz"), "wide get is padded")
  long = plain(:)[right]
  call check(all(long == ucs4_"abcdef"), "get widens and pads")
  wide(1)[right] = short
  wide(2)[right] = word
  plain(3)[right] = wide(3)[right]
  plain(1)[right] = ucs4_"0123456789"
  word = wide(3)[right]
  call check(word == "uvwx", "get narrows and truncates")
  sync all
  call check(wide(1) == char(945 + left, ucs4) // char(8364, ucs4), "wide put is padded")
  call check(all(wide(2:3) == [ucs4_"mnop  ", ucs4_"uvwxyz"]), "put widens and pads")
  call check(all(plain == ["012345", "abcdef", "uvwxyz"]), "put and copy narrow")
  call pass()
end program character_kinds
