! Times PRIF's put, get, barrier and sum on 2 images. It uses nothing but the module prif, so that
! it builds with any implementation. Each line has the best of five samples, in nanoseconds.
program operations
  use, intrinsic :: iso_c_binding, only: c_bool, c_f_pointer, c_int, c_int64_t, c_loc, c_ptr, &
    c_size_t
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use prif, only: prif_allocate_coarray, prif_co_sum, prif_coarray_cleanup_interface, &
    prif_coarray_handle, prif_error_stop, prif_get, prif_init, prif_num_images, prif_put, &
    prif_stop, prif_sync_all, prif_this_image_no_coarray
  implicit none (type, external)
  integer, parameter :: large = 2**17
  procedure(prif_coarray_cleanup_interface), pointer :: no_final => null()
  type(prif_coarray_handle) :: handle
  type(c_ptr) :: memory
  real(real64), pointer :: shared(:)
  real(real64), allocatable, target :: own(:)
  integer(c_int) :: stat, me, images

  call prif_init(stat)
  call prif_this_image_no_coarray(this_image=me)
  call prif_num_images(images)
  call require(images == 2, "run it on 2 images")
  call prif_allocate_coarray([1_c_int64_t], [integer(c_int64_t) ::], 8_c_size_t*large, no_final, &
                             handle, memory)
  call c_f_pointer(memory, shared, [large])
  allocate (own(large))

  call measure("put", 1, 1000000)
  call measure("put", large, 500)
  call measure("get", 1, 1000000)
  call measure("get", large, 500)
  call measure("barrier", 0, 50000)
  call measure("co_sum", 1, 50000)
  call measure("co_sum", large, 100)
  call prif_stop(.true._c_bool)

contains

  subroutine require(holds, message)
    logical, intent(in) :: holds
    character(*), intent(in) :: message
    if (.not. holds) call prif_error_stop(.false._c_bool, stop_code_char=message)
  end subroutine require

  subroutine measure(operation, count, repeats)
    character(*), intent(in) :: operation
    integer, intent(in) :: count, repeats
    integer(int64) :: first, last, rate, best
    integer :: sample
    best = huge(best)
    do sample = 1, 5
      own = 1
      shared = 2
      call prif_sync_all()
      call system_clock(first, rate)
      call run(operation, count, repeats)
      call prif_sync_all()
      call system_clock(last)
      best = min(best, last - first)
      call require(is_right(operation, count, repeats), "wrong data after " // operation)
    end do
    if (me == 1) print "(a, 1x, i0, 1x, f0.1)", operation, 8*count, 1e9_real64*best/rate/repeats
  end subroutine measure

  subroutine run(operation, count, repeats)
    character(*), intent(in) :: operation
    integer, intent(in) :: count, repeats
    integer :: i
    select case (operation)
    case ("put")
      do i = 1, merge(repeats, 0, me == 1)
        call prif_put(2, handle, 0_c_size_t, c_loc(own), 8_c_size_t*count)
      end do
    case ("get")
      do i = 1, merge(repeats, 0, me == 1)
        call prif_get(2, handle, 0_c_size_t, c_loc(own), 8_c_size_t*count)
      end do
    case ("barrier")
      do i = 1, repeats
        call prif_sync_all()
      end do
    case default
      do i = 1, repeats
        own(1) = 1
        call prif_co_sum(own(:count))
      end do
    end select
  end subroutine run

  logical function is_right(operation, count, repeats)
    character(*), intent(in) :: operation
    integer, intent(in) :: count, repeats
    select case (operation)
    case ("put")
      is_right = me == 1 .or. all(nint(shared(:count)) == 1)
    case ("get")
      is_right = me == 2 .or. all(nint(own(:count)) == 2)
    case ("co_sum")
      is_right = nint(own(1)) == 2 .and. all(exponent(own(2:count)) == repeats + 1)
    case default
      is_right = .true.
    end select
  end function is_right

end program operations
