! A reference to a function that returns a pointer is a variable, so a collective may define it.
program function_result
  use checks, only: check, pass
  implicit none (type, external)
  integer, target :: table(3, 2)
  type :: pair_t
    integer :: first, second
  end type pair_t
  type(pair_t), target :: pair
  integer :: calls, n

  n = num_images()
  calls = 0
  table = this_image()
  call co_sum(row(2))
  call check(all(table(2, :) == n*(n + 1)/2) .and. table(1, 1) == this_image(), "CO_SUM")
  call co_broadcast(source_image=n, a=row(3))
  call check(all(table(3, :) == n), "CO_BROADCAST")
  pair = pair_t(this_image(), 0)
  call co_broadcast(the_pair(), n)
  call check(pair%first == n, "a structure")
  call check(calls == 3, "each reference is evaluated once")
  call pass()

contains

  function row(i)
    integer, intent(in) :: i
    integer, pointer :: row(:)

    calls = calls + 1
    row => table(i, :)
  end function row

  function the_pair()
    type(pair_t), pointer :: the_pair

    calls = calls + 1
    the_pair => pair
  end function the_pair

end program function_result
