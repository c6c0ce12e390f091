! Its module file holds much of what the translator reads, and facts as the translator writes them.
module translator_sample
  implicit none (type, external)
  private
  public :: cell, tissue, shared, cells, exchange, operator(+)

  type :: cell
    real, allocatable :: values(:)
    class(cell), pointer :: next => null()
    procedure(add), pointer, nopass :: combine => null()
  contains
    procedure :: copy
    generic :: assignment(=) => copy
  end type cell

  type, extends(cell) :: tissue
    character(:), allocatable :: name
  end type tissue

  interface operator(+)
    module procedure add
  end interface operator(+)

  type(tissue) :: shared
  class(cell), allocatable :: cells(:)
  character(*), parameter, public :: cafetto_facts0_translator_sample = &
    "variable translator_sample shared [1:*];variable translator_sample cells [:];&
    &dummy translator_sample exchange halo [1:2,1:*];"

contains

  pure real function add(a, b)
    type(cell), intent(in) :: a, b
    add = sum(a%values) + sum(b%values)
  end function add

  subroutine copy(to, from)
    class(cell), intent(inout) :: to
    real, intent(in) :: from(:)
    to%values = from
  end subroutine copy

  subroutine exchange(halo)
    real, intent(inout) :: halo(:)
    halo = 0
  end subroutine exchange

end module translator_sample
