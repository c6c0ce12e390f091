! CO_BROADCAST and CO_REDUCE on structures of every size, nested components and parts of arrays.
module operands
  use, intrinsic :: iso_fortran_env, only: int8, real64
  implicit none (type, external)
  private
  public :: best, best_t, joined, merged, mixed_t, tiny_t, tree_t

  type :: tiny_t
    integer(int8) :: bits
  end type tiny_t
  type :: best_t
    real(real64) :: value
    integer :: image
  end type best_t
  type :: mixed_t
    character(3) :: tag
    real :: x(2)
  end type mixed_t
  type :: leaf_t
    character(:), allocatable :: name
  end type leaf_t
  type :: tree_t
    type(leaf_t), allocatable :: leaves(:)
    integer, allocatable :: spare(:)
  end type tree_t

contains

  pure type(tiny_t) function merged(a, b)
    type(tiny_t), value :: a, b

    merged%bits = ior(a%bits, b%bits)
  end function merged

  pure type(best_t) function best(a, b)
    type(best_t), intent(in) :: a, b

    best = merge(a, b, a%value > b%value)
  end function best

  pure type(mixed_t) function joined(a, b)
    type(mixed_t), intent(in) :: a, b

    joined = mixed_t(max(a%tag, b%tag), a%x + b%x)
  end function joined

end module operands

program any_type
  use, intrinsic :: iso_fortran_env, only: int8, real64
  use checks, only: check, pass
  use operands, only: best, best_t, joined, merged, mixed_t, tiny_t, tree_t
  implicit none (type, external)
  procedure(best), pointer :: chosen
  type(tiny_t) :: small
  type(best_t) :: bests(3)
  type(mixed_t) :: mixed(2)
  type(tree_t) :: trees(2)
  complex :: z(2)
  integer :: me, n

  me = this_image()
  n = num_images()

  small%bits = ibset(0_int8, me - 1)
  call co_reduce(small, merged)
  call check(small%bits == 2**n - 1, "one byte, by value")
  bests = [best_t(real(me, real64), me), best_t(0, me), best_t(real(-me, real64), me)]
  chosen => best
  call co_reduce(bests(::2), chosen)
  call check(all(bests%image == [n, me, 1]), "a section, through a procedure pointer")
  mixed = mixed_t("ab" // achar(48 + me), [1.0, real(me)])
  call co_reduce(operation=joined, a=mixed(1), result_image=n)
  if (me == n) call check(mixed(1)%tag(3:) == achar(48 + n) .and. mixed(1)%x(1) == n, "keywords")
  mixed = mixed_t("ab" // achar(48 + me), [1.0, real(me)])
  call co_max(mixed%x(2))
  call co_min(mixed%tag(2:3))
  call check(all(mixed%x(2) == n) .and. all(mixed%tag == "ab1"), "components of an array")
  z = cmplx(me, 1, kind(z))
  call co_sum(z%im)
  call check(all(z == cmplx(me, n, kind(z))), "imaginary parts")

  if (me == n) then
    allocate (trees(2)%leaves(0:1))
    trees(2)%leaves(1)%name = "the last image"
  else
    allocate (trees(1)%spare(3), trees(2)%leaves(5))
  end if
  call co_broadcast(trees, n)
  call check(.not. allocated(trees(1)%spare), "a component that the source lacks")
  call check(lbound(trees(2)%leaves, 1) == 0 .and. size(trees(2)%leaves) == 2, "its bounds")
  call check(trees(2)%leaves(1)%name == "the last image", "a nested component")
  call pass()
end program any_type
