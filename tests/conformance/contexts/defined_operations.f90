! Defined assignment and defined operators apply to coindexed objects, once each.
module moneys
  implicit none (type, external)
  private
  public :: assignment(=), money_t, operator(+), operator(.worth.), stamp_t

  type :: money_t
    integer :: cents = 0
  end type money_t

  type :: stamp_t
    integer :: value = 0, assignments = 0
  contains
    procedure :: restamp
    generic :: assignment(=) => restamp
  end type stamp_t

  interface assignment(=)
    module procedure from_units, to_units
  end interface assignment(=)

  interface operator(+)
    module procedure plus
  end interface operator(+)

  interface operator(.worth.)
    module procedure worth
  end interface operator(.worth.)

contains

  elemental subroutine from_units(money, units)
    type(money_t), intent(out) :: money
    integer, intent(in) :: units

    money%cents = 100*units
  end subroutine from_units

  elemental subroutine to_units(units, money)
    integer, intent(out) :: units
    type(money_t), intent(in) :: money

    units = money%cents/100
  end subroutine to_units

  elemental type(money_t) function plus(a, b)
    type(money_t), intent(in) :: a, b

    plus%cents = a%cents + b%cents
  end function plus

  integer function worth(a)
    type(money_t), intent(in) :: a(:)

    worth = sum(a%cents)
  end function worth

  subroutine restamp(to, from)
    class(stamp_t), intent(inout) :: to
    type(stamp_t), intent(in) :: from

    to%value = from%value
    to%assignments = to%assignments + 1 + 10*from%assignments
  end subroutine restamp

end module moneys

program defined_operations
  use checks, only: check, left_image, pass, right_image
  use moneys, only: assignment(=), money_t, operator(+), operator(.worth.), stamp_t
  implicit none (type, external)
  type(money_t) :: purse(3)[*], both
  type(stamp_t) :: stamp[*], copy
  integer :: change[*]
  integer :: me, left, right, units(3)

  me = this_image()
  left = left_image()
  right = right_image()

  purse = [1, 2, 3]*me
  stamp%value = me
  sync all
  units = purse(:)[right]
  call check(all(units == [1, 2, 3]*right), "assignment from a coindexed object")
  both = purse(1)[right] + purse(2)[me]
  call check(both%cents == 100*right + 200*me, "a binary operator")
  call check((.worth. purse(2:)[right]) == 500*right, "a unary operator")
  copy = stamp[right]
  call check(copy%value == right .and. copy%assignments == 1, "a bound assignment from it")
  sync all
  purse(2:)[right] = -me
  change[right] = both
  stamp[right] = copy
  sync all
  call check(all(purse%cents == 100*[me, -left, -left]), "assignment to a coindexed object")
  call check(change == me + 2*left, "assignment to a coindexed integer")
  call check(stamp%value == me .and. stamp%assignments == 11, "a bound assignment to it")
  call pass()
end program defined_operations
