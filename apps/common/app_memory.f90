!> Refuses a problem that would not fit, before the system starts swapping or killing.
module app_memory
  use, intrinsic :: iso_c_binding, only: c_char, c_int, c_size_t
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use app_failure, only: fail_on
  use app_text, only: text
  implicit none (type, external)
  private
  public :: require_memory

  interface
    integer(c_int) function gethostname(name, length) bind(c)
      import :: c_char, c_int, c_size_t
      implicit none (type, external)
      integer(c_size_t), value :: length
      character(kind=c_char), intent(inout) :: name(length)
    end function gethostname
  end interface

contains

  !> Collective. `bytes` is what this image is about to allocate: a real, which cannot overflow.
  subroutine require_memory(bytes)
    real(real64), intent(in) :: bytes
    real(real64), allocatable :: hosts(:), needs(:)
    real(real64) :: needed, available
    character(:), allocatable :: error

    allocate (hosts(num_images()), needs(num_images()), source=0.0_real64)
    available = available_bytes()
    hosts(this_image()) = host_hash()
    needs(this_image()) = bytes
    call co_sum(hosts)
    call co_sum(needs)
    needed = sum(needs, mask=abs(hosts - hosts(this_image())) < 1)
    if (needed > available) then
      error = "the problem needs " // gibibytes(needed) // " of memory on one machine, but only " &
              // gibibytes(available) // " are available"
    end if
    call fail_on(error)
  end subroutine require_memory

  real(real64) function host_hash()
    character(kind=c_char) :: name(256)
    integer(int64) :: hash
    integer :: i
    name = " "
    hash = gethostname(name, size(name, kind=c_size_t))
    do i = 1, size(name)
      hash = modulo(hash * 257 + ichar(name(i)), 2_int64**52 - 47)
    end do
    host_hash = real(hash, real64)
  end function host_hash

  !> The least of what Linux can spare and the limit of a container.
  real(real64) function available_bytes()
    available_bytes = min(1024 * number_after("/proc/meminfo", "MemAvailable:"), &
                          number_after("/sys/fs/cgroup/memory.max", ""), &
                          number_after("/sys/fs/cgroup/memory/memory.limit_in_bytes", ""))
  end function available_bytes

  !> A number beyond any machine's memory if the file does not say.
  real(real64) function number_after(path, label) result(number)
    character(*), intent(in) :: path, label
    character(128) :: line
    integer :: unit, status
    number = 2.0_real64**62
    open (newunit=unit, file=path, status="old", action="read", iostat=status)
    if (status /= 0) return
    do while (status == 0)
      read (unit, "(a)", iostat=status) line
      if (status /= 0 .or. index(line, label) /= 1) cycle
      read (line(len(label) + 1:), *, iostat=status) number
      if (status /= 0) number = 2.0_real64**62
      exit
    end do
    close (unit)
  end function number_after

  function gibibytes(bytes) result(phrase)
    real(real64), intent(in) :: bytes
    character(:), allocatable :: phrase
    phrase = text(bytes / 2.0_real64**30, 3) // " GiB"
  end function gibibytes

end module app_memory
