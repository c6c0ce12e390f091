! MOVE_ALLOC into and out of a component is local, and other images see the result.
program move_alloc_on_one_image
  use checks, only: check, pass
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:), w(:)
  end type box_t
  type(box_t) :: box[*]
  integer, allocatable :: plain(:), got(:)
  integer :: me, n

  me = this_image()
  n = num_images()

  allocate (box%v(2))
  sync all
  if (me == n) then
    plain = [1, 2, 3, 4, 5]
    call move_alloc(plain, box%v)
    allocate (box%w(3))
    box%w(:) = [7, 8, 9]
  end if
  sync all
  got = box[n]%v
  call check(size(got) == 5, "size of an adopted array")
  call check(all(got == [1, 2, 3, 4, 5]), "values of an adopted array")
  sync all
  if (me == 1) box[n]%v(2) = -2
  sync all
  if (me == n) then
    call check(box%v(2) == -2, "put to an adopted array")
    deallocate (box%v)
    call move_alloc(box%w, plain)
    plain = [plain, 10]
    call check(all(plain == [7, 8, 9, 10]), "a component became an ordinary array")
    deallocate (plain)
  end if
  sync all
  call check(.not. allocated(box[n]%v), "an adopted array was freed")
  call check(.not. allocated(box[n]%w), "a moved component is gone")
  call pass()
end program move_alloc_on_one_image
