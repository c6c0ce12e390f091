! What the programs that call PRIF share.
! allow(use-all)
module support
  use, intrinsic :: iso_c_binding
  use prif
  implicit none (type, external)
  public

  integer(c_size_t), parameter :: word = 8, start = 0
  logical(c_bool), parameter :: quietly = .true., aloud = .false.
  procedure(prif_coarray_cleanup_interface), pointer :: no_final => null()
  integer(c_int) :: me, images, left, right

  type :: coarray
    type(prif_coarray_handle) :: handle
    integer(c_int64_t), pointer :: words(:) => null()
    integer(c_intptr_t) :: on_right  ! its address there
  end type coarray

contains

  subroutine begin()
    integer(c_int) :: stat
    call prif_init(stat)
    call check(stat == 0, "the first prif_init")
    call prif_this_image_no_coarray(this_image=me)
    call prif_num_images(images)
    right = 1 + mod(me, images)
    left = 1 + modulo(me - 2, images)
  end subroutine begin

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) call prif_error_stop(aloud, stop_code_char="check failed: " // what)
  end subroutine check

  subroutine pass()
    call prif_sync_all()
    print "(a)", "PASS"
    call prif_stop(quietly)
  end subroutine pass

  ! Of zeros, in the initial team.
  type(coarray) function new_coarray(count) result(new)
    integer, intent(in) :: count
    integer(c_intptr_t), target :: address
    type(c_ptr) :: memory
    call prif_allocate_coarray([1_c_int64_t], [integer(c_int64_t) ::], word*count, no_final, &
                               new%handle, memory)
    call c_f_pointer(memory, new%words, [count])
    new%words(1) = transfer(memory, address)
    call prif_sync_all()
    call prif_get(right, new%handle, start, c_loc(address), word)
    new%on_right = address
    call prif_sync_all()
    new%words = 0
    call prif_sync_all()
  end function new_coarray

end module support
