! Scalars, whole arrays and strided sections of every numeric and logical kind arrive unchanged.
program intrinsic_types
  use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64, real32, real64, &
    logical_kinds
  use checks, only: check, left_image, pass, right_image, wide
  implicit none (type, external)
  integer, parameter :: int128 = selected_int_kind(38)
  integer, parameter :: extended = selected_real_kind(18)
  integer :: me, n, left, right

  me = this_image()
  n = num_images()
  left = left_image()
  right = right_image()

  call exchange_int8()
  call exchange_int16()
  call exchange_int32()
  call exchange_int64()
  call exchange_int128()
  call exchange_real32()
  call exchange_real64()
  call exchange_extended()
  call exchange_wide()
  call exchange_complex32()
  call exchange_complex64()
  call exchange_complex_extended()
  call exchange_complex128()
  call exchange_logical8()
  call exchange_logical16()
  call exchange_logical32()
  call exchange_logical64()
  call exchange_logical128()
  call pass()

contains

  subroutine exchange_int8()
    integer(int8), save :: a(6)[*]
    integer(int8) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((huge(mine) - 8*image - i, i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got == values(:, right))), "integer(int8) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) == values([5, 6, 4, 2], right))), "integer(int8) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a == values([1, 4, 2, 4, 3, 5], left))), "integer(int8) put")
  end subroutine exchange_int8

  subroutine exchange_int16()
    integer(int16), save :: a(6)[*]
    integer(int16) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((huge(mine) - 8*image - i, i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got == values(:, right))), "integer(int16) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) == values([5, 6, 4, 2], right))), "integer(int16) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a == values([1, 4, 2, 4, 3, 5], left))), "integer(int16) put")
  end subroutine exchange_int16

  subroutine exchange_int32()
    integer(int32), save :: a(6)[*]
    integer(int32) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((huge(mine) - 8*image - i, i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got == values(:, right))), "integer(int32) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) == values([5, 6, 4, 2], right))), "integer(int32) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a == values([1, 4, 2, 4, 3, 5], left))), "integer(int32) put")
  end subroutine exchange_int32

  subroutine exchange_int64()
    integer(int64), save :: a(6)[*]
    integer(int64) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((huge(mine) - 8*image - i, i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got == values(:, right))), "integer(int64) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) == values([5, 6, 4, 2], right))), "integer(int64) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a == values([1, 4, 2, 4, 3, 5], left))), "integer(int64) put")
  end subroutine exchange_int64

  subroutine exchange_int128()
    integer(int128), save :: a(6)[*]
    integer(int128) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((huge(mine) - 8*image - i, i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got == values(:, right))), "integer(int128) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) == values([5, 6, 4, 2], right))), "integer(int128) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a == values([1, 4, 2, 4, 3, 5], left))), "integer(int128) put")
  end subroutine exchange_int128

  subroutine exchange_real32()
    real(real32), save :: a(6)[*]
    real(real32) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((1 + (8*image + i)*epsilon(mine), i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got == values(:, right))), "real(real32) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) == values([5, 6, 4, 2], right))), "real(real32) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a == values([1, 4, 2, 4, 3, 5], left))), "real(real32) put")
  end subroutine exchange_real32

  subroutine exchange_real64()
    real(real64), save :: a(6)[*]
    real(real64) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((1 + (8*image + i)*epsilon(mine), i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got == values(:, right))), "real(real64) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) == values([5, 6, 4, 2], right))), "real(real64) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a == values([1, 4, 2, 4, 3, 5], left))), "real(real64) put")
  end subroutine exchange_real64

  subroutine exchange_extended()
    real(extended), save :: a(6)[*]
    real(extended) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((1 + (8*image + i)*epsilon(mine), i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got == values(:, right))), "real(extended) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) == values([5, 6, 4, 2], right))), "real(extended) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a == values([1, 4, 2, 4, 3, 5], left))), "real(extended) put")
  end subroutine exchange_extended

  subroutine exchange_wide()
    real(wide), save :: a(6)[*]
    real(wide) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((1 + (8*image + i)*epsilon(mine), i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got == values(:, right))), "real(wide) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) == values([5, 6, 4, 2], right))), "real(wide) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a == values([1, 4, 2, 4, 3, 5], left))), "real(wide) put")
  end subroutine exchange_wide

  subroutine exchange_complex32()
    complex(real32), save :: a(6)[*]
    complex(real32) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((cmplx(image, i, real32)/7, i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got == values(:, right))), "complex(real32) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) == values([5, 6, 4, 2], right))), "complex(real32) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a == values([1, 4, 2, 4, 3, 5], left))), "complex(real32) put")
  end subroutine exchange_complex32

  subroutine exchange_complex64()
    complex(real64), save :: a(6)[*]
    complex(real64) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((cmplx(image, i, real64)/7, i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got == values(:, right))), "complex(real64) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) == values([5, 6, 4, 2], right))), "complex(real64) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a == values([1, 4, 2, 4, 3, 5], left))), "complex(real64) put")
  end subroutine exchange_complex64

  subroutine exchange_complex_extended()
    complex(extended), save :: a(6)[*]
    complex(extended) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((cmplx(image, i, extended)/7, i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got == values(:, right))), "complex(extended) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) == values([5, 6, 4, 2], right))), &
               "complex(extended) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a == values([1, 4, 2, 4, 3, 5], left))), "complex(extended) put")
  end subroutine exchange_complex_extended

  subroutine exchange_complex128()
    complex(wide), save :: a(6)[*]
    complex(wide) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((cmplx(image, i, wide)/7, i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got == values(:, right))), "complex(wide) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) == values([5, 6, 4, 2], right))), "complex(wide) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a == values([1, 4, 2, 4, 3, 5], left))), "complex(wide) put")
  end subroutine exchange_complex128

  subroutine exchange_logical8()
    logical(int8), save :: a(6)[*]
    logical(int8) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((mod(image + i, 3) == 0, i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got .eqv. values(:, right))), "logical(int8) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) .eqv. values([5, 6, 4, 2], right))), "logical(int8) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a .eqv. values([1, 4, 2, 4, 3, 5], left))), "logical(int8) put")
  end subroutine exchange_logical8

  subroutine exchange_logical16()
    logical(int16), save :: a(6)[*]
    logical(int16) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((mod(image + i, 3) == 0, i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got .eqv. values(:, right))), "logical(int16) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) .eqv. values([5, 6, 4, 2], right))), &
               "logical(int16) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a .eqv. values([1, 4, 2, 4, 3, 5], left))), "logical(int16) put")
  end subroutine exchange_logical16

  subroutine exchange_logical32()
    logical(int32), save :: a(6)[*]
    logical(int32) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((mod(image + i, 3) == 0, i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got .eqv. values(:, right))), "logical(int32) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) .eqv. values([5, 6, 4, 2], right))), &
               "logical(int32) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a .eqv. values([1, 4, 2, 4, 3, 5], left))), "logical(int32) put")
  end subroutine exchange_logical32

  subroutine exchange_logical64()
    logical(int64), save :: a(6)[*]
    logical(int64) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((mod(image + i, 3) == 0, i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got .eqv. values(:, right))), "logical(int64) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) .eqv. values([5, 6, 4, 2], right))), &
               "logical(int64) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a .eqv. values([1, 4, 2, 4, 3, 5], left))), "logical(int64) put")
  end subroutine exchange_logical64

  subroutine exchange_logical128()
    integer, parameter :: longest = maxval(logical_kinds)
    logical(longest), save :: a(6)[*]
    logical(longest) :: mine(6), values(6, n), got(6)
    integer :: i, image

    values = reshape([((mod(image + i, 3) == 0, i = 1, 6), image = 1, n)], [6, n])
    mine = values(:, me)
    a = mine
    sync all
    got = a(:)[right]
    call check(logical(all(got .eqv. values(:, right))), "logical(longest) array get")
    got(1) = a(5)[right]
    got(2:4) = a(6:1:-2)[right]
    call check(logical(all(got(:4) .eqv. values([5, 6, 4, 2], right))), &
               "logical(longest) section get")
    a(1:5:2)[right] = mine(1:3)
    a(2:4:2)[right] = mine(4)
    a(6)[right] = mine(5)
    sync all
    call check(logical(all(a .eqv. values([1, 4, 2, 4, 3, 5], left))), "logical(longest) put")
  end subroutine exchange_logical128

end program intrinsic_types
