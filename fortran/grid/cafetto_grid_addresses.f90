!> C_LOC for the files that hold a coindexed get: gfortran 16 crashes if one file has both.
module cafetto_grid_addresses
  use, intrinsic :: iso_c_binding, only: c_loc, c_ptr
  implicit none (type, external)
  private
  public :: address_of

contains

  type(c_ptr) function address_of(element)
    type(*), target, intent(in) :: element
    address_of = c_loc(element)
  end function address_of

end module cafetto_grid_addresses
