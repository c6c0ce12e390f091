cafetto_add_application(mhd
  mhd.f90 mhd_block.f90 mhd_checkpoint.f90 mhd_crc.f90 mhd_diagnostics.f90 mhd_kernels.f90
  mhd_options.f90 mhd_problems.f90 mhd_riemann.f90 mhd_scheme.f90 mhd_simulation.f90
  mhd_sweep.f90 mhd_variables.f90 mhd_verification.f90)

# Restarts are exact on any number of images only if a loop's vector body and its scalar remainder
# round alike, which the compiler's own choice of fused multiply-adds does not promise.
target_compile_options(cafetto-mhd PRIVATE -ffp-contract=off)

# The Riemann solver vectorizes once its helpers are inlined and its choices may become blends.
if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(mhd_riemann.f90 PROPERTIES
    COMPILE_OPTIONS "-fno-trapping-math;-finline-limit=1000")
endif()
