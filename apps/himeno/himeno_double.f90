!> The benchmark in double precision, whose residuals can be checked to many digits.
! The included file says `implicit none` and `private`.
! allow(implicit-typing, missing-accessibility-statement)
module himeno_double
  use, intrinsic :: iso_fortran_env, only: wp => real64
  use cafetto_grid, only: field_set
  include "himeno_solver.inc"
end module himeno_double
