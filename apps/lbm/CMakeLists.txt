cafetto_add_application(lbm
  lbm.f90 lbm_cases.f90 lbm_d3q19.f90 lbm_kernel.f90 lbm_links.f90 lbm_solver.f90
  lbm_verification.f90)
