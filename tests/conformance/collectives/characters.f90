! CO_MIN and CO_MAX order long and ISO 10646 strings by whole characters, first to last.
program characters
  use checks, only: check, pass
  implicit none (type, external)
  integer, parameter :: ucs4 = selected_char_kind("ISO_10646")
  character(2, ucs4) :: low, high(2)
  character(70000) :: long
  character(3) :: list(5)
  integer :: me, n

  me = this_image()
  n = num_images()

  ! The low byte of the first character falls as its code rises.
  low = char(255*me, ucs4) // char(100 - me, ucs4)
  high = low
  call co_min(low)
  call check(low == char(255, ucs4) // char(99, ucs4), "wide CO_MIN")
  call co_max(high)
  call check(all(high == char(255*n, ucs4) // char(100 - n, ucs4)), "wide CO_MAX")
  long = repeat("a", len(long) - 1) // achar(48 + me)
  call co_max(long)
  call check(long == repeat("a", len(long) - 1) // achar(48 + n), "the last character decides")
  list = achar(48 + me) // achar(57 - me)
  call co_min(list(1:5:2))
  call check(all(list(1:5:2) == "18"), "section of strings")
  call check(all(list(2:4:2) == achar(48 + me) // achar(57 - me)), "strings between the strides")
  call pass()
end program characters
