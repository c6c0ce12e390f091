!> The Parallel Runtime Interface for Fortran, revision 0.8, over Cafetto's C interface. Its names
!> and arguments are the specification's. See docs/prif.md.
module prif
  use, intrinsic :: iso_c_binding, only: c_associated, c_bool, c_char, c_f_pointer, c_funloc, &
    c_funptr, c_int, c_int8_t, c_int64_t, c_intptr_t, c_loc, c_null_ptr, c_ptr, c_ptrdiff_t, &
    c_size_t
  use, intrinsic :: iso_fortran_env, only: compiler_version, error_unit, output_unit
  use cafetto_api, only: cafetto_add, cafetto_and, cafetto_atomic, cafetto_broadcast, &
      cafetto_change_team, cafetto_character, cafetto_compare_exchange, cafetto_complex, &
      cafetto_critical, cafetto_current_team, cafetto_end_critical, cafetto_end_program, &
      cafetto_end_team, cafetto_errmsg_length, cafetto_exchange, cafetto_fail_image, &
      cafetto_form_team, cafetto_get_team, cafetto_image_status, cafetto_initial_team, &
      cafetto_integer, cafetto_list_images, cafetto_load, cafetto_lock, cafetto_max, &
      cafetto_min, cafetto_num_images, cafetto_or, cafetto_parent_team, cafetto_place, &
      cafetto_real, cafetto_reduce, cafetto_stat_failed_image, cafetto_stat_locked, &
      cafetto_stat_locked_other_image, cafetto_stat_stopped_image, cafetto_stat_unlocked, &
      cafetto_stat_unlocked_failed_image, cafetto_sum, cafetto_sync_all, cafetto_sync_images, &
      cafetto_sync_memory, cafetto_sync_team, cafetto_team_number, cafetto_this_image, &
      cafetto_unlock, cafetto_xor
  use prif_runtime, only: cafetto_await_signals, cafetto_coarray, cafetto_coarray_address, &
      cafetto_count_signals, cafetto_delete_coarray, cafetto_element_type, &
      cafetto_initial_image, cafetto_malloc, cafetto_move, cafetto_new_coarray, &
      cafetto_reduce_array_by, cafetto_reduce_block_by, cafetto_select_addresses, &
      cafetto_signal, cafetto_stat_no_memory, cafetto_stop, cafetto_try_move_word, free
  implicit none (type, external)
  private
  public :: prif_coarray_cleanup_interface, prif_operation_wrapper_interface, &
      prif_stop_callback_interface
  public :: prif_alias_create, prif_alias_destroy, prif_allocate, prif_allocate_coarray, &
      prif_atomic_add, prif_atomic_add_indirect, prif_atomic_and, prif_atomic_and_indirect, &
      prif_atomic_cas_int, prif_atomic_cas_int_indirect, prif_atomic_cas_logical, &
      prif_atomic_cas_logical_indirect, prif_atomic_define_int, prif_atomic_define_int_indirect, &
      prif_atomic_define_logical, prif_atomic_define_logical_indirect, prif_atomic_fetch_add, &
      prif_atomic_fetch_add_indirect, prif_atomic_fetch_and, prif_atomic_fetch_and_indirect, &
      prif_atomic_fetch_or, prif_atomic_fetch_or_indirect, prif_atomic_fetch_xor, &
      prif_atomic_fetch_xor_indirect, prif_atomic_or, prif_atomic_or_indirect, &
      prif_atomic_ref_int, prif_atomic_ref_int_indirect, prif_atomic_ref_logical, &
      prif_atomic_ref_logical_indirect, prif_atomic_xor, prif_atomic_xor_indirect, &
      prif_change_team, prif_co_broadcast, prif_co_broadcast_cptr, prif_co_max, &
      prif_co_max_character, prif_co_min, prif_co_min_character, prif_co_reduce, &
      prif_co_reduce_cptr, prif_co_sum, prif_coshape, prif_critical, prif_deallocate, &
      prif_deallocate_coarray, prif_deallocate_coarrays, prif_end_critical, prif_end_team, &
      prif_error_stop, prif_event_post, prif_event_post_indirect, prif_event_query, &
      prif_event_wait, prif_fail_image, prif_failed_images, prif_form_team, prif_get, &
      prif_get_context_data, prif_get_indirect, prif_get_strided, prif_get_strided_indirect, &
      prif_get_team, prif_image_index, prif_image_index_with_team, &
      prif_image_index_with_team_number, prif_image_status, prif_init, prif_initial_team_index, &
      prif_initial_team_index_with_team, prif_initial_team_index_with_team_number, &
      prif_lcobound_no_dim, prif_lcobound_with_dim, prif_local_data_pointer, prif_lock, &
      prif_lock_indirect, prif_notify_wait, prif_num_images, prif_num_images_with_team, &
      prif_num_images_with_team_number, prif_put, prif_put_indirect, &
      prif_put_indirect_with_notify, prif_put_indirect_with_notify_indirect, prif_put_strided, &
      prif_put_strided_indirect, prif_put_strided_indirect_with_notify, &
      prif_put_strided_indirect_with_notify_indirect, prif_put_strided_with_notify, &
      prif_put_strided_with_notify_indirect, prif_put_with_notify, &
      prif_put_with_notify_indirect, prif_register_stop_callback, prif_set_context_data, &
      prif_size_bytes, prif_stop, prif_stopped_images, prif_sync_all, prif_sync_images, &
      prif_sync_memory, prif_sync_team, prif_team_number, prif_this_image_no_coarray, &
      prif_this_image_with_coarray, prif_this_image_with_dim, prif_ucobound_no_dim, &
      prif_ucobound_with_dim, prif_unlock, prif_unlock_indirect

  integer(c_int), parameter, public :: PRIF_VERSION_MAJOR = 0, PRIF_VERSION_MINOR = 8
  integer, parameter, public :: PRIF_ATOMIC_INT_KIND = c_int64_t
  integer, parameter, public :: PRIF_ATOMIC_LOGICAL_KIND = 8
  ! Those that ISO_FORTRAN_ENV has too are Flang's, with every compiler.
  integer(c_int), parameter, public :: PRIF_CURRENT_TEAM = -1, PRIF_INITIAL_TEAM = -2, &
      PRIF_PARENT_TEAM = -3
  integer(c_int), parameter, public :: PRIF_STAT_FAILED_IMAGE = 101, PRIF_STAT_LOCKED = 102, &
      PRIF_STAT_LOCKED_OTHER_IMAGE = 103, PRIF_STAT_STOPPED_IMAGE = 104, PRIF_STAT_UNLOCKED = 105, &
      PRIF_STAT_UNLOCKED_FAILED_IMAGE = 106, PRIF_STAT_ALREADY_INIT = 197, &
      PRIF_STAT_OUT_OF_MEMORY = 198

  type, public :: prif_event_type
    integer(c_int64_t), private :: counter(2) = 0
  end type prif_event_type

  type, public :: prif_notify_type
    integer(c_int64_t), private :: counter(2) = 0
  end type prif_notify_type

  type, public :: prif_lock_type
    integer(c_int64_t), private :: word = 0
  end type prif_lock_type

  type, public :: prif_critical_type
    integer(c_int64_t), private :: word = 0
  end type prif_critical_type

  type, public, bind(c) :: prif_coarray_handle
    type(c_ptr), private :: info  !< to a coarray_view
  end type prif_coarray_handle

  type :: opaque_team
    integer(c_int8_t) :: never_read
  end type opaque_team

  !> The specification asks for a pointer. Its address is the runtime's handle.
  type, public :: prif_team_type
    type(opaque_team), pointer, private :: info => null()
  end type prif_team_type

  abstract interface
    subroutine prif_stop_callback_interface(is_error_stop, quiet, stop_code_int, stop_code_char)
      import :: c_bool, c_int
      implicit none (type, external)
      logical(c_bool), intent(in) :: is_error_stop, quiet
      integer(c_int), intent(in), optional :: stop_code_int
      character(len=*), intent(in), optional :: stop_code_char
    end subroutine prif_stop_callback_interface

    subroutine prif_operation_wrapper_interface(arg1, arg2_and_out, count, cdata) bind(c)
      import :: c_ptr, c_size_t
      implicit none (type, external)
      type(c_ptr), intent(in), value :: arg1, arg2_and_out, cdata
      integer(c_size_t), intent(in), value :: count
    end subroutine prif_operation_wrapper_interface

    subroutine prif_coarray_cleanup_interface(handle) bind(c)
      import :: prif_coarray_handle
      implicit none (type, external)
      type(prif_coarray_handle), intent(in), value :: handle
    end subroutine prif_coarray_cleanup_interface
  end interface

  !> What a coarray shares with its aliases. All are in a list, in the order of allocation.
  type :: coarray_storage
    type(cafetto_coarray) :: coarray
    type(c_ptr) :: memory, context = c_null_ptr
    integer(c_size_t) :: bytes
    procedure(prif_coarray_cleanup_interface), pointer, nopass :: final_procedure => null()
    type(prif_coarray_handle) :: handle
    integer :: team_depth
    type(coarray_storage), pointer :: older => null(), newer => null()
  end type coarray_storage

  type :: coarray_view
    type(coarray_storage), pointer :: storage => null()
    integer(c_size_t) :: offset
    integer(c_int64_t), allocatable :: lower(:), extents(:)  !< the last codimension has no extent
  end type coarray_view

  type :: stop_callback
    procedure(prif_stop_callback_interface), pointer, nopass :: run => null()
    type(stop_callback), pointer :: earlier => null()
  end type stop_callback

  logical, parameter :: is_flang = index(compiler_version(), "flang") > 0
  logical(c_bool), parameter :: put = .true., get = .false., event = .true., notification = .false.

  logical :: has_started = .false.
  integer :: team_depth = 0
  type(coarray_storage), pointer :: newest => null()
  type(stop_callback), pointer :: latest_callback => null()

contains

  !> From the runtime's value to PRIF's.
  subroutine convert(stat)
    integer(c_int), intent(inout), optional :: stat
    if (.not. present(stat)) return
    select case (stat)
    case (cafetto_stat_failed_image)
      stat = PRIF_STAT_FAILED_IMAGE
    case (cafetto_stat_stopped_image)
      stat = PRIF_STAT_STOPPED_IMAGE
    case (cafetto_stat_locked)
      stat = PRIF_STAT_LOCKED
    case (cafetto_stat_locked_other_image)
      stat = PRIF_STAT_LOCKED_OTHER_IMAGE
    case (cafetto_stat_unlocked)
      stat = PRIF_STAT_UNLOCKED
    case (cafetto_stat_unlocked_failed_image)
      stat = PRIF_STAT_UNLOCKED_FAILED_IMAGE
    case (cafetto_stat_no_memory)
      stat = PRIF_STAT_OUT_OF_MEMORY
    case default
    end select
  end subroutine convert

  !> Converts it too.
  logical function has_failed(stat)
    integer(c_int), intent(inout), optional :: stat
    has_failed = present(stat)
    if (has_failed) has_failed = stat /= 0
    if (has_failed) call convert(stat)
  end function has_failed

  subroutine require(holds, cause)
    logical, intent(in) :: holds
    character(*), intent(in) :: cause
    if (.not. holds) call prif_error_stop(.false._c_bool, stop_code_char="prif: " // cause)
  end subroutine require

  pure integer(c_int64_t) function given_or_0(value)
    integer(c_int64_t), intent(in), optional :: value
    given_or_0 = 0
    if (present(value)) given_or_0 = value
  end function given_or_0

  !> `wide` is null, and so an absent argument, if `narrow` is absent.
  subroutine widen(narrow, storage, wide)
    integer(c_int), intent(in), optional :: narrow
    integer(c_int64_t), target, intent(out) :: storage
    integer(c_int64_t), pointer, intent(out) :: wide
    wide => null()
    if (.not. present(narrow)) return
    storage = narrow
    wide => storage
  end subroutine widen

  include "termination.inc"
  include "coarrays.inc"
  include "cobounds.inc"
  include "transfers.inc"
  include "atomics.inc"
  include "synchronization.inc"
  include "collectives.inc"
  include "teams.inc"

end module prif
