! The collective subroutines.

!> From the descriptor's type code, which each compiler has its own of.
subroutine reduce(a, operation, result_image, stat, message)
  type(*), intent(inout) :: a(..)
  integer(c_int64_t), intent(in) :: operation
  integer(c_int), intent(in), optional :: result_image
  integer(c_int), intent(out), optional :: stat
  character(cafetto_errmsg_length), intent(inout) :: message
  logical, parameter :: has_two_long_reals = selected_real_kind(18) /= selected_real_kind(30)
  integer(c_int64_t), target :: image
  integer(c_int64_t), pointer :: wanted
  integer(c_int64_t) :: category, kind
  integer(c_int8_t) :: codes(3)

  kind = cafetto_element_type(a, codes)
  category = -1
  if (is_flang) then
    if (codes(1) >= 1 .and. codes(1) <= 11) category = cafetto_integer
    if (codes(1) >= 27 .and. codes(1) <= 31) category = cafetto_real
    if (codes(1) >= 34 .and. codes(1) <= 38) category = cafetto_complex
  else
    if (codes(2) == 1) category = cafetto_integer
    if (codes(2) == 3) category = cafetto_real
    if (codes(2) == 4) category = cafetto_complex
  end if
  call require(category >= 0, "a collective needs an integer, real or complex argument")
  if (category == cafetto_complex) kind = kind / 2
  if (is_flang .and. any(codes(1) == [29, 30, 36, 37])) kind = 10
  call require(is_flang .or. category == cafetto_integer .or. kind < 16 .or. &
               .not. has_two_long_reals, "gfortran does not tell real kind 10 from 16 in TYPE(*)")
  call widen(result_image, image, wanted)
  call cafetto_reduce(a, operation, category, kind, wanted, stat, message)
end subroutine reduce

subroutine prif_co_sum(a, result_image, stat, errmsg, errmsg_alloc)
  type(*), intent(inout), target :: a(..)
  integer(c_int), intent(in), optional :: result_image
  include "status.inc"
  call reduce(a, cafetto_sum, result_image, stat, message)
  include "report.inc"
end subroutine prif_co_sum

subroutine prif_co_min(a, result_image, stat, errmsg, errmsg_alloc)
  type(*), intent(inout), target :: a(..)
  integer(c_int), intent(in), optional :: result_image
  include "status.inc"
  call reduce(a, cafetto_min, result_image, stat, message)
  include "report.inc"
end subroutine prif_co_min

subroutine prif_co_max(a, result_image, stat, errmsg, errmsg_alloc)
  type(*), intent(inout), target :: a(..)
  integer(c_int), intent(in), optional :: result_image
  include "status.inc"
  call reduce(a, cafetto_max, result_image, stat, message)
  include "report.inc"
end subroutine prif_co_max

subroutine prif_co_min_character(a, result_image, stat, errmsg, errmsg_alloc)
  character(len=*, kind=c_char), intent(inout), target :: a(..)
  integer(c_int), intent(in), optional :: result_image
  include "status.inc"
  integer(c_int64_t), target :: image
  integer(c_int64_t), pointer :: wanted
  call widen(result_image, image, wanted)
  call cafetto_reduce(a, cafetto_min, cafetto_character, 1_c_int64_t, wanted, stat, message)
  include "report.inc"
end subroutine prif_co_min_character

subroutine prif_co_max_character(a, result_image, stat, errmsg, errmsg_alloc)
  character(len=*, kind=c_char), intent(inout), target :: a(..)
  integer(c_int), intent(in), optional :: result_image
  include "status.inc"
  integer(c_int64_t), target :: image
  integer(c_int64_t), pointer :: wanted
  call widen(result_image, image, wanted)
  call cafetto_reduce(a, cafetto_max, cafetto_character, 1_c_int64_t, wanted, stat, message)
  include "report.inc"
end subroutine prif_co_max_character

! gfortran 12's C_FUNLOC of a dummy pointer gives the pointer's own address.
type(c_funptr) function address_of(operation)
  procedure(prif_operation_wrapper_interface), pointer, intent(in) :: operation
  procedure(prif_operation_wrapper_interface), pointer :: copy
  copy => operation
  address_of = c_funloc(copy)
end function address_of

subroutine prif_co_reduce(a, operation_wrapper, cdata, result_image, stat, errmsg, errmsg_alloc)
  type(*), intent(inout), target :: a(..)
  procedure(prif_operation_wrapper_interface), pointer, intent(in) :: operation_wrapper
  type(c_ptr), intent(in), value :: cdata
  integer(c_int), intent(in), optional :: result_image
  include "status.inc"
  integer(c_int64_t), target :: image
  integer(c_int64_t), pointer :: wanted
  call widen(result_image, image, wanted)
  call cafetto_reduce_array_by(a, address_of(operation_wrapper), cdata, wanted, stat, message)
  include "report.inc"
end subroutine prif_co_reduce

subroutine prif_co_reduce_cptr(a_ptr, element_size, element_count, operation_wrapper, cdata, &
    result_image, stat, errmsg, errmsg_alloc)
  type(c_ptr), intent(in) :: a_ptr
  integer(c_size_t), intent(in) :: element_size, element_count
  procedure(prif_operation_wrapper_interface), pointer, intent(in) :: operation_wrapper
  type(c_ptr), intent(in), value :: cdata
  integer(c_int), intent(in), optional :: result_image
  include "status.inc"
  integer(c_int64_t), target :: image
  integer(c_int64_t), pointer :: wanted
  call widen(result_image, image, wanted)
  call cafetto_reduce_block_by(a_ptr, element_size, element_count, address_of(operation_wrapper), &
      cdata, wanted, stat, message)
  include "report.inc"
end subroutine prif_co_reduce_cptr

subroutine prif_co_broadcast(a, source_image, stat, errmsg, errmsg_alloc)
  type(*), intent(inout), target :: a(..)
  integer(c_int), intent(in) :: source_image
  include "status.inc"
  call cafetto_broadcast(a, int(source_image, c_int64_t), stat, message)
  include "report.inc"
end subroutine prif_co_broadcast

subroutine prif_co_broadcast_cptr(a_ptr, size_in_bytes, source_image, stat, errmsg, &
    errmsg_alloc)
  type(c_ptr), intent(in) :: a_ptr
  integer(c_size_t), intent(in) :: size_in_bytes
  integer(c_int), intent(in) :: source_image
  include "status.inc"
  integer(c_int8_t), target :: nothing(0)
  integer(c_int8_t), pointer :: bytes(:)
  bytes => nothing
  if (size_in_bytes > 0) call c_f_pointer(a_ptr, bytes, [size_in_bytes])
  call cafetto_broadcast(bytes, int(source_image, c_int64_t), stat, message)
  include "report.inc"
end subroutine prif_co_broadcast_cptr
