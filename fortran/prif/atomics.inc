! The atomic subroutines.

pure integer(PRIF_ATOMIC_INT_KIND) function word(truth)
  logical(PRIF_ATOMIC_LOGICAL_KIND), intent(in) :: truth
  word = merge(1, 0, truth)
end function word

subroutine apply(operation, image, atom, value, compare, old, stat)
  integer(c_int64_t), intent(in) :: operation
  integer(c_int), intent(in) :: image
  integer(c_intptr_t), intent(in) :: atom
  integer(PRIF_ATOMIC_INT_KIND), intent(in), optional :: value, compare
  integer(PRIF_ATOMIC_INT_KIND), intent(out), optional :: old
  integer(c_int), intent(out), optional :: stat
  type(cafetto_place) :: place
  call cafetto_select_addresses(place, int(image, c_int64_t))
  call cafetto_atomic(operation, atom, 8_c_int64_t, given_or_0(value), given_or_0(compare), place, &
                      old, stat)
  call convert(stat)
end subroutine apply

subroutine prif_atomic_add(image_num, coarray_handle, offset, value, stat)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_add, image_num, address_in(coarray_handle, image_num, offset), value, &
      stat=stat)
end subroutine prif_atomic_add

subroutine prif_atomic_add_indirect(image_num, atom_remote_ptr, value, stat)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: atom_remote_ptr
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_add, image_num, atom_remote_ptr, value, stat=stat)
end subroutine prif_atomic_add_indirect

subroutine prif_atomic_fetch_add(image_num, coarray_handle, offset, value, old, stat)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(PRIF_ATOMIC_INT_KIND), intent(out) :: old
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_add, image_num, address_in(coarray_handle, image_num, offset), value, &
      old=old, stat=stat)
end subroutine prif_atomic_fetch_add

subroutine prif_atomic_fetch_add_indirect(image_num, atom_remote_ptr, value, old, stat)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: atom_remote_ptr
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(PRIF_ATOMIC_INT_KIND), intent(out) :: old
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_add, image_num, atom_remote_ptr, value, old=old, stat=stat)
end subroutine prif_atomic_fetch_add_indirect

subroutine prif_atomic_and(image_num, coarray_handle, offset, value, stat)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_and, image_num, address_in(coarray_handle, image_num, offset), value, &
      stat=stat)
end subroutine prif_atomic_and

subroutine prif_atomic_and_indirect(image_num, atom_remote_ptr, value, stat)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: atom_remote_ptr
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_and, image_num, atom_remote_ptr, value, stat=stat)
end subroutine prif_atomic_and_indirect

subroutine prif_atomic_fetch_and(image_num, coarray_handle, offset, value, old, stat)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(PRIF_ATOMIC_INT_KIND), intent(out) :: old
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_and, image_num, address_in(coarray_handle, image_num, offset), value, &
      old=old, stat=stat)
end subroutine prif_atomic_fetch_and

subroutine prif_atomic_fetch_and_indirect(image_num, atom_remote_ptr, value, old, stat)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: atom_remote_ptr
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(PRIF_ATOMIC_INT_KIND), intent(out) :: old
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_and, image_num, atom_remote_ptr, value, old=old, stat=stat)
end subroutine prif_atomic_fetch_and_indirect

subroutine prif_atomic_or(image_num, coarray_handle, offset, value, stat)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_or, image_num, address_in(coarray_handle, image_num, offset), value, &
      stat=stat)
end subroutine prif_atomic_or

subroutine prif_atomic_or_indirect(image_num, atom_remote_ptr, value, stat)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: atom_remote_ptr
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_or, image_num, atom_remote_ptr, value, stat=stat)
end subroutine prif_atomic_or_indirect

subroutine prif_atomic_fetch_or(image_num, coarray_handle, offset, value, old, stat)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(PRIF_ATOMIC_INT_KIND), intent(out) :: old
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_or, image_num, address_in(coarray_handle, image_num, offset), value, &
      old=old, stat=stat)
end subroutine prif_atomic_fetch_or

subroutine prif_atomic_fetch_or_indirect(image_num, atom_remote_ptr, value, old, stat)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: atom_remote_ptr
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(PRIF_ATOMIC_INT_KIND), intent(out) :: old
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_or, image_num, atom_remote_ptr, value, old=old, stat=stat)
end subroutine prif_atomic_fetch_or_indirect

subroutine prif_atomic_xor(image_num, coarray_handle, offset, value, stat)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_xor, image_num, address_in(coarray_handle, image_num, offset), value, &
      stat=stat)
end subroutine prif_atomic_xor

subroutine prif_atomic_xor_indirect(image_num, atom_remote_ptr, value, stat)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: atom_remote_ptr
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_xor, image_num, atom_remote_ptr, value, stat=stat)
end subroutine prif_atomic_xor_indirect

subroutine prif_atomic_fetch_xor(image_num, coarray_handle, offset, value, old, stat)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(PRIF_ATOMIC_INT_KIND), intent(out) :: old
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_xor, image_num, address_in(coarray_handle, image_num, offset), value, &
      old=old, stat=stat)
end subroutine prif_atomic_fetch_xor

subroutine prif_atomic_fetch_xor_indirect(image_num, atom_remote_ptr, value, old, stat)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: atom_remote_ptr
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(PRIF_ATOMIC_INT_KIND), intent(out) :: old
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_xor, image_num, atom_remote_ptr, value, old=old, stat=stat)
end subroutine prif_atomic_fetch_xor_indirect

subroutine prif_atomic_define_int(image_num, coarray_handle, offset, value, stat)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_exchange, image_num, address_in(coarray_handle, image_num, offset), value, &
      stat=stat)
end subroutine prif_atomic_define_int

subroutine prif_atomic_define_int_indirect(image_num, atom_remote_ptr, value, stat)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: atom_remote_ptr
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: value
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_exchange, image_num, atom_remote_ptr, value, stat=stat)
end subroutine prif_atomic_define_int_indirect

subroutine prif_atomic_define_logical(image_num, coarray_handle, offset, value, stat)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  logical(PRIF_ATOMIC_LOGICAL_KIND), intent(in) :: value
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_exchange, image_num, address_in(coarray_handle, image_num, offset), &
      word(value), stat=stat)
end subroutine prif_atomic_define_logical

subroutine prif_atomic_define_logical_indirect(image_num, atom_remote_ptr, value, stat)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: atom_remote_ptr
  logical(PRIF_ATOMIC_LOGICAL_KIND), intent(in) :: value
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_exchange, image_num, atom_remote_ptr, word(value), stat=stat)
end subroutine prif_atomic_define_logical_indirect

subroutine prif_atomic_ref_int(image_num, coarray_handle, offset, value, stat)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  integer(PRIF_ATOMIC_INT_KIND), intent(out) :: value
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_load, image_num, address_in(coarray_handle, image_num, offset), old=value, &
      stat=stat)
end subroutine prif_atomic_ref_int

subroutine prif_atomic_ref_int_indirect(image_num, atom_remote_ptr, value, stat)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: atom_remote_ptr
  integer(PRIF_ATOMIC_INT_KIND), intent(out) :: value
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_load, image_num, atom_remote_ptr, old=value, stat=stat)
end subroutine prif_atomic_ref_int_indirect

subroutine prif_atomic_ref_logical(image_num, coarray_handle, offset, value, stat)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  logical(PRIF_ATOMIC_LOGICAL_KIND), intent(out) :: value
  integer(c_int), intent(out), optional :: stat
  integer(PRIF_ATOMIC_INT_KIND) :: found
  call apply(cafetto_load, image_num, address_in(coarray_handle, image_num, offset), old=found, &
      stat=stat)
  value = found /= 0
end subroutine prif_atomic_ref_logical

subroutine prif_atomic_ref_logical_indirect(image_num, atom_remote_ptr, value, stat)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: atom_remote_ptr
  logical(PRIF_ATOMIC_LOGICAL_KIND), intent(out) :: value
  integer(c_int), intent(out), optional :: stat
  integer(PRIF_ATOMIC_INT_KIND) :: found
  call apply(cafetto_load, image_num, atom_remote_ptr, old=found, stat=stat)
  value = found /= 0
end subroutine prif_atomic_ref_logical_indirect

subroutine prif_atomic_cas_int(image_num, coarray_handle, offset, old, compare, new, stat)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  integer(PRIF_ATOMIC_INT_KIND), intent(out) :: old
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: compare, new
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_compare_exchange, image_num, address_in(coarray_handle, image_num, offset), &
      new, compare, old, stat)
end subroutine prif_atomic_cas_int

subroutine prif_atomic_cas_int_indirect(image_num, atom_remote_ptr, old, compare, new, stat)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: atom_remote_ptr
  integer(PRIF_ATOMIC_INT_KIND), intent(out) :: old
  integer(PRIF_ATOMIC_INT_KIND), intent(in) :: compare, new
  integer(c_int), intent(out), optional :: stat
  call apply(cafetto_compare_exchange, image_num, atom_remote_ptr, new, compare, old, stat)
end subroutine prif_atomic_cas_int_indirect

subroutine prif_atomic_cas_logical(image_num, coarray_handle, offset, old, compare, new, stat)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  logical(PRIF_ATOMIC_LOGICAL_KIND), intent(out) :: old
  logical(PRIF_ATOMIC_LOGICAL_KIND), intent(in) :: compare, new
  integer(c_int), intent(out), optional :: stat
  integer(PRIF_ATOMIC_INT_KIND) :: found
  call apply(cafetto_compare_exchange, image_num, address_in(coarray_handle, image_num, offset), &
      word(new), word(compare), found, stat)
  old = found /= 0
end subroutine prif_atomic_cas_logical

subroutine prif_atomic_cas_logical_indirect(image_num, atom_remote_ptr, old, compare, new, stat)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: atom_remote_ptr
  logical(PRIF_ATOMIC_LOGICAL_KIND), intent(out) :: old
  logical(PRIF_ATOMIC_LOGICAL_KIND), intent(in) :: compare, new
  integer(c_int), intent(out), optional :: stat
  integer(PRIF_ATOMIC_INT_KIND) :: found
  call apply(cafetto_compare_exchange, image_num, atom_remote_ptr, word(new), word(compare), &
      found, stat)
  old = found /= 0
end subroutine prif_atomic_cas_logical_indirect
