! Sections of rank 1 to 14, the most that a coarray can have, are read and written in place.
program every_rank
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer :: numbers(3*2**13), i
  integer :: me, right

  me = this_image()
  right = right_image()

  do i = 1, size(numbers)
    numbers(i) = 8*i
  end do
  call exchange_rank_1()
  call exchange_rank_2()
  call exchange_rank_3()
  call exchange_rank_4()
  call exchange_rank_5()
  call exchange_rank_6()
  call exchange_rank_7()
  call exchange_rank_8()
  call exchange_rank_9()
  call exchange_rank_10()
  call exchange_rank_11()
  call exchange_rank_12()
  call exchange_rank_13()
  call exchange_rank_14()
  call pass()

contains

  subroutine exchange_rank_1()
    integer, save :: a(3)[*]
    integer, dimension(3) :: got, want

    want = reshape(numbers, shape(a))
    a = want + me
    sync all
    got = a(:)[right]
    call check(all(got == want + right), "rank 1 get")
    a(3:1:-2)[right] = want(3:1:-2)
    sync all
    got = want + me
    got(3:1:-2) = want(3:1:-2)
    call check(all(a == got), "rank 1 put")
  end subroutine exchange_rank_1

  subroutine exchange_rank_2()
    integer, save :: a(3, 2)[*]
    integer, dimension(3, 2) :: got, want

    want = reshape(numbers, shape(a))
    a = want + me
    sync all
    got = a(:, :)[right]
    call check(all(got == want + right), "rank 2 get")
    a(3:1:-2, 2:1:-1)[right] = want(3:1:-2, 2:1:-1)
    sync all
    got = want + me
    got(3:1:-2, 2:1:-1) = want(3:1:-2, 2:1:-1)
    call check(all(a == got), "rank 2 put")
  end subroutine exchange_rank_2

  subroutine exchange_rank_3()
    integer, save :: a(3, 2, 2)[*]
    integer, dimension(3, 2, 2) :: got, want

    want = reshape(numbers, shape(a))
    a = want + me
    sync all
    got = a(:, :, :)[right]
    call check(all(got == want + right), "rank 3 get")
    a(3:1:-2, :, 2:1:-1)[right] = want(3:1:-2, :, 2:1:-1)
    sync all
    got = want + me
    got(3:1:-2, :, 2:1:-1) = want(3:1:-2, :, 2:1:-1)
    call check(all(a == got), "rank 3 put")
  end subroutine exchange_rank_3

  subroutine exchange_rank_4()
    integer, save :: a(3, 2, 2, 2)[*]
    integer, dimension(3, 2, 2, 2) :: got, want

    want = reshape(numbers, shape(a))
    a = want + me
    sync all
    got = a(:, :, :, :)[right]
    call check(all(got == want + right), "rank 4 get")
    a(3:1:-2, :, 2:2, 2:1:-1)[right] = want(3:1:-2, :, 2:2, 2:1:-1)
    sync all
    got = want + me
    got(3:1:-2, :, 2:2, 2:1:-1) = want(3:1:-2, :, 2:2, 2:1:-1)
    call check(all(a == got), "rank 4 put")
  end subroutine exchange_rank_4

  subroutine exchange_rank_5()
    integer, save :: a(3, 2, 2, 2, 2)[*]
    integer, dimension(3, 2, 2, 2, 2) :: got, want

    want = reshape(numbers, shape(a))
    a = want + me
    sync all
    got = a(:, :, :, :, :)[right]
    call check(all(got == want + right), "rank 5 get")
    a(3:1:-2, :, 2:2, :, 2:1:-1)[right] = want(3:1:-2, :, 2:2, :, 2:1:-1)
    sync all
    got = want + me
    got(3:1:-2, :, 2:2, :, 2:1:-1) = want(3:1:-2, :, 2:2, :, 2:1:-1)
    call check(all(a == got), "rank 5 put")
  end subroutine exchange_rank_5

  subroutine exchange_rank_6()
    integer, save :: a(3, 2, 2, 2, 2, 2)[*]
    integer, dimension(3, 2, 2, 2, 2, 2) :: got, want

    want = reshape(numbers, shape(a))
    a = want + me
    sync all
    got = a(:, :, :, :, :, :)[right]
    call check(all(got == want + right), "rank 6 get")
    a(3:1:-2, :, :, 2:2, :, 2:1:-1)[right] = &
        want(3:1:-2, :, :, 2:2, :, 2:1:-1)
    sync all
    got = want + me
    got(3:1:-2, :, :, 2:2, :, 2:1:-1) = &
        want(3:1:-2, :, :, 2:2, :, 2:1:-1)
    call check(all(a == got), "rank 6 put")
  end subroutine exchange_rank_6

  subroutine exchange_rank_7()
    integer, save :: a(3, 2, 2, 2, 2, 2, 2)[*]
    integer, dimension(3, 2, 2, 2, 2, 2, 2) :: got, want

    want = reshape(numbers, shape(a))
    a = want + me
    sync all
    got = a(:, :, :, :, :, :, :)[right]
    call check(all(got == want + right), "rank 7 get")
    a(3:1:-2, :, :, 2:2, :, :, 2:1:-1)[right] = &
        want(3:1:-2, :, :, 2:2, :, :, 2:1:-1)
    sync all
    got = want + me
    got(3:1:-2, :, :, 2:2, :, :, 2:1:-1) = &
        want(3:1:-2, :, :, 2:2, :, :, 2:1:-1)
    call check(all(a == got), "rank 7 put")
  end subroutine exchange_rank_7

  subroutine exchange_rank_8()
    integer, save :: a(3, 2, 2, 2, 2, 2, 2, 2)[*]
    integer, dimension(3, 2, 2, 2, 2, 2, 2, 2) :: got, want

    want = reshape(numbers, shape(a))
    a = want + me
    sync all
    got = a(:, :, :, :, :, :, :, :)[right]
    call check(all(got == want + right), "rank 8 get")
    a(3:1:-2, :, :, :, 2:2, :, :, 2:1:-1)[right] = &
        want(3:1:-2, :, :, :, 2:2, :, :, 2:1:-1)
    sync all
    got = want + me
    got(3:1:-2, :, :, :, 2:2, :, :, 2:1:-1) = &
        want(3:1:-2, :, :, :, 2:2, :, :, 2:1:-1)
    call check(all(a == got), "rank 8 put")
  end subroutine exchange_rank_8

  subroutine exchange_rank_9()
    integer, save :: a(3, 2, 2, 2, 2, 2, 2, 2, 2)[*]
    integer, dimension(3, 2, 2, 2, 2, 2, 2, 2, 2) :: got, want

    want = reshape(numbers, shape(a))
    a = want + me
    sync all
    got = a(:, :, :, :, :, :, :, :, :)[right]
    call check(all(got == want + right), "rank 9 get")
    a(3:1:-2, :, :, :, 2:2, :, :, :, 2:1:-1)[right] = &
        want(3:1:-2, :, :, :, 2:2, :, :, :, 2:1:-1)
    sync all
    got = want + me
    got(3:1:-2, :, :, :, 2:2, :, :, :, 2:1:-1) = &
        want(3:1:-2, :, :, :, 2:2, :, :, :, 2:1:-1)
    call check(all(a == got), "rank 9 put")
  end subroutine exchange_rank_9

  subroutine exchange_rank_10()
    integer, save :: a(3, 2, 2, 2, 2, 2, 2, 2, 2, 2)[*]
    integer, dimension(3, 2, 2, 2, 2, 2, 2, 2, 2, 2) :: got, want

    want = reshape(numbers, shape(a))
    a = want + me
    sync all
    got = a(:, :, :, :, :, :, :, :, :, :)[right]
    call check(all(got == want + right), "rank 10 get")
    a(3:1:-2, :, :, :, :, 2:2, :, :, :, 2:1:-1)[right] = &
        want(3:1:-2, :, :, :, :, 2:2, :, :, :, 2:1:-1)
    sync all
    got = want + me
    got(3:1:-2, :, :, :, :, 2:2, :, :, :, 2:1:-1) = &
        want(3:1:-2, :, :, :, :, 2:2, :, :, :, 2:1:-1)
    call check(all(a == got), "rank 10 put")
  end subroutine exchange_rank_10

  subroutine exchange_rank_11()
    integer, save :: a(3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2)[*]
    integer, dimension(3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2) :: got, want

    want = reshape(numbers, shape(a))
    a = want + me
    sync all
    got = a(:, :, :, :, :, :, :, :, :, :, :)[right]
    call check(all(got == want + right), "rank 11 get")
    a(3:1:-2, :, :, :, :, 2:2, :, :, :, :, 2:1:-1)[right] = &
        want(3:1:-2, :, :, :, :, 2:2, :, :, :, :, 2:1:-1)
    sync all
    got = want + me
    got(3:1:-2, :, :, :, :, 2:2, :, :, :, :, 2:1:-1) = &
        want(3:1:-2, :, :, :, :, 2:2, :, :, :, :, 2:1:-1)
    call check(all(a == got), "rank 11 put")
  end subroutine exchange_rank_11

  subroutine exchange_rank_12()
    integer, save :: a(3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2)[*]
    integer, dimension(3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2) :: got, want

    want = reshape(numbers, shape(a))
    a = want + me
    sync all
    got = a(:, :, :, :, :, :, :, :, :, :, :, :)[right]
    call check(all(got == want + right), "rank 12 get")
    a(3:1:-2, :, :, :, :, :, 2:2, :, :, :, :, 2:1:-1)[right] = &
        want(3:1:-2, :, :, :, :, :, 2:2, :, :, :, :, 2:1:-1)
    sync all
    got = want + me
    got(3:1:-2, :, :, :, :, :, 2:2, :, :, :, :, 2:1:-1) = &
        want(3:1:-2, :, :, :, :, :, 2:2, :, :, :, :, 2:1:-1)
    call check(all(a == got), "rank 12 put")
  end subroutine exchange_rank_12

  subroutine exchange_rank_13()
    integer, save :: a(3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2)[*]
    integer, dimension(3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2) :: got, want

    want = reshape(numbers, shape(a))
    a = want + me
    sync all
    got = a(:, :, :, :, :, :, :, :, :, :, :, :, :)[right]
    call check(all(got == want + right), "rank 13 get")
    a(3:1:-2, :, :, :, :, :, 2:2, :, :, :, :, :, 2:1:-1)[right] = &
        want(3:1:-2, :, :, :, :, :, 2:2, :, :, :, :, :, 2:1:-1)
    sync all
    got = want + me
    got(3:1:-2, :, :, :, :, :, 2:2, :, :, :, :, :, 2:1:-1) = &
        want(3:1:-2, :, :, :, :, :, 2:2, :, :, :, :, :, 2:1:-1)
    call check(all(a == got), "rank 13 put")
  end subroutine exchange_rank_13

  subroutine exchange_rank_14()
    integer, save :: a(3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2)[*]
    integer, dimension(3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2) :: got, want

    want = reshape(numbers, shape(a))
    a = want + me
    sync all
    got = a(:, :, :, :, :, :, :, :, :, :, :, :, :, :)[right]
    call check(all(got == want + right), "rank 14 get")
    a(3:1:-2, :, :, :, :, :, :, 2:2, :, :, :, :, :, 2:1:-1)[right] = &
        want(3:1:-2, :, :, :, :, :, :, 2:2, :, :, :, :, :, 2:1:-1)
    sync all
    got = want + me
    got(3:1:-2, :, :, :, :, :, :, 2:2, :, :, :, :, :, 2:1:-1) = &
        want(3:1:-2, :, :, :, :, :, :, 2:2, :, :, :, :, :, 2:1:-1)
    call check(all(a == got), "rank 14 put")
  end subroutine exchange_rank_14

end program every_rank
