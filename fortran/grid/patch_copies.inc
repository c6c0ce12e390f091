! Part of field_set.inc: local copies of patches. A patch with short rows is copied by columns,
! because a call to memcpy for each row would cost more than the copy.

pure logical function has_short_rows(piece)
  type(patch), intent(in) :: piece
  has_short_rows = piece%extent(1) <= 4
end function has_short_rows

pure subroutine pack_patch(values, lo, hi, piece, packed)
  integer, intent(in) :: lo(3), hi(3)
  real(wp), intent(in) :: values(lo(1):hi(1), lo(2):hi(2), lo(3):hi(3), *)
  type(patch), intent(in) :: piece
  real(wp), intent(out) :: packed(0:piece%extent(1) - 1, 0:piece%extent(2) - 1, &
                                  0:piece%extent(3) - 1, 0:piece%extent(4) - 1)
  integer :: i, k, c, a(4), b(4)

  a = piece%from
  b = a + piece%extent - 1
  if (.not. has_short_rows(piece)) then
    packed = values(a(1):b(1), a(2):b(2), a(3):b(3), a(4):b(4))
    return
  end if
  do c = a(4), b(4)
    do k = a(3), b(3)
      do i = a(1), b(1)
        packed(i - a(1), :, k - a(3), c - a(4)) = values(i, a(2):b(2), k, c)
      end do
    end do
  end do
end subroutine pack_patch

pure subroutine unpack_patch(values, lo, hi, piece, packed)
  integer, intent(in) :: lo(3), hi(3)
  real(wp), intent(inout) :: values(lo(1):hi(1), lo(2):hi(2), lo(3):hi(3), *)
  type(patch), intent(in) :: piece
  real(wp), intent(in) :: packed(0:piece%extent(1) - 1, 0:piece%extent(2) - 1, &
                                 0:piece%extent(3) - 1, 0:piece%extent(4) - 1)
  integer :: i, k, c, a(4), b(4)

  a = piece%to
  b = a + piece%extent - 1
  if (.not. has_short_rows(piece)) then
    values(a(1):b(1), a(2):b(2), a(3):b(3), a(4):b(4)) = packed
    return
  end if
  do c = a(4), b(4)
    do k = a(3), b(3)
      do i = a(1), b(1)
        values(i, a(2):b(2), k, c) = packed(i - a(1), :, k - a(3), c - a(4))
      end do
    end do
  end do
end subroutine unpack_patch

!> Loops, since an assignment between two sections of one array would go through a temporary.
pure subroutine copy_within(values, lo, hi, piece)
  integer, intent(in) :: lo(3), hi(3)
  real(wp), intent(inout) :: values(lo(1):hi(1), lo(2):hi(2), lo(3):hi(3), *)
  type(patch), intent(in) :: piece
  integer :: i, j, k, c, a(4), b(4), shift(4)

  a = piece%to
  b = a + piece%extent - 1
  shift = piece%from - piece%to
  do c = a(4), b(4)
    do k = a(3), b(3)
      if (has_short_rows(piece)) then
        do i = a(1), b(1)
          do j = a(2), b(2)
            values(i, j, k, c) = values(i + shift(1), j + shift(2), k + shift(3), c)
          end do
        end do
      else
        do concurrent (j = a(2):b(2), i = a(1):b(1))
          values(i, j, k, c) = values(i + shift(1), j + shift(2), k + shift(3), c)
        end do
      end if
    end do
  end do
end subroutine copy_within
