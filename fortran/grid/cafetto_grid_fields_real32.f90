!> Field sets of 32-bit reals.
! The included file says `implicit none` and `private`.
! allow(implicit-typing, missing-accessibility-statement)
module cafetto_grid_fields_real32
  use, intrinsic :: iso_fortran_env, only: wp => real32
  include "field_set.inc"
end module cafetto_grid_fields_real32
