! Valid statements for which gfortran's own lowering tells a runtime too little. Each is a mode.
program direct_refusals
  use checks, only: pass
  implicit none (type, external)
  type :: pair_t
    integer :: i, j
  end type pair_t
  type :: large_t
    integer :: words(2000)
  end type large_t
  type(pair_t) :: pairs(3)[*]
  type(large_t) :: large
  character(32) :: mode

  call get_command_argument(1, mode)
  pairs = pair_t(1, 2)
  large%words = 1
  sync all
  select case (mode)
  case ("copy")
    call put_element(pairs%j)
  case ("large")
    call co_reduce(large, add)
  case default
    error stop "no such mode"
  end select
  sync all
  call pass()

contains

  subroutine put_element(dummy)
    integer, intent(inout) :: dummy(:)[*]
    dummy(2)[1] = 1
  end subroutine put_element

  pure type(large_t) function add(a, b)
    type(large_t), value :: a, b
    add%words = a%words + b%words
  end function add
end program direct_refusals
