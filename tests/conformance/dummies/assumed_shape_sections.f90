! An assumed-shape dummy coarray may be a strided section or a component, and may be passed on.
program assumed_shape_sections
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: pair_t
    real :: weight
    integer :: id
  end type pair_t
  type(pair_t) :: pairs(4)[*]
  integer :: a(4, 6)[*], base(4, 6), expected(4, 6)
  integer :: me, left, right, i

  me = this_image()
  left = left_image()
  right = right_image()

  base = reshape([(i, i=1, 24)], [4, 6])
  a = base + 100*me
  pairs = [(pair_t(0.5, 10*me + i), i=1, 4)]
  sync all
  call compare(a(4:1:-2, 2::2), base(4:1:-2, 2::2) + 100*right)
  call compare_line(pairs%id, [(10*right + i, i=1, 4)])
  call compare_line(a(2, 3:2), [integer ::])
  call compare_packed(a(:, 2:3), base(:, 2:3) + 100*right)
  sync all
  call fill(a(3, 6:1:-2))
  call fill(pairs(2:)%id)
  sync all
  expected = base + 100*me
  expected(3, [4, 2]) = -left
  call check(all(a == expected), "a put to a reversed row")
  call check(all(pairs%id == [10*me + 1, 10*me + 2, -left, -left]), "a put to a component")
  call check(all(pairs%weight == 0.5), "the other component")
  call pass()

contains

  subroutine compare(x, wanted)
    integer, intent(in) :: x(0:, -1:)[*], wanted(:, :)

    call check(all(x(:, :)[right] == wanted), "the whole dummy")
    call check(x(1, 0)[right] == wanted(2, 2), "an element")
    call compare_line(x(1, :), wanted(2, :))
  end subroutine compare

  subroutine compare_line(x, wanted)
    integer, intent(in) :: x(:)[2:*], wanted(:)

    call check(size(x) == size(wanted), "the size of a line")
    call check(all(x(:)[right + 1] == wanted), "a line")
  end subroutine compare_line

  subroutine compare_packed(x, wanted)
    integer, contiguous, intent(in) :: x(:, :)[*]
    integer, intent(in) :: wanted(:, :)

    call check(all(x(:, 2)[right] == wanted(:, 2)), "a contiguous dummy")
  end subroutine compare_packed

  subroutine fill(x)
    integer, intent(inout) :: x(:)[*]

    x(2:)[right] = -me
  end subroutine fill

end program assumed_shape_sections
