! Explicit-shape and assumed-size dummy coarrays, with sequence association and their own cobounds.
program explicit_and_assumed_size
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer :: a(12)[*]
  integer, allocatable :: b(:, :)[:]
  character(6) :: words(2)[*]
  integer :: me, n, left, right, i

  me = this_image()
  n = num_images()
  left = left_image()
  right = right_image()

  allocate (b(3, 4)[0:*])
  a = [(100*me + i, i=1, 12)]
  b(:, :) = reshape(a, [3, 4])
  words = ["abcde", "vwxyz"] // achar(48 + me)
  sync all
  call as_matrix(a, 3, 4, 0)
  call as_matrix(b, 2, 6, 0)
  call as_matrix(a(5), 4, 2, 4)
  call as_matrix(b(:, 3:4), 3, 2, 6)
  call any_length(words)
  call as_rows(a(7), 3, -2)
  sync all
  call negate_third(a(4))
  call negate_third(b)
  sync all
  call check(a(6) == -left .and. count(a < 0) == 1, "a put through an element's dummy")
  call check(b(3, 1) == -left .and. count(b < 0) == 1, "a put through an allocatable's dummy")
  call pass()

contains

  subroutine as_matrix(x, rows, columns, skipped)
    integer, intent(in) :: rows, columns, skipped
    integer, intent(in) :: x(0:rows - 1, columns)[*]
    integer :: j

    call check(x(1, 2)[right] == 100*right + skipped + rows + 2, "an element")
    call check(all(x(0, :)[right] == [(100*right + skipped + 1 + rows*j, j=0, columns - 1)]), &
      "a row")
  end subroutine as_matrix

  subroutine any_length(x)
    character(*), intent(in) :: x(2)[*]

    call check(x(2)[right] == "vwxyz" // achar(48 + right), "assumed length")
  end subroutine any_length

  subroutine as_rows(x, width, first)
    integer, value :: width, first
    integer, intent(in) :: x[0:width - 1, first:*]
    integer :: k

    ! The cobounds were fixed on entry.
    width = 1
    first = 1
    call check(all(lcobound(x) == [0, -2]), "lower cobounds")
    call check(all(ucobound(x) == [2, -2 + (n - 1)/3]), "upper cobounds")
    do k = 1, n
      call check(x[modulo(k - 1, 3), -2 + (k - 1)/3] == 100*k + 7, "variable cobounds")
    end do
  end subroutine as_rows

  subroutine negate_third(x)
    ! allow(assumed-size)
    integer, intent(inout) :: x(2, *)[*]

    x(1, 2)[right] = -me
  end subroutine negate_third

end program explicit_and_assumed_size
