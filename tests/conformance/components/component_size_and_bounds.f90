! A remote allocatable component has its own size and lower bounds, and subscripts count from those
! bounds.
program component_size_and_bounds
  use, intrinsic :: iso_fortran_env, only: real32
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: patch_t
    real(real32), allocatable :: u(:,:)
  end type patch_t
  type(patch_t) :: p[*]
  real(real32), allocatable :: whole(:,:)
  real(real32) :: line(3)
  integer :: i, j
  integer :: me, right

  me = this_image()
  right = right_image()

  allocate (p%u(-me:2, 0:me))
  do j = 0, me
    p%u(:,j) = [(100*me + 10*j + i, i = -me, 2)]
  end do
  sync all
  call check(size(p[right]%u) == (right + 3)*(right + 1), "wrong remote size")
  whole = p[right]%u
  call check(all(shape(whole) == [right + 3, right + 1]), "wrong shape")
  line = p[right]%u(0:2,1)
  call check(all(line == 100*right + [10, 11, 12]), "wrong section")
  sync all
  p[right]%u(-1,0:1) = [-5.0, -6.0]
  sync all
  call check(all(p%u(-1,0:1) == [-5.0, -6.0]) .and. count(p%u < 0) == 2, "put ignored the bounds")
  sync all
  call pass()
end program component_size_and_bounds
