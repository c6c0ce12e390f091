! A put through nested components needs them on the target alone.
! images: 2
! flags: -O0
program unoptimized_nested_put
  use checks, only: check, pass
  implicit none (type, external)
  type :: leaf_t
    integer, allocatable :: x(:)
  end type leaf_t
  type :: tree_t
    type(leaf_t), allocatable :: leaves(:)
  end type tree_t
  type(tree_t) :: tree[*]
  integer :: values(2)

  values = [5, 6]
  if (this_image() == 2) then
    allocate (tree%leaves(2))
    allocate (tree%leaves(2)%x(3))
  end if
  sync all
  if (this_image() == 1) tree[2]%leaves(2)%x(2:3) = values
  sync all
  if (this_image() == 2) call check(all(tree%leaves(2)%x(2:3) == values), "the values")
  call pass()
end program unoptimized_nested_put
