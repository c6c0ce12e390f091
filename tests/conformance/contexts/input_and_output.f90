! Coindexed objects in input and output lists, and as specifiers.
! allow(unchecked-stat)
program input_and_output
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: series_t
    integer, allocatable :: terms(:)
  end type series_t
  type :: point_t
    integer :: x, y
  end type point_t
  type(series_t) :: s[*]
  type(point_t) :: point[*]
  integer :: a(6)[*], status[*]
  character(8) :: layout[*], word[*]
  character(100) :: line, expected
  integer :: me, n, left, right, i, k

  me = this_image()
  n = num_images()
  left = left_image()
  right = right_image()

  s%terms = [(100*me + i, i=1, me + 2)]
  point = point_t(me, -me)
  layout = "(*(i4))"
  a = 0
  status = 0
  sync all
  write (expected, "(*(i4))") (100*right + i, i=1, right + 2)
  write (line, "(*(i4))") s[right]%terms
  call check(line == expected, "a whole component")
  write (line, fmt=layout[right]) s[right]%terms(1), s[right]%terms(2:)
  call check(line == expected, "a section, and a coindexed format")
  write (line, layout) (s[right]%terms(i), i=1, size(s[right]%terms))
  call check(line == expected .and. i == right + 3, "a loop over elements")
  write (expected, layout) (k, 100*k + 1, 100*k + 2, k, -k, k=1, min(n, 3))
  write (line, layout) (k, s[k]%terms(1:2), point[k], k=1, min(n, 3))
  call check(line == expected, "a loop over images")
  sync all

  write (line, *) me, 2*me, 3*me, " word ", 5, 6
  read (line, *) a(1)[right], a(3:2:-1)[right], word[right], point[right]
  line = "5 55 2 7 8"
  read (line, *) k, a(k)[right], i, (s[right]%terms(k), k=1, i)
  line = "oops"
  read (line, *, iostat=status[right]) k
  sync all
  call check(all(a(:3) == [1, 3, 2]*left) .and. word == "word", "an input list")
  call check(point%x == 5 .and. point%y == 6, "a structure as an input item")
  call check(all(a(4:) == [0, 55, 0]), "a subscript that the same statement read")
  call check(all(s%terms(:3) == [7, 8, 100*me + 3]), "a loop in an input list")
  call check(status > 0, "a coindexed IOSTAT=")
  sync all
  write (line, *) right, 41, 2, right, 42, right, ",,"
  a(3) = 43
  sync all
  read (line, *) k, a(1)[k], n, (k, a(i + 1)[k], i=1, n)
  sync all
  call check(all(a(:3) == [41, 42, 43]), "an image that the same statement read, and a null value")
  call pass()
end program input_and_output
