! What prif needs of cafetto.h beyond cafetto_api. The contracts are in that header.
! allow(assumed-size)
module prif_runtime
  use, intrinsic :: iso_c_binding, only: c_bool, c_char, c_funptr, c_int, c_int8_t, c_int64_t, &
    c_intptr_t, c_ptr, c_ptrdiff_t, c_size_t
  use cafetto_api, only: cafetto_errmsg_length, cafetto_place
  implicit none (type, external)
  public

  integer(c_int), parameter :: cafetto_stat_no_memory = 5014

  type, bind(c) :: cafetto_coarray
    integer(c_size_t) :: offset, size
    integer(c_int64_t) :: state(6)
  end type cafetto_coarray

  interface
    integer(c_int64_t) function cafetto_initial_image(image, team, team_number, stat) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), value :: image
      integer(c_intptr_t), intent(in), optional :: team
      integer(c_int64_t), intent(in), optional :: team_number
      integer(c_int), intent(out), optional :: stat
    end function cafetto_initial_image

    type(c_ptr) function cafetto_new_coarray(coarray, bytes, stat, message) bind(c)
      import
      implicit none (type, external)
      type(cafetto_coarray), intent(inout), target :: coarray
      integer(c_size_t), value :: bytes
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char), intent(inout) :: message(cafetto_errmsg_length)
    end function cafetto_new_coarray

    subroutine cafetto_delete_coarray(coarray) bind(c)
      import
      implicit none (type, external)
      type(cafetto_coarray), intent(inout) :: coarray
    end subroutine cafetto_delete_coarray

    pure integer(c_intptr_t) function cafetto_coarray_address(coarray, image, offset) bind(c)
      import
      implicit none (type, external)
      type(cafetto_coarray), intent(in) :: coarray
      integer(c_int64_t), value :: image
      integer(c_size_t), value :: offset
    end function cafetto_coarray_address

    logical(c_bool) function cafetto_try_move_word(puts, coarray, image, offset, local, bytes) &
        bind(c)
      import
      implicit none (type, external)
      logical(c_bool), value :: puts
      type(cafetto_coarray), intent(in) :: coarray
      integer(c_int64_t), value :: image
      integer(c_size_t), value :: offset, bytes
      type(c_ptr), value :: local
    end function cafetto_try_move_word

    subroutine cafetto_move(puts, image, remote, local, element_bytes, rank, extents, &
        remote_strides, local_strides, stat, message) bind(c)
      import
      implicit none (type, external)
      logical(c_bool), value :: puts
      integer(c_int64_t), value :: image, rank
      integer(c_intptr_t), value :: remote
      type(c_ptr), value :: local
      integer(c_size_t), value :: element_bytes
      integer(c_size_t), intent(in), optional :: extents(*)
      integer(c_ptrdiff_t), intent(in), optional :: remote_strides(*), local_strides(*)
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char), intent(inout) :: message(cafetto_errmsg_length)
    end subroutine cafetto_move

    subroutine cafetto_select_addresses(place, image) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_int64_t), value :: image
    end subroutine cafetto_select_addresses

    subroutine cafetto_signal(is_event, image, counter, stat, message) bind(c)
      import
      implicit none (type, external)
      logical(c_bool), value :: is_event
      integer(c_int64_t), value :: image
      integer(c_intptr_t), value :: counter
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char), intent(inout) :: message(cafetto_errmsg_length)
    end subroutine cafetto_signal

    subroutine cafetto_await_signals(is_event, counter, until_count, stat, message) bind(c)
      import
      implicit none (type, external)
      logical(c_bool), value :: is_event
      type(c_ptr), value :: counter
      integer(c_int64_t), value :: until_count
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char), intent(inout) :: message(cafetto_errmsg_length)
    end subroutine cafetto_await_signals

    integer(c_int64_t) function cafetto_count_signals(counter, stat) bind(c)
      import
      implicit none (type, external)
      type(c_ptr), value :: counter
      integer(c_int), intent(out), optional :: stat
    end function cafetto_count_signals

    subroutine cafetto_reduce_array_by(array, combine, context, result_image, stat, message) &
        bind(c)
      import
      implicit none (type, external)
      type(*), intent(inout) :: array(..)
      type(c_funptr), value :: combine
      type(c_ptr), value :: context
      integer(c_int64_t), intent(in), optional :: result_image
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char), intent(inout) :: message(cafetto_errmsg_length)
    end subroutine cafetto_reduce_array_by

    subroutine cafetto_reduce_block_by(elements, element_bytes, count, combine, context, &
        result_image, stat, message) bind(c)
      import
      implicit none (type, external)
      type(c_ptr), value :: elements, context
      integer(c_size_t), value :: element_bytes, count
      type(c_funptr), value :: combine
      integer(c_int64_t), intent(in), optional :: result_image
      integer(c_int), intent(out), optional :: stat
      character(kind=c_char), intent(inout) :: message(cafetto_errmsg_length)
    end subroutine cafetto_reduce_block_by

    integer(c_size_t) function cafetto_element_type(array, codes) bind(c)
      import
      implicit none (type, external)
      type(*), intent(in) :: array(..)
      integer(c_int8_t), intent(out) :: codes(3)
    end function cafetto_element_type

    subroutine cafetto_stop(status, code, length, is_error, quiet) bind(c)
      import
      implicit none (type, external)
      integer(c_int), value :: status
      type(c_ptr), value :: code
      integer(c_size_t), value :: length
      logical(c_bool), value :: is_error, quiet
    end subroutine cafetto_stop

    type(c_ptr) function cafetto_malloc(bytes) bind(c)
      import
      implicit none (type, external)
      integer(c_size_t), value :: bytes
    end function cafetto_malloc

    subroutine free(memory) bind(c)
      import
      implicit none (type, external)
      type(c_ptr), value :: memory
    end subroutine free
  end interface
end module prif_runtime
