cafetto_add_application(lbm
  lbm.f90 lbm_cases.f90 lbm_d3q19.f90 lbm_kernel.f90 lbm_links.f90 lbm_natural.f90
  lbm_solver.f90 lbm_verification.f90)
cafetto_prefetch_streams(2000 lbm_kernel.f90)

# Rows are not aligned, so every 512-bit access would straddle two cache lines.
check_fortran_compiler_flag(-mprefer-vector-width=256 CAFETTO_HAS_VECTOR_WIDTH)
if(CAFETTO_HAS_VECTOR_WIDTH AND CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  set_property(SOURCE lbm_kernel.f90 APPEND PROPERTY COMPILE_OPTIONS -mprefer-vector-width=256)
endif()
