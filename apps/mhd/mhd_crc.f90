!> The CRC-32 of zlib and gzip, eight bytes at a time.
module mhd_crc
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none (type, external)
  private
  public :: crc32

  integer(int64), parameter :: polynomial = int(z"EDB88320", int64), ones = maskr(32, int64)

  !> The remainder of each byte, followed by 0 to 7 zero bytes.
  integer(int64), allocatable :: remainders(:, :)

contains

  !> Continues the checksum `so_far` (0 at first) over `words`, least significant byte first.
  integer(int64) function crc32(so_far, words) result(crc)
    integer(int64), intent(in) :: so_far, words(:)
    integer(int64) :: word, i
    integer :: byte

    if (.not. allocated(remainders)) call tabulate()
    crc = ieor(so_far, ones)
    do i = 1, size(words, kind=int64)
      word = ieor(crc, words(i))
      crc = 0
      do byte = 0, 7
        crc = ieor(crc, remainders(ibits(word, 8*byte, 8), 7 - byte))
      end do
    end do
    crc = ieor(crc, ones)
  end function crc32

  subroutine tabulate()
    integer(int64) :: remainder
    integer :: byte, zeros, bit

    allocate (remainders(0:255, 0:7))
    do byte = 0, 255
      remainder = byte
      do zeros = 0, 7
        do bit = 1, 8
          remainder = ieor(shiftr(remainder, 1), merge(polynomial, 0_int64, btest(remainder, 0)))
        end do
        remainders(byte, zeros) = remainder
      end do
    end do
  end subroutine tabulate

end module mhd_crc
