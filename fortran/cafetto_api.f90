! The runtime's interface, as translated programs call it. Not for use by hand.
! The module holds only types and interfaces, so any compiler can build it.
! No required scalar has INTENT(OUT), since gfortran gives such a call no line of its own.
! allow(assumed-size)
module cafetto_api
  use, intrinsic :: iso_c_binding, only: c_bool, c_char, c_funptr, c_int, c_int8_t, c_int64_t, &
    c_intptr_t, c_ptr
  use cafetto, only: cafetto_notify_type => notify_type
  implicit none (type, external)
  public

  ! ISO_FORTRAN_ENV's constants, the same with every compiler.
  integer, parameter :: cafetto_stat_locked = 1, cafetto_stat_locked_other_image = 2, &
    cafetto_stat_unlocked = 3, cafetto_stat_stopped_image = 6000, &
    cafetto_stat_failed_image = 6001, cafetto_stat_unlocked_failed_image = 6002
  integer, parameter :: cafetto_initial_team = -1, cafetto_parent_team = -2, &
    cafetto_current_team = -3

  integer, parameter :: cafetto_errmsg_length = 256
  integer(c_int64_t), parameter :: cafetto_stat_allocated = -1
  integer(c_int64_t), parameter :: cafetto_allocatable = -1, cafetto_unknown_size = -2
  integer(c_int64_t), parameter :: cafetto_for_get = 0, cafetto_for_put = 1, &
    cafetto_for_atomic = 2, cafetto_for_event_post = 3, cafetto_for_lock = 4, &
    cafetto_for_unlock = 5
  integer(c_int64_t), parameter :: cafetto_integer = 0, cafetto_logical = 1, cafetto_real = 2, &
    cafetto_complex = 3, cafetto_character = 4
  integer(c_int64_t), parameter :: cafetto_load = 0, cafetto_exchange = 1, &
    cafetto_compare_exchange = 2, cafetto_add = 3, cafetto_and = 4, cafetto_or = 5, cafetto_xor = 6
  ! Whose type tables a value may point to. Their addresses differ between images.
  integer(c_int64_t), parameter :: cafetto_no_tables = 0, cafetto_gfortran_tables = 1, &
    cafetto_flang_tables = 2
  integer(c_int64_t), parameter :: cafetto_sum = 0, cafetto_min = 1, cafetto_max = 2

  ! The traits of a window.
  integer(c_int64_t), parameter :: cafetto_written = 1, cafetto_may_be_own = 2, &
    cafetto_may_be_copied = 4, cafetto_speculative = 8, cafetto_looked_up = 16
  integer(c_int64_t), parameter :: cafetto_memory_elements = 2_c_int64_t**52
  integer(c_int64_t), parameter :: cafetto_slot_count = 64

  ! Word 8 counts the posts and word 16 those consumed, so the first has a cache line to itself.
  type :: cafetto_event_type
    integer(c_int64_t), private :: cafetto_words(16) = 0
  end type cafetto_event_type

  type :: cafetto_lock_type
    integer(c_int64_t), private :: cafetto_owner = 0
  end type cafetto_lock_type

  type :: cafetto_team_type
    integer(c_intptr_t) :: cafetto_handle = 0
  end type cafetto_team_type

  ! Part of a variable on some image. `extent` is set when it is located.
  type, bind(c) :: cafetto_place
    integer(c_int64_t) :: extent(15)
    integer(c_int64_t), private :: state(81)
  end type cafetto_place

  type, bind(c) :: cafetto_type
    integer(c_int64_t), private :: state(64)
  end type cafetto_type

  type, bind(c) :: cafetto_nest
    integer(c_int64_t) :: zeros(3)
    integer(c_int64_t), private :: state(100)
  end type cafetto_nest

  type, bind(c) :: cafetto_prefetcher
    integer(c_int64_t) :: first_near, last_near  ! images around this one that need no prefetching
    logical(c_bool) :: is_on, goes_on
  end type cafetto_prefetcher

  type, bind(c) :: cafetto_bytes
    integer(c_int64_t) :: words(4)
  end type cafetto_bytes

  interface
    ! ---- Addresses

    ! Of a scalar or a contiguous array whose type has no bound or final procedures.
    pure integer(c_intptr_t) function cafetto_address(variable) bind(c)
      import
      implicit none (type, external)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: variable
      !DIR$ IGNORE_TKR variable
      type(*), intent(in), target :: variable
    end function cafetto_address

    ! Of any variable. The address is the first word of every compiler's descriptor.
    pure integer(c_intptr_t) function cafetto_object_address(variable)
      import
      implicit none (type, external)
      class(*), intent(in), target :: variable(..)
    end function cafetto_object_address

    pure integer(c_intptr_t) function cafetto_scalar_address(variable)
      import
      implicit none (type, external)
      class(*), intent(in), target :: variable
    end function cafetto_scalar_address

    ! A procedure (variable, descriptor) that stores the address at which it received its first
    ! argument in its second. Called through an interface with an allocatable dummy, it finds a
    ! descriptor.
    type(c_funptr) function cafetto_descriptor_finder() bind(c)
      import
      implicit none (type, external)
    end function cafetto_descriptor_finder

    ! Does nothing. Calling it keeps a compiler from taking a procedure that puts for a pure one.
    subroutine cafetto_impure() bind(c)
      import
      implicit none (type, external)
    end subroutine cafetto_impure

    ! ---- Images and cobounds. `cobounds` is lower(1), upper(1), ..., lower(corank).

    pure integer(c_int64_t) function cafetto_this_image(team) bind(c)
      import
      implicit none (type, external)
      type(*), intent(in), optional :: team
    end function cafetto_this_image

    pure integer(c_int64_t) function cafetto_num_images(team, team_number) bind(c)
      import
      implicit none (type, external)
      type(*), intent(in), optional :: team
      integer(c_int64_t), intent(in), optional :: team_number
    end function cafetto_num_images

    pure integer(c_int64_t) function cafetto_team_number(team) bind(c)
      import
      implicit none (type, external)
      type(*), intent(in), optional :: team
    end function cafetto_team_number

    ! The handle of cafetto_initial_team, cafetto_parent_team or cafetto_current_team.
    pure integer(c_intptr_t) function cafetto_get_team(level) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), value :: level
    end function cafetto_get_team

    ! A loop may poll this one, which a compiler would not let it do with the pure one.
    impure elemental integer(c_int64_t) function cafetto_image_status(image, team)
      import
      implicit none (type, external)
      integer(c_int64_t), intent(in) :: image
      type(*), intent(in), optional :: team
    end function cafetto_image_status

    elemental integer(c_int64_t) function cafetto_pure_image_status(image, team)
      import
      implicit none (type, external)
      integer(c_int64_t), intent(in) :: image
      type(*), intent(in), optional :: team
    end function cafetto_pure_image_status

    ! FAILED_IMAGES or STOPPED_IMAGES, by the status. `images` has room for the whole team.
    pure subroutine cafetto_list_images(status, images, count, team) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), value :: status
      integer(c_int64_t), intent(inout) :: images(*), count
      type(*), intent(in), optional :: team
    end subroutine cafetto_list_images

    ! Element `position` of the cobounds of the allocatable coarray at that address.
    pure integer(c_int64_t) function cafetto_cobound(coarray, position) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: coarray
      integer(c_int64_t), value :: position
    end function cafetto_cobound

    ! The image index for an image selector. Cosubscripts outside the cobounds are a fault.
    pure integer(c_int64_t) function cafetto_image(cobounds, corank, cosubscripts) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), intent(in) :: cobounds(*), cosubscripts(*)
      integer(c_int64_t), value :: corank
    end function cafetto_image

    ! IMAGE_INDEX in a team of that many images.
    pure integer(c_int64_t) function cafetto_image_index(cobounds, corank, cosubscripts, &
        images) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), intent(in) :: cobounds(*), cosubscripts(*)
      integer(c_int64_t), value :: corank, images
    end function cafetto_image_index

    pure integer(c_int64_t) function cafetto_cosubscript(cobounds, corank, dim, image) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), intent(in) :: cobounds(*)
      integer(c_int64_t), value :: corank, dim, image
    end function cafetto_cosubscript

    pure integer(c_int64_t) function cafetto_lcobound(cobounds, corank, dim) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), intent(in) :: cobounds(*)
      integer(c_int64_t), value :: corank, dim
    end function cafetto_lcobound

    pure integer(c_int64_t) function cafetto_ucobound(cobounds, corank, dim) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), intent(in) :: cobounds(*)
      integer(c_int64_t), value :: corank, dim
    end function cafetto_ucobound

    ! ---- Scalars that lie in the coarray itself. `element` is this image's counterpart, and
    ! `image`, `coarray` and `coarray_bytes` are as for cafetto_select.

    pure subroutine cafetto_get_scalar(value, element, bytes, image, coarray, coarray_bytes) bind(c)
      import
      implicit none (type, external)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: value
      !DIR$ IGNORE_TKR value
      type(*), intent(inout), target :: value
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: element
      !DIR$ IGNORE_TKR element
      type(*), intent(in), target :: element
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: coarray
      !DIR$ IGNORE_TKR coarray
      type(*), intent(in), target :: coarray
      integer(c_int64_t), value :: bytes, image, coarray_bytes
    end subroutine cafetto_get_scalar

    ! The same for VOLATILE or ASYNCHRONOUS data, which is never served from what was read ahead.
    pure subroutine cafetto_get_volatile(value, element, bytes, image, coarray, &
        coarray_bytes) bind(c)
      import
      implicit none (type, external)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: value
      !DIR$ IGNORE_TKR value
      type(*), intent(inout), target :: value
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: element
      !DIR$ IGNORE_TKR element
      type(*), intent(in), target :: element
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: coarray
      !DIR$ IGNORE_TKR coarray
      type(*), intent(in), target :: coarray
      integer(c_int64_t), value :: bytes, image, coarray_bytes
    end subroutine cafetto_get_volatile

    pure subroutine cafetto_put_scalar(element, value, bytes, image, coarray, coarray_bytes) bind(c)
      import
      implicit none (type, external)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: element
      !DIR$ IGNORE_TKR element
      type(*), intent(inout), target :: element
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: value
      !DIR$ IGNORE_TKR value
      type(*), intent(in), target :: value
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: coarray
      !DIR$ IGNORE_TKR coarray
      type(*), intent(in), target :: coarray
      integer(c_int64_t), value :: bytes, image, coarray_bytes
    end subroutine cafetto_put_scalar

    ! A get of up to 32 bytes, for expressions before which no statement can be put.
    pure type(cafetto_bytes) function cafetto_value(element, bytes, image, coarray, &
        coarray_bytes) bind(c)
      import
      implicit none (type, external)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: element
      !DIR$ IGNORE_TKR element
      type(*), intent(in), target :: element
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: coarray
      !DIR$ IGNORE_TKR coarray
      type(*), intent(in), target :: coarray
      integer(c_int64_t), value :: bytes, image, coarray_bytes
    end function cafetto_value

    pure type(cafetto_bytes) function cafetto_volatile_value(element, bytes, image, coarray, &
        coarray_bytes) bind(c)
      import
      implicit none (type, external)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: element
      !DIR$ IGNORE_TKR element
      type(*), intent(in), target :: element
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: coarray
      !DIR$ IGNORE_TKR coarray
      type(*), intent(in), target :: coarray
      integer(c_int64_t), value :: bytes, image, coarray_bytes
    end function cafetto_volatile_value

    ! For an input item whose place depends on earlier ones, as the subscript of its stand-in.
    ! Puts the item before it, gets this one into `value`, and returns 1.
    integer(c_int) function cafetto_next_input(value, element, bytes, image, coarray, &
        coarray_bytes) bind(c)
      import
      implicit none (type, external)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: value
      !DIR$ IGNORE_TKR value
      type(*), intent(inout), target :: value
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: element
      !DIR$ IGNORE_TKR element
      type(*), intent(in), target :: element
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: coarray
      !DIR$ IGNORE_TKR coarray
      type(*), intent(in), target :: coarray
      integer(c_int64_t), value :: bytes, image, coarray_bytes
    end function cafetto_next_input

    ! Puts the last such item.
    subroutine cafetto_end_input() bind(c)
      import
      implicit none (type, external)
    end subroutine cafetto_end_input

    ! ---- Places. One is selected, followed through any number of views, located, and then used.
    ! Before its first view, addresses are those of this image's counterpart. After it they are
    ! those of the other image, as its descriptors give them.

    ! `purpose` names the operation in messages. `coarray_bytes` is the size of the coarray at
    ! address `coarray`, against which accesses are checked, or cafetto_unknown_size, or
    ! cafetto_allocatable: then the runtime knows the size, and `image` is the only cosubscript and
    ! not an image index. With `stat`, a failed image makes all transfers do nothing.
    pure subroutine cafetto_select(place, purpose, image, coarray, coarray_bytes, team, &
        team_number, stat) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_int64_t), value :: purpose, image, coarray_bytes
      integer(c_intptr_t), value :: coarray
      type(*), intent(in), optional :: team
      integer(c_int64_t), intent(in), optional :: team_number
      integer(c_int), intent(out), optional :: stat
    end subroutine cafetto_select

    ! The image selector's STAT= after a get, during which the image may have been killed.
    pure subroutine cafetto_update_stat(place, stat) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(in) :: place
      integer(c_int), intent(inout) :: stat
    end subroutine cafetto_update_stat

    ! For any variable of this image, coarray or not.
    pure subroutine cafetto_select_own(place) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
    end subroutine cafetto_select_own

    ! Makes the structure at `address` readable, for the descriptors in it. `view` has one
    ! component, a scalar pointer of that type, whose first word is set. Without `storage` the view
    ! lasts until this thread's next; with it, a copy is made there if one is needed.
    pure subroutine cafetto_view(place, address, bytes, view, storage) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_intptr_t), value :: address
      integer(c_int64_t), value :: bytes
      type(*), intent(inout), target :: view
      integer(c_int8_t), intent(inout), optional, target :: storage(*)
    end subroutine cafetto_view

    ! cafetto_select with no team and no STAT=, and then cafetto_view with no storage.
    pure subroutine cafetto_select_view(place, purpose, image, coarray, coarray_bytes, structure, &
        bytes, view) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_int64_t), value :: purpose, image, coarray_bytes, bytes
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: coarray
      !DIR$ IGNORE_TKR coarray
      type(*), intent(in), target :: coarray
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: structure
      !DIR$ IGNORE_TKR structure
      type(*), intent(in), target :: structure
      type(*), intent(inout), target :: view
    end subroutine cafetto_select_view

    ! cafetto_view for a polymorphic component. Always copies, and replaces the addresses of the
    ! other image's type tables by this one's. cafetto_follow must then be given the component's
    ! address as the view has it, since a static target's may have been replaced too.
    pure subroutine cafetto_view_polymorphic(place, address, bytes, view, storage) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_intptr_t), value :: address
      integer(c_int64_t), value :: bytes
      type(*), intent(inout), target :: view
      integer(c_int8_t), intent(inout), target :: storage(*)
    end subroutine cafetto_view_polymorphic

    pure subroutine cafetto_follow(place, address) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_intptr_t), value :: address
    end subroutine cafetto_follow

    ! Ends the job: the component is neither allocated nor associated.
    pure subroutine cafetto_fault_unallocated(place) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
    end subroutine cafetto_fault_unallocated

    ! Ends the job: the subscript is outside the component's bounds.
    pure subroutine cafetto_fault_subscript(place, subscript, dim, lower, upper) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_int64_t), value :: subscript, dim, lower, upper
    end subroutine cafetto_fault_subscript

    ! The place is this section, which is never read.
    pure subroutine cafetto_locate(place, section) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      type(*), intent(in), target :: section(..)
    end subroutine cafetto_locate

    ! cafetto_select and cafetto_locate in one call.
    pure subroutine cafetto_select_section(place, purpose, image, coarray, coarray_bytes, &
        section) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_int64_t), value :: purpose, image, coarray_bytes
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: coarray
      !DIR$ IGNORE_TKR coarray
      type(*), intent(in), target :: coarray
      type(*), intent(in), target :: section(..)
    end subroutine cafetto_select_section

    ! The place is one element, until dimensions are added. With an extent of 0, no address counts.
    pure subroutine cafetto_locate_element(place, address, bytes) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_intptr_t), value :: address
      integer(c_int64_t), value :: bytes
    end subroutine cafetto_locate_element

    ! `last` is the address of the last element along the new dimension.
    pure subroutine cafetto_add_range(place, extent, last) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_int64_t), value :: extent
      integer(c_intptr_t), value :: last
    end subroutine cafetto_add_range

    ! A vector subscript. The addresses are overwritten, and must last as long as the place.
    pure subroutine cafetto_add_list(place, extent, addresses) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_int64_t), value :: extent
      integer(c_intptr_t), intent(inout), target :: addresses(*)
    end subroutine cafetto_add_list

    ! ---- Transfers. Those with kinds are between like types, and convert if the kinds differ. They
    ! spread a scalar and allow overlap. The others move packed elements as they are.

    pure subroutine cafetto_get(place, to, category, to_kind, from_kind) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      type(*), intent(inout), target :: to(..)
      integer(c_int64_t), value :: category, to_kind, from_kind
    end subroutine cafetto_get

    pure subroutine cafetto_put(place, from, category, to_kind, from_kind) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      type(*), intent(in), target :: from(..)
      integer(c_int64_t), value :: category, to_kind, from_kind
    end subroutine cafetto_put

    pure subroutine cafetto_copy(to, from, category, to_kind, from_kind) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: to, from
      integer(c_int64_t), value :: category, to_kind, from_kind
    end subroutine cafetto_copy

    ! `original` gets a second copy, for cafetto_put_changes.
    pure subroutine cafetto_get_packed(place, address, original) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_intptr_t), value :: address
      integer(c_int8_t), intent(inout), optional :: original(*)
    end subroutine cafetto_get_packed

    ! `count` is 1, to be spread, or the place's number of elements.
    pure subroutine cafetto_put_packed(place, address, count) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_intptr_t), value :: address
      integer(c_int64_t), value :: count
    end subroutine cafetto_put_packed

    ! cafetto_locate_element, and then a packed transfer. The get is not for VOLATILE data.
    pure subroutine cafetto_get_element(place, value, element, bytes) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: value
      !DIR$ IGNORE_TKR value
      type(*), intent(inout), target :: value
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: element
      !DIR$ IGNORE_TKR element
      type(*), intent(in), target :: element
      integer(c_int64_t), value :: bytes
    end subroutine cafetto_get_element

    pure subroutine cafetto_put_element(place, element, value, bytes) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: element
      !DIR$ IGNORE_TKR element
      type(*), intent(inout), target :: element
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: value
      !DIR$ IGNORE_TKR value
      type(*), intent(in), target :: value
      integer(c_int64_t), value :: bytes
    end subroutine cafetto_put_element

    ! Puts only what differs from `original`, so an argument that was only read causes no race.
    pure subroutine cafetto_put_changes(place, address, original) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_intptr_t), value :: address
      integer(c_int8_t), intent(in) :: original(*)
    end subroutine cafetto_put_changes

    ! NOTIFY= of the put that the place has just served. `variable` is this image's counterpart.
    pure subroutine cafetto_notify_place(place, variable) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_intptr_t), value :: variable
    end subroutine cafetto_notify_place

    ! ---- Windows, through which the fast version of a loop nest loads and stores. A window is the
    ! other image's memory, or a copy that is got before the nest.

    pure subroutine cafetto_begin_nest(nest, is_fast) bind(c)
      import
      implicit none (type, external)
      type(cafetto_nest), intent(inout) :: nest
      logical(c_bool), intent(inout) :: is_fast
    end subroutine cafetto_begin_nest

    ! Puts what has changed in copies, and frees them.
    pure subroutine cafetto_end_nest(nest) bind(c)
      import
      implicit none (type, external)
      type(cafetto_nest), intent(inout) :: nest
    end subroutine cafetto_end_nest

    ! Points `holder`, as cafetto_view would, to an array of cafetto_memory_elements elements.
    pure subroutine cafetto_view_memory(holder, element_bytes) bind(c)
      import
      implicit none (type, external)
      type(*), intent(inout), target :: holder
      integer(c_int64_t), value :: element_bytes
    end subroutine cafetto_view_memory

    ! Whether the image exists and has not failed, and so many accesses are worth a window.
    pure logical(c_bool) function cafetto_may_open(accesses, image, coarray, coarray_bytes) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), value :: accesses, image, coarray_bytes
      integer(c_intptr_t), value :: coarray
    end function cafetto_may_open

    ! `start` is the index of the place's first element in that array, or 0 if there is no window.
    ! The place's extents become those of a contiguous array that has its elements where they are.
    pure subroutine cafetto_open_window(nest, place, traits, accesses, start) bind(c)
      import
      implicit none (type, external)
      type(cafetto_nest), intent(inout) :: nest
      type(cafetto_place), intent(inout) :: place
      integer(c_int64_t), value :: traits, accesses
      integer(c_int64_t), intent(inout) :: start
    end subroutine cafetto_open_window

    ! A slot keeps the window on one image: its cosubscript, the accesses that missed it, the index
    ! for subscripts of 0, and each dimension's lower bound, upper bound and stride.
    pure subroutine cafetto_clear_slots(slots, words, count) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), intent(out) :: slots(*)
      integer(c_int64_t), value :: words, count
    end subroutine cafetto_clear_slots

    ! Says whether to try to open the slot's window now.
    pure subroutine cafetto_count_miss(slot, image, is_due) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), intent(inout) :: slot(*)
      integer(c_int64_t), value :: image
      logical(c_bool), intent(inout) :: is_due
    end subroutine cafetto_count_miss

    ! Whether `count` integers of `bytes` each, at equal distances from the address `first` to
    ! `last`, all have values from `low` to `high`.
    pure logical(c_bool) function cafetto_lie_within(first, last, count, bytes, low, high) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: first, last
      integer(c_int64_t), value :: count, bytes, low, high
    end function cafetto_lie_within

    ! ---- Prefetching, around statements that only get and compute. If `is_on`, name their gets in
    ! order while it `goes_on`, request them, run the statements, and end it.

    pure subroutine cafetto_begin_prefetch(prefetcher) bind(c)
      import
      implicit none (type, external)
      type(cafetto_prefetcher), intent(inout) :: prefetcher
    end subroutine cafetto_begin_prefetch

    pure subroutine cafetto_prefetch(prefetcher, place) bind(c)
      import
      implicit none (type, external)
      type(cafetto_prefetcher), intent(inout) :: prefetcher
      type(cafetto_place), intent(in) :: place
    end subroutine cafetto_prefetch

    pure subroutine cafetto_request_prefetched(prefetcher) bind(c)
      import
      implicit none (type, external)
      type(cafetto_prefetcher), intent(inout) :: prefetcher
    end subroutine cafetto_request_prefetched

    pure subroutine cafetto_end_prefetch(prefetcher) bind(c)
      import
      implicit none (type, external)
      type(cafetto_prefetcher), intent(inout) :: prefetcher
    end subroutine cafetto_end_prefetch

    ! Tells the profiler what was done with the loop that follows: "line:remark", for each of its
    ! statements with an image selector, with a bar after each.
    pure subroutine cafetto_remark(remarks, length) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), value :: length
      character(kind=c_char), intent(in) :: remarks(length)
    end subroutine cafetto_remark

    ! ---- What `caf --check` tells the checker. These do nothing in a job that is not checked.

    pure subroutine cafetto_note_element(element, bytes, writes) bind(c)
      import
      implicit none (type, external)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: element
      !DIR$ IGNORE_TKR element
      type(*), intent(in), target :: element
      integer(c_int64_t), value :: bytes, writes
    end subroutine cafetto_note_element

    ! The same for `extent` elements at equal distances.
    pure subroutine cafetto_note_row(first, last, extent, bytes, writes) bind(c)
      import
      implicit none (type, external)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: first, last
      !DIR$ IGNORE_TKR first, last
      type(*), intent(in), target :: first, last
      integer(c_int64_t), value :: extent, bytes, writes
    end subroutine cafetto_note_row

    ! For each section: whether it is written, an element's bytes, the rank, the first element's
    ! address, and for each dimension its extent and the address of its last element.
    pure subroutine cafetto_note_ranges(words, count) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), value :: count
      integer(c_int64_t), intent(in) :: words(count)
    end subroutine cafetto_note_ranges

    ! A coarray has pointer or allocatable components. Until then, only coarrays are watched.
    pure subroutine cafetto_note_components() bind(c)
      implicit none (type, external)
    end subroutine cafetto_note_components

    ! The allocation or association of a component changes. `position` is its place among the
    ! allocatable and pointer ones of the type that declares it, and `height` how deep that nests.
    pure subroutine cafetto_note_association(structure, position, height) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: structure
      integer(c_int64_t), value :: position, height
    end subroutine cafetto_note_association

    ! The view that comes next reads the same on another image.
    pure subroutine cafetto_note_view(place, structure, position, height) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(in) :: place
      integer(c_intptr_t), value :: structure
      integer(c_int64_t), value :: position, height
    end subroutine cafetto_note_view

    ! For a nest whose fast version notes what it does through its windows.
    pure subroutine cafetto_begin_checked_nest(nest, is_fast) bind(c)
      import
      implicit none (type, external)
      type(cafetto_nest), intent(inout) :: nest
      logical(c_bool), intent(inout) :: is_fast
    end subroutine cafetto_begin_checked_nest

    ! ---- Types with allocatable components. The compiler's own code copies and frees them.

    ! Keeps a copy of the descriptor of `mold`, whose first word the runtime replaces to call
    ! `clone` and `destroy` on any value of that type.
    ! clone(original, address) allocates a CLASS(*) pointer with that source, and gives its address.
    ! destroy(value) has no statements: INTENT(OUT) finalizes the value and frees its components.
    ! Unless `held_bytes` is 0, `mold` is a structure whose only component is an allocatable scalar
    ! of that size, and it is the component's type that is described.
    pure subroutine cafetto_describe_type(description, mold, descriptor_bytes, clone, destroy, &
        tables, held_bytes)
      import
      implicit none (type, external)
      type(cafetto_type), intent(inout) :: description
      class(*), intent(in), target :: mold
      integer(c_int64_t), value :: descriptor_bytes
      type(c_funptr), value :: clone, destroy
      integer(c_int64_t), value :: tables, held_bytes
    end subroutine cafetto_describe_type

    ! The same procedure, to be called through an interface in which `mold` is an assumed-shape
    ! array. `destroy` then takes such an array, and the description serves cafetto_set_type alone.
    type(c_funptr) function cafetto_type_describer() bind(c)
      import
      implicit none (type, external)
    end function cafetto_type_describer

    ! A deep get into packed elements that own nothing yet. The components come from malloc.
    pure subroutine cafetto_get_objects(place, description, address) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      type(cafetto_type), intent(in) :: description
      integer(c_intptr_t), value :: address
    end subroutine cafetto_get_objects

    ! A get for values that must not be finalized, in two steps. The first says how much storage the
    ! packed elements and, with `description`, their components need; the second fills it.
    pure subroutine cafetto_fetch(place, bytes, description) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_int64_t), intent(inout) :: bytes
      type(cafetto_type), intent(in), optional :: description
    end subroutine cafetto_fetch

    pure subroutine cafetto_deliver(place, storage) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_int8_t), intent(inout), target :: storage(*)
    end subroutine cafetto_deliver

    ! ---- Allocation. The compiler allocates a coarray like any variable, and the runtime moves it
    ! to the coarrays' heap. The compiler's call of free deallocates it.

    ! Comes just before the ALLOCATE statement, whose memory is short-lived.
    subroutine cafetto_begin_allocate() bind(c)
      import
      implicit none (type, external)
    end subroutine cafetto_begin_allocate

    ! Collective. `local_stat` is that of the ALLOCATE statement, or cafetto_stat_allocated if the
    ! variable was allocated before it. Frees the memory that the descriptor points to, after
    ! copying it if it `has_value`, and points the descriptor to the coarray. On an error the
    ! descriptor is unchanged. END TEAM destroys the value if there is a description, and clears the
    ! descriptor's first word. An array's `bounds`, the lower and then the upper, give its
    ! rank, and are compared by the checker.
    subroutine cafetto_allocate(descriptor, local_stat, bytes, has_value, cobounds, corank, &
        stat, errmsg, bounds) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: descriptor
      integer(c_int64_t), value :: local_stat, bytes, corank
      logical(c_bool), value :: has_value
      integer(c_int64_t), intent(in) :: cobounds(*)
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
      integer(c_int64_t), intent(in), optional, contiguous :: bounds(:)
    end subroutine cafetto_allocate

    ! Tells END TEAM how to destroy the value of the coarray at that address.
    subroutine cafetto_set_type(coarray, description) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: coarray
      type(cafetto_type), intent(in) :: description
    end subroutine cafetto_set_type

    ! MOVE_ALLOC has given a coarray, or none, to this descriptor.
    subroutine cafetto_moved(descriptor) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: descriptor
    end subroutine cafetto_moved

    ! The coarray's descriptor is unknown from now on, so END TEAM cannot deallocate it. `owner` is
    ! the address of the structure that it is a component of, or 0.
    subroutine cafetto_lose_descriptor(coarray, owner) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: coarray, owner
    end subroutine cafetto_lose_descriptor

    ! Whether the coarray was allocated in the current team. False for address 0.
    logical(c_bool) function cafetto_belongs_to_team(coarray) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: coarray
    end function cafetto_belongs_to_team

    ! These enclose an intrinsic assignment to an own place, and may nest. In between, each coarray
    ! whose descriptor lies there is an ordinary allocatable. An array's descriptor has `head_bytes`
    ! before its dimensions.
    subroutine cafetto_begin_assignment(place, head_bytes) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(in) :: place
      integer(c_int64_t), value :: head_bytes
    end subroutine cafetto_begin_assignment

    subroutine cafetto_end_assignment() bind(c)
      import
      implicit none (type, external)
    end subroutine cafetto_end_assignment

    ! The compiler is about to deallocate the coarray at that address.
    subroutine cafetto_mark_for_release(coarray) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: coarray
    end subroutine cafetto_mark_for_release

    ! The same for all coarrays whose descriptors lie in those bytes.
    subroutine cafetto_mark_components_for_release(address, bytes) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: address
      integer(c_int64_t), value :: bytes
    end subroutine cafetto_mark_components_for_release

    ! Synchronizes if any coarray is marked, so that its components may go too. Freeing one that is
    ! not marked synchronizes by itself. A stopped image cancels the marks.
    subroutine cafetto_sync_for_release(stat, errmsg) bind(c)
      import
      implicit none (type, external)
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_sync_for_release

    ! ---- Image control. A variable is given by its address, and is this image's if there is no
    ! place.

    subroutine cafetto_sync_all(stat, errmsg) bind(c)
      import
      implicit none (type, external)
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_sync_all

    ! A count of -1 stands for *.
    subroutine cafetto_sync_images(images, count, stat, errmsg) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), intent(in) :: images(*)
      integer(c_int64_t), value :: count
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_sync_images

    subroutine cafetto_sync_memory(stat, errmsg) bind(c)
      import
      implicit none (type, external)
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_sync_memory

    subroutine cafetto_sync_team(team, stat, errmsg) bind(c)
      import
      implicit none (type, external)
      type(*), intent(in) :: team
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_sync_team

    subroutine cafetto_form_team(number, team, new_index, stat, errmsg) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), value :: number
      type(*), intent(inout) :: team
      integer(c_int64_t), intent(in), optional :: new_index
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_form_team

    subroutine cafetto_change_team(team, stat, errmsg) bind(c)
      import
      implicit none (type, external)
      type(*), intent(in) :: team
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_change_team

    subroutine cafetto_end_team(stat, errmsg) bind(c)
      import
      implicit none (type, external)
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_end_team

    subroutine cafetto_event_post(variable, place, stat, errmsg) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: variable
      type(cafetto_place), intent(in), optional :: place
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_event_post

    subroutine cafetto_event_wait(variable, until_count, stat, errmsg) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: variable
      integer(c_int64_t), value :: until_count
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_event_wait

    subroutine cafetto_event_query(variable, count, stat) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: variable
      integer(c_int64_t), intent(inout) :: count
      integer(c_int), intent(out), optional :: stat
    end subroutine cafetto_event_query

    ! NOTIFY WAIT.
    subroutine cafetto_await_notifications(variable, until_count, stat, errmsg) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: variable
      integer(c_int64_t), value :: until_count
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_await_notifications

    subroutine cafetto_lock(variable, place, acquired, stat, errmsg) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: variable
      type(cafetto_place), intent(in), optional :: place
      logical(c_bool), intent(out), optional :: acquired
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_lock

    subroutine cafetto_unlock(variable, place, stat, errmsg) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: variable
      type(cafetto_place), intent(in), optional :: place
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_unlock

    ! `variable` is a saved cafetto_lock_type that belongs to the construct.
    subroutine cafetto_critical(variable, stat, errmsg) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: variable
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_critical

    subroutine cafetto_end_critical(variable) bind(c)
      import
      implicit none (type, external)
      integer(c_intptr_t), value :: variable
    end subroutine cafetto_end_critical

    ! `old` gets what the variable held before. Logical values are 0 and 1.
    subroutine cafetto_atomic(operation, variable, bytes, value, compare, place, old, stat) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), value :: operation, bytes, value, compare
      integer(c_intptr_t), value :: variable
      type(cafetto_place), intent(in), optional :: place
      integer(c_int64_t), intent(out), optional :: old
      integer(c_int), intent(out), optional :: stat
    end subroutine cafetto_atomic

    ! cafetto_select and cafetto_atomic in one call, without STAT.
    subroutine cafetto_select_atomic(operation, variable, bytes, value, compare, image, coarray, &
        coarray_bytes, old) bind(c)
      import
      implicit none (type, external)
      integer(c_int64_t), value :: operation, bytes, value, compare, image, coarray_bytes
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: variable
      !DIR$ IGNORE_TKR variable
      type(*), intent(in), target :: variable
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: coarray
      !DIR$ IGNORE_TKR coarray
      type(*), intent(in), target :: coarray
      integer(c_int64_t), intent(out), optional :: old
    end subroutine cafetto_select_atomic

    subroutine cafetto_fail_image() bind(c)
      import
      implicit none (type, external)
    end subroutine cafetto_fail_image

    ! Returns when all images have ended, so the main program's variables last until then.
    subroutine cafetto_end_program() bind(c)
      import
      implicit none (type, external)
    end subroutine cafetto_end_program

    ! The seed that RANDOM_INIT gives to RANDOM_SEED.
    subroutine cafetto_random_seed(seed, bytes, repeatable, image_distinct) bind(c)
      import
      implicit none (type, external)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: seed
      !DIR$ IGNORE_TKR seed
      type(*), intent(inout), target :: seed
      integer(c_int64_t), value :: bytes
      logical(c_bool), value :: repeatable, image_distinct
    end subroutine cafetto_random_seed

    ! ---- Collectives

    ! CO_SUM, CO_MIN or CO_MAX.
    subroutine cafetto_reduce(a, operation, category, kind, result_image, stat, errmsg) bind(c)
      import
      implicit none (type, external)
      type(*), intent(inout) :: a(..)
      integer(c_int64_t), value :: operation, category, kind
      integer(c_int64_t), intent(in), optional :: result_image
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_reduce

    subroutine cafetto_broadcast(a, source_image, stat, errmsg) bind(c)
      import
      implicit none (type, external)
      type(*), intent(inout) :: a(..)
      integer(c_int64_t), value :: source_image
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_broadcast

    ! Of an own place. With `description`, the receivers' values are destroyed and copied deeply.
    subroutine cafetto_broadcast_place(place, source_image, description, stat, errmsg) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_int64_t), value :: source_image
      type(cafetto_type), intent(in), optional :: description
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_broadcast_place

    ! CO_REDUCE of an own place. The program applies the operation, since only it knows the type:
    ! while cafetto_reduce_step gives a count above 0, it sets left(i) to operation(left(i),
    ! right(i)) for that many packed elements. The step that gives 0 has stored the result, and sets
    ! `stat`.
    subroutine cafetto_begin_reduce(place, result_image, description) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_int64_t), intent(in), optional :: result_image
      type(cafetto_type), intent(in), optional :: description
    end subroutine cafetto_begin_reduce

    subroutine cafetto_reduce_step(place, count, left, right, stat, errmsg) bind(c)
      import
      implicit none (type, external)
      type(cafetto_place), intent(inout) :: place
      integer(c_int64_t), intent(inout) :: count
      type(c_ptr), intent(inout) :: left, right
      integer(c_int), intent(out), optional :: stat
      character(c_char), intent(inout), optional :: errmsg(cafetto_errmsg_length)
    end subroutine cafetto_reduce_step
  end interface
end module cafetto_api

! For translated programs that have taken the name of an intrinsic procedure for something else.
module cafetto_intrinsics
  implicit none (type, external)
  public
  intrinsic :: allocated, any, associated, iand, int, kind, lbound, len, logical, max, merge, &
    min, move_alloc, null, present, random_seed, shape, size, storage_size, transfer, trim, ubound
end module cafetto_intrinsics
