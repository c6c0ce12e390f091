! Inquiries about another image's components answer for that image.
program remote_inquiries
  use, intrinsic :: iso_fortran_env, only: int64
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: leaf_t
    real, allocatable :: x(:)
  end type leaf_t
  type :: box_t
    integer, allocatable :: grid(:, :), scalar
    character(:), allocatable :: text, lines(:)
    type(leaf_t), allocatable :: leaves(:)
    integer, pointer :: p(:) => null()
  end type box_t
  type(box_t) :: box[*]
  integer, target :: aim(9)
  integer :: fixed(2:5)[*]
  integer :: me, right

  me = this_image()
  right = right_image()

  allocate (box%grid(-me:1, me:2*me), box%leaves(me + 1))
  allocate (box%leaves(me + 1)%x(0:me))
  allocate (character(me + 2) :: box%text, box%lines(me))
  if (modulo(me, 2) == 0) allocate (box%scalar)
  box%p(me:) => aim(::2)
  sync all
  call check(all(lbound(box[right]%grid) == [-right, right]), "LBOUND")
  call check(ubound(box[right]%grid, 2) == 2*right, "UBOUND")
  call check(all(lbound(box[right]%grid(:, :)) == 1), "LBOUND of a section")
  call check(all(shape(box[right]%grid) == [right + 2, right + 1]), "SHAPE")
  call check(size(box[right]%grid(0:, :), dim=1, kind=int64) == 2, "SIZE of a section")
  call check(allocated(box[right]%scalar) .eqv. modulo(right, 2) == 0, "ALLOCATED")
  call check(.not. allocated(box[right]%leaves(1)%x), "ALLOCATED of a nested component")
  call check(ubound(box[right]%leaves(right + 1)%x, 1) == right, "UBOUND of a nested component")
  call check(len(box[right]%text) == right + 2, "LEN")
  call check(box[right]%lines%len == right + 2, "a type parameter inquiry")
  call check(storage_size(box[right]%text) == (right + 2)*storage_size("a"), "STORAGE_SIZE")
  call check(kind(box[right]%grid) == kind(0) .and. rank(box[right]%grid) == 2, "KIND and RANK")
  call check(lbound(box[right]%p, 1) == right .and. size(box[right]%p) == 5, "a pointer's bounds")
  call check(size(fixed(:)[right]) == 4 .and. huge(fixed(2)[right]) == huge(0), "a plain coarray")
  sync all
  call pass()
end program remote_inquiries
