cafetto_add_application(multigrid
  multigrid.f90 multigrid_checks.f90 multigrid_coarsest.f90 multigrid_hartley.f90
  multigrid_kernels.f90 multigrid_moves.f90 multigrid_options.f90 multigrid_problem.f90
  multigrid_solver.f90 multigrid_tree.f90)
# The kernels' work planes are small, and would otherwise come from malloc at every call.
set_source_files_properties(multigrid_kernels.f90 PROPERTIES COMPILE_OPTIONS -fstack-arrays)
