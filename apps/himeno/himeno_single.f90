!> The benchmark in single precision, as it is defined.
! The included file says `implicit none` and `private`.
! allow(implicit-typing, missing-accessibility-statement)
module himeno_single
  use, intrinsic :: iso_fortran_env, only: wp => real32
  use cafetto_grid, only: field_set => field_set_real32
  include "himeno_solver.inc"
end module himeno_single
