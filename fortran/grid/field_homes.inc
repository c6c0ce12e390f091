! Part of field_set.inc: the places where a strategy may keep the values. Each has its allocation,
! and its way to put a patch to another image or get one from it.

subroutine keep_in_private_memory(self, lo, hi)
  type(field_set), target, intent(inout) :: self
  integer, intent(in) :: lo(4), hi(4)
  allocate (self%local(lo(1):hi(1), lo(2):hi(2), lo(3):hi(3), lo(4):hi(4)))
  self%values => self%local
end subroutine keep_in_private_memory

subroutine keep_in_coarray(self, lo, hi)
  type(field_set), target, intent(inout) :: self
  integer, intent(in) :: lo(4), hi(4)
  allocate (self%fields(lo(1):hi(1), lo(2):hi(2), lo(3):hi(3), lo(4):hi(4))[*])
  self%values => self%fields
  self%move => move_in_coarray
end subroutine keep_in_coarray

subroutine move_in_coarray(self, piece, image)
  type(field_set), target, intent(inout) :: self
  type(patch), intent(in) :: piece
  integer, intent(in) :: image
  integer :: a(4), b(4), c(4), d(4)
  call find_corners(piece, a, b, c, d)
  if (comm%get) then
    self%values(a(1):b(1), a(2):b(2), a(3):b(3), a(4):b(4)) = &
      self%fields(c(1):d(1), c(2):d(2), c(3):d(3), c(4):d(4))[image]
  else
    self%fields(a(1):b(1), a(2):b(2), a(3):b(3), a(4):b(4))[image] = &
      self%values(c(1):d(1), c(2):d(2), c(3):d(3), c(4):d(4))
  end if
end subroutine move_in_coarray

subroutine keep_in_component(self, lo, hi)
  type(field_set), target, intent(inout) :: self
  integer, intent(in) :: lo(4), hi(4)
  allocate (self%whole[*])
  allocate (self%whole%fields(lo(1):hi(1), lo(2):hi(2), lo(3):hi(3), lo(4):hi(4)))
  self%values => self%whole%fields
  self%move => move_in_component
end subroutine keep_in_component

subroutine move_in_component(self, piece, image)
  type(field_set), target, intent(inout) :: self
  type(patch), intent(in) :: piece
  integer, intent(in) :: image
  integer :: a(4), b(4), c(4), d(4)
  call find_corners(piece, a, b, c, d)
  if (comm%get) then
    self%values(a(1):b(1), a(2):b(2), a(3):b(3), a(4):b(4)) = &
      self%whole[image]%fields(c(1):d(1), c(2):d(2), c(3):d(3), c(4):d(4))
  else
    self%whole[image]%fields(a(1):b(1), a(2):b(2), a(3):b(3), a(4):b(4)) = &
      self%values(c(1):d(1), c(2):d(2), c(3):d(3), c(4):d(4))
  end if
end subroutine move_in_component

subroutine keep_in_symmetric_heap(self, lo, hi)
  type(field_set), target, intent(inout) :: self
  integer, intent(in) :: lo(4), hi(4)
  real(wp), pointer, contiguous :: flat(:)
  integer(int64) :: total
  total = product(int(hi - lo + 1, int64))
  self%symmetric = grid_shmem_allocate(total * element_bytes)
  call c_f_pointer(self%symmetric, flat, [total])
  self%values(lo(1):hi(1), lo(2):hi(2), lo(3):hi(3), lo(4):hi(4)) => flat
  self%move => move_in_symmetric_heap
end subroutine keep_in_symmetric_heap

subroutine move_in_symmetric_heap(self, piece, image)
  type(field_set), target, intent(inout) :: self
  type(patch), intent(in) :: piece
  integer, intent(in) :: image
  associate (a => piece%to, c => piece%from)
    call grid_shmem_copy_patch(c_loc(self%values(a(1), a(2), a(3), a(4))), &
                               c_loc(self%values(c(1), c(2), c(3), c(4))), piece%extent, &
                               shape(self%values), element_bytes, image, &
                               logical(.not. comm%get, c_bool))
  end associate
end subroutine move_in_symmetric_heap

!> The patch goes to a:b from c:d.
pure subroutine find_corners(piece, a, b, c, d)
  type(patch), intent(in) :: piece
  integer, intent(out) :: a(4), b(4), c(4), d(4)
  a = piece%to
  b = a + piece%extent - 1
  c = piece%from
  d = c + piece%extent - 1
end subroutine find_corners
