!> Field sets of 64-bit reals.
! The included file says `implicit none` and `private`.
! allow(implicit-typing, missing-accessibility-statement)
module cafetto_grid_fields_real64
  use, intrinsic :: iso_fortran_env, only: wp => real64
  include "field_set.inc"
end module cafetto_grid_fields_real64
