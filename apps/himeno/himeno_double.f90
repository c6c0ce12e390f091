!> The benchmark in double precision, whose residuals can be checked to many digits.
module himeno_double
  use, intrinsic :: iso_fortran_env, only: wp => real64
  use cafetto_grid, only: field_set
  include "himeno_solver.inc"
end module himeno_double
