!> Field sets of 64-bit reals.
module cafetto_grid_fields_real64
  use, intrinsic :: iso_fortran_env, only: wp => real64
  include "field_set.inc"
end module cafetto_grid_fields_real64
