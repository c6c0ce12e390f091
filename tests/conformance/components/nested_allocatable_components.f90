! Get, put and allocated() reach an allocatable component of an element of another allocatable
! component.
program nested_allocatable_components
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: row_t
    integer, allocatable :: cols(:)
  end type row_t
  type :: matrix_t
    type(row_t), allocatable :: rows(:)
  end type matrix_t
  type(matrix_t) :: a[*]
  integer, allocatable :: got(:)
  integer :: r, i
  integer :: me, right

  me = this_image()
  right = right_image()

  allocate (a%rows(4))
  do r = 1, 3
    allocate (a%rows(r)%cols(r + me))
    a%rows(r)%cols(:) = [(100*me + 10*r + i, i = 1, r + me)]
  end do
  sync all
  do r = 1, 3
    got = a[right]%rows(r)%cols
    call check(size(got) == r + right, "wrong size")
    call check(all(got == [(100*right + 10*r + i, i = 1, r + right)]), "wrong values")
  end do
  call check(allocated(a[right]%rows(3)%cols), "allocated row reported missing")
  call check(.not. allocated(a[right]%rows(4)%cols), "missing row reported allocated")
  a[right]%rows(2)%cols(2:3) = [-1, -2]
  sync all
  call check(all(a%rows(2)%cols(1:3) == [100*me + 21, -1, -2]), "put went astray")
  sync all
  call pass()
end program nested_allocatable_components
