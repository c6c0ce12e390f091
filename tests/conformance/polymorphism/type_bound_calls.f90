! Type-bound procedures of coindexed objects, and of objects that hold a coarray.
module counters
  implicit none (type, external)
  private
  public :: brick_t, counter_t

  type :: counter_t
    integer :: count = 0
  contains
    procedure :: add, scaled
    procedure, nopass :: limit
  end type counter_t

  type :: brick_t
    integer, allocatable :: cell(:, :, :)[:, :, :]
  contains
    procedure :: fetch, store
  end type brick_t

contains

  subroutine add(self, amount)
    class(counter_t), intent(inout) :: self
    integer, intent(in) :: amount

    self%count = self%count + amount
  end subroutine add

  elemental integer function scaled(self, factor)
    class(counter_t), intent(in) :: self
    integer, intent(in) :: factor

    scaled = factor*self%count
  end function scaled

  integer function limit()
    limit = 99
  end function limit

  subroutine fetch(self, at, yz, xy)
    class(brick_t), intent(in) :: self
    integer, intent(in) :: at(3)
    integer, intent(out) :: yz(:, :), xy(:, :)

    yz = self%cell(2, :, :)[at(1), at(2), at(3)]
    xy = self%cell(:, :, 0)[at(1), at(2), at(3)]
  end subroutine fetch

  subroutine store(self, at, xz)
    class(brick_t), intent(inout) :: self
    integer, intent(in) :: at(3), xz(:, :)

    self%cell(:, 1, :)[at(1), at(2), at(3)] = xz
  end subroutine store

end module counters

program type_bound_calls
  use checks, only: check, left_image, pass, right_image
  use counters, only: brick_t, counter_t
  implicit none (type, external)
  type(counter_t) :: one[*], many(3)[*]
  type(brick_t) :: brick
  integer :: base(0:2, 4, 0:4), yz(4, 5), xy(3, 4), at(3)
  integer :: me, left, right, i

  me = this_image()
  left = left_image()
  right = right_image()

  one%count = me
  many%count = [1, 2, 3]*me
  base = reshape([(i, i=1, size(base))], shape(base))
  at = [1, modulo(right - 1, 2) + 1, (right - 1)/2 + 1]
  allocate (brick%cell(0:2, 4, 0:4)[1, 2, *])
  brick%cell(:, :, :) = base + 1000*me
  sync all
  call check(one[right]%scaled(3) == 3*right, "a function")
  call check(all(many(2:)[right]%scaled(2) == [4, 6]*right), "an elemental function")
  call check(one[right]%limit() == 99, "NOPASS")
  call brick%fetch(at, yz, xy)
  call check(all(yz == base(2, :, :) + 1000*right), "a plane normal to x")
  call check(all(xy == base(:, :, 0) + 1000*right), "a plane normal to z")
  sync all
  call one[right]%add(100*me)
  call brick%store(at, -base(:, 1, :) - 1000*me)
  sync all
  call check(one%count == me + 100*left, "a subroutine that changes its object")
  call check(all(brick%cell(:, 1, :) == -base(:, 1, :) - 1000*left), "the stored plane")
  call check(all(brick%cell(:, 2:, :) == base(:, 2:, :) + 1000*me), "the other planes")
  call pass()
end program type_bound_calls
