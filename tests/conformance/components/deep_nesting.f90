! A reference crosses fixed arrays, allocatable scalars and allocatable arrays in one chain.
program deep_nesting
  use, intrinsic :: iso_fortran_env, only: real64
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: leaf_t
    integer :: id
    real(real64), allocatable :: x(:)
  end type leaf_t
  type :: branch_t
    integer :: id
    type(leaf_t), allocatable :: leaves(:, :)
  end type branch_t
  type :: tree_t
    type(branch_t), allocatable :: trunk
    type(branch_t), allocatable :: branches(:)
  end type tree_t
  type(tree_t) :: trees(2)[*]
  real(real64) :: got(2)
  integer :: ids(3), i
  integer :: me, right

  me = this_image()
  right = right_image()

  allocate (trees(2)%trunk, trees(2)%branches(0:me))
  allocate (trees(2)%trunk%leaves(1, 1), trees(2)%branches(me)%leaves(2, -1:1))
  allocate (trees(2)%trunk%leaves(1, 1)%x(2), trees(2)%branches(me)%leaves(2, 0)%x(3:6))
  trees(2)%trunk%leaves(1, 1)%x(:) = me*[1, 2]
  trees(2)%branches(me)%leaves(2, 0)%x(:) = me*[3, 4, 5, 6]
  do i = -1, 1
    trees(2)%branches(me)%leaves(1, i)%id = 10*me + i
  end do
  sync all
  got = trees(2)[right]%trunk%leaves(1, 1)%x
  call check(all(got == right*[1, 2]), "through an allocatable scalar")
  got = trees(2)[right]%branches(right)%leaves(2, 0)%x(6:3:-3)
  call check(all(got == right*[6, 3]), "through three allocatable arrays")
  ids = trees(2)[right]%branches(right)%leaves(1, :)%id
  call check(all(ids == 10*right + [-1, 0, 1]), "a section in the middle of the chain")
  ids = [7, 8, 9]
  trees(2)[right]%branches(right)%leaves(1, :)%id = ids
  trees(2)[right]%branches(right)%leaves(2, 0)%x(4:5) = got
  sync all
  call check(all(trees(2)%branches(me)%leaves(1, :)%id == ids), "put to a middle section")
  call check(all(trees(2)%branches(me)%leaves(2, 0)%x == me*[3, 6, 3, 6]), "put to a leaf")
  call pass()
end program deep_nesting
