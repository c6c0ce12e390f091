! allow(use-all)
module callbacks
  use support
  implicit none (type, external)
  private
  public :: count_final, append

  integer, public, target :: finals = 0

contains

  subroutine count_final(handle) bind(c)
    type(prif_coarray_handle), value, intent(in) :: handle
    integer, pointer :: counter
    type(c_ptr) :: context
    call prif_get_context_data(handle, context)
    call c_f_pointer(context, counter)
    counter = counter + 1
  end subroutine count_final

  ! Joins two numbers as strings of digits, so their order shows.
  subroutine append(arg1, arg2_and_out, count, cdata) bind(c)
    type(c_ptr), intent(in), value :: arg1, arg2_and_out, cdata
    integer(c_size_t), intent(in), value :: count
    integer, pointer :: first(:), second(:), base
    call c_f_pointer(arg1, first, [count])
    call c_f_pointer(arg2_and_out, second, [count])
    call c_f_pointer(cdata, base)
    second = first*base**(1 + int(log10(real(second)))) + second
  end subroutine append

end module callbacks

! Collectives, teams, cobounds and aliases.
! allow(use-all)
program teams
  use support
  use callbacks, only: append, count_final, finals
  implicit none (type, external)

  call begin()
  call try_collectives()
  call try_cobounds()
  call try_teams()
  call pass()

contains

  subroutine try_collectives()
    procedure(prif_operation_wrapper_interface), pointer :: operation
    integer, target :: numbers(4), base, i
    real(c_double) :: low, high
    complex :: z
    character(2) :: first, last

    numbers = me
    low = me
    high = me
    z = cmplx(1, me)
    first = "a" // achar(48 + me)
    last = first
    call prif_co_sum(numbers(1:4:2))
    call prif_co_sum(z, 1)
    call prif_co_min(low)
    call prif_co_max(high)
    call prif_co_min_character(first)
    call prif_co_max_character(last)
    call check(all(numbers == [1, 0, 1, 0]*images*(images + 1)/2 + [0, me, 0, me]), "a sum")
    call check(me /= 1 .or. nint(z%re) == images, "a sum for one image")
    call check(nint(low) == 1 .and. nint(high) == images, "the extremes")
    call check(first == "a1" .and. last == "a" // achar(48 + images), "those of strings")
    numbers = me
    call prif_co_broadcast(numbers(1), images)
    call prif_co_broadcast_cptr(c_loc(numbers(2)), 4_c_size_t, 1)
    call check(all(numbers == [images, 1, me, me]), "broadcasts")
    numbers = me
    base = 10
    operation => append
    call prif_co_reduce(numbers(1:2), operation, c_loc(base))
    call prif_co_reduce_cptr(c_loc(numbers(3)), 4_c_size_t, 2_c_size_t, operation, c_loc(base))
    call check(all(numbers == sum([(i*10**(images - i), i=1, images)])), "reductions in order")
  end subroutine try_collectives

  subroutine try_cobounds()
    type(coarray) :: a
    type(prif_coarray_handle) :: alias
    integer(c_int64_t) :: bounds(2), bound
    integer(c_int64_t), target :: value
    integer(c_int64_t), pointer :: first
    integer(c_size_t) :: sizes(2), bytes
    type(c_ptr) :: memory
    integer(c_int) :: image

    a = new_coarray(3)
    a%words = 10*me + [1, 2, 3]
    call prif_sync_all()
    call prif_alias_create(a%handle, [0_c_int64_t, -1_c_int64_t], [1_c_int64_t], word, alias)
    call prif_get(right, alias, word, c_loc(value), word)
    call prif_local_data_pointer(alias, memory)
    call c_f_pointer(memory, first)
    call check(value == 10*right + 3 .and. first == a%words(2), "an alias")
    call prif_size_bytes(a%handle, bytes)
    call prif_coshape(alias, sizes)
    call check(bytes == 24 .and. all(sizes == [2, (images + 1)/2]), "its sizes")
    call prif_lcobound_no_dim(alias, bounds)
    call prif_lcobound_with_dim(alias, 2, bound)
    call check(all(bounds == [0, -1]) .and. bound == -1, "lower cobounds")
    call prif_ucobound_no_dim(alias, bounds)
    call prif_ucobound_with_dim(alias, 1, bound)
    call check(all(bounds == [1, (images + 1)/2 - 2]) .and. bound == 1, "upper cobounds")
    call prif_this_image_with_coarray(alias, cosubscripts=bounds)
    call prif_this_image_with_dim(alias, 2, cosubscript=bound)
    call check(all(bounds == [mod(me - 1, 2), (me - 1)/2 - 1]) .and. bound == bounds(2), "own")
    call prif_image_index(alias, bounds, image)
    call check(image == me, "an image's index")
    call prif_image_index(alias, [0_c_int64_t, 99_c_int64_t], image)
    call check(image == 0, "that of no image")
    call prif_alias_destroy(alias)
    call prif_deallocate_coarray(a%handle)
  end subroutine try_cobounds

  subroutine try_teams()
    integer(c_int64_t), parameter :: one(1) = 1
    procedure(prif_coarray_cleanup_interface), pointer :: final_procedure
    type(prif_team_type) :: half, parent
    type(prif_coarray_handle) :: handle
    type(c_ptr) :: memory
    integer(c_int64_t) :: number, found
    integer(c_int) :: members, count, image, stat

    number = 2 - mod(me, 2)
    members = (images + mod(me, 2))/2
    call prif_form_team(number, half, members - (me - 1)/2)
    call prif_sync_team(half)
    call prif_num_images_with_team(half, count)
    call check(count == members, "a team's size")
    call prif_change_team(half)
    call prif_get_team(PRIF_PARENT_TEAM, parent)
    call prif_team_number(team_number=found)
    call prif_num_images_with_team_number(1_c_int64_t, count)
    call check(found == number .and. count == (images + 1)/2, "team numbers")
    final_procedure => count_final
    call prif_allocate_coarray(one, one, word, final_procedure, handle, memory)
    call prif_set_context_data(handle, c_loc(finals))
    call prif_initial_team_index(handle, one, image)
    call check(image == number + 2*(members - 1), "the first image of the team")
    call prif_initial_team_index_with_team(handle, one, parent, image, stat)
    call check(image == 1 .and. stat == 0, "that of its parent")
    call prif_initial_team_index_with_team_number(handle, one, 1_c_int64_t, image)
    call check(image == images - 1 + mod(images, 2), "that of a sibling")
    call prif_image_index_with_team(handle, one*images, parent, image)
    call prif_image_index_with_team_number(handle, one*(images + 1), number, count)
    call check(image == images .and. count == 0, "indices in other teams")
    call prif_allocate_coarray(one, one, 2_c_size_t**60, no_final, handle, memory, stat)
    call check(stat == PRIF_STAT_OUT_OF_MEMORY, "too large a coarray")
    call prif_end_team()
    call check(finals == 1, "END TEAM deallocates")
  end subroutine try_teams

end program teams
