! CO_REDUCE calls operations on strings of fixed and assumed length, and on single characters.
program co_reduce_characters
  use checks, only: check, pass
  implicit none (type, external)
  integer, parameter :: ucs4 = selected_char_kind("ISO_10646")
  character(4) :: marks(2)
  character(4, ucs4) :: wide
  character(1) :: letter
  integer :: me, n

  me = this_image()
  n = num_images()

  marks = ""
  marks(1)(me:me) = "x"
  marks(2)(me:me) = "y"
  call co_reduce(marks, overlay)
  call check(marks(1) == repeat("x", n) .and. marks(2) == repeat("y", n), "assumed length")
  wide = char(1000 + me, ucs4) // ucs4_"end"
  call co_reduce(wide, later)
  call check(wide == char(1000 + n, ucs4) // ucs4_"end", "wide strings")
  letter = achar(96 + me)
  call co_reduce(letter, higher)
  call check(letter == achar(96 + n), "a character by value")
  call pass()

contains

  pure function overlay(a, b) result(c)
    character(*), intent(in) :: a, b
    character(len(a)) :: c
    integer :: i

    do i = 1, len(a)
      c(i:i) = max(a(i:i), b(i:i))
    end do
  end function overlay

  pure character(4, ucs4) function later(a, b)
    character(4, ucs4), intent(in) :: a, b
    later = merge(a, b, a > b)
  end function later

  pure character(1) function higher(a, b)
    character(1), value, intent(in) :: a, b
    higher = max(a, b)
  end function higher

end program co_reduce_characters
