! allow(use-all)
program transfers
  use support
  implicit none (type, external)
  integer(c_ptrdiff_t), parameter :: packed(1) = 8, apart(1) = 16
  integer(c_size_t), parameter :: two(1) = 2
  integer(c_int64_t), target :: own(4), got(4)
  integer(c_int64_t), allocatable, target :: large(:)
  integer(c_int64_t), pointer :: private_words(:)
  type(coarray) :: a, n, big
  type(c_ptr) :: from, to, block
  integer(c_int) :: stat
  integer :: i

  call begin()
  a = new_coarray(48)
  n = new_coarray(2)
  own = 10*me + [1, 2, 3, 4]
  from = c_loc(own)
  to = c_loc(got)

  call prif_put(right, a%handle, start, from, 2*word, stat)
  call check(stat == 0, "STAT= of a put")
  call prif_put_indirect(right, a%on_right + 16, from, 2*word)
  call prif_put_strided(right, a%handle, 12*word, apart, from, packed, word, two)
  call prif_put_strided_indirect(right, a%on_right + 128, apart, from, packed, word, two)
  call prif_sync_all()

  call prif_put_with_notify(right, a%handle, 4*word, from, 2*word, n%handle, start)
  call prif_put_with_notify_indirect(right, a%handle, 6*word, from, 2*word, n%on_right)
  call prif_put_indirect_with_notify(right, a%on_right + 64, from, 2*word, n%handle, start)
  call prif_put_indirect_with_notify_indirect(right, a%on_right + 80, from, 2*word, n%on_right)
  call prif_put_strided_with_notify(right, a%handle, 20*word, apart, from, packed, word, two, &
                                    n%handle, start)
  call prif_put_strided_with_notify_indirect(right, a%handle, 24*word, apart, from, packed, word, &
                                             two, n%on_right)
  call prif_put_strided_indirect_with_notify(right, a%on_right + 224, apart, from, packed, word, &
                                             two, n%handle, start)
  call prif_put_strided_indirect_with_notify_indirect(right, a%on_right + 256, apart, from, &
                                                      packed, word, two, n%on_right)
  call prif_notify_wait(c_loc(n%words), 7_c_int64_t)
  call prif_notify_wait(c_loc(n%words))
  call check(all(a%words(1:12) == 10*left + [([1, 2], i=1, 6)]), "contiguous puts")
  call check(all(a%words(13:36:2) == 10*left + [([1, 2], i=1, 6)]), "strided puts")
  call check(all(a%words(14:36:2) == 0) .and. all(a%words(37:) == 0), "the gaps")
  call prif_sync_all()

  call prif_get(right, a%handle, word, to, 2*word)
  call check(all(got(:2) == own([2, 1])), "a get")
  call prif_get_indirect(right, a%on_right, to, word)
  call check(got(1) == own(1), "an indirect get")
  got = 0
  call prif_get_strided(right, a%handle, 14*word, -apart, to, apart, word, two)
  call check(all(got == [own(2), 0_c_int64_t, own(1), 0_c_int64_t]), "a get that goes backwards")
  call prif_get_strided_indirect(right, a%on_right + 96, apart, to, packed, word, two)
  call check(all(got(:2) == own(:2)), "an indirect strided get")
  call prif_sync_all()

  call prif_allocate(4*word, block)
  call c_f_pointer(block, private_words, [4])
  private_words = own
  a%words(1) = transfer(block, 0_c_int64_t)
  call prif_sync_all()
  call prif_get(right, a%handle, start, to, word)
  call prif_get_indirect(right, (got(1)), to, 4*word)
  call check(all(got == 10*right + [1, 2, 3, 4]), "a get from a component")
  call prif_sync_all()
  call prif_deallocate(block)
  call prif_allocate(2_c_size_t**60, block, stat)
  call check(stat == PRIF_STAT_OUT_OF_MEMORY, "too large a component")

  big = new_coarray(100000)
  large = [(me + i, i=1, 100000)]
  call prif_put(right, big%handle, start, c_loc(large), word*size(large))
  call prif_sync_all()
  call check(all(big%words == large - me + left), "a large put")
  call prif_deallocate_coarrays([a%handle, n%handle, big%handle])
  call pass()
end program transfers
