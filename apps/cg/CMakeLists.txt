cafetto_add_application(cg
  cg.f90 cg_matrix.f90 cg_matrix_market.f90 cg_mesh.f90 cg_mpi.f90 cg_natural.f90 cg_solver.f90)
