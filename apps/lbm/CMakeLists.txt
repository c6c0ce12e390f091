cafetto_add_application(lbm
  lbm.f90 lbm_cases.f90 lbm_d3q19.f90 lbm_kernel.f90 lbm_links.f90 lbm_solver.f90
  lbm_verification.f90)

# The kernel has more streams than a processor's own prefetcher follows, and too much arithmetic
# for it to run far ahead. GCC prefetches them all only if its limits are lifted.
if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  set_property(SOURCE lbm_kernel.f90 PROPERTY COMPILE_OPTIONS
    -fprefetch-loop-arrays --param=prefetch-latency=2000 --param=simultaneous-prefetches=1000
    --param=prefetch-min-insn-to-mem-ratio=0 --param=min-insn-to-prefetch-ratio=0)
endif()

# Rows are not aligned, so every 512-bit access would straddle two cache lines.
check_fortran_compiler_flag(-mprefer-vector-width=256 CAFETTO_HAS_VECTOR_WIDTH)
if(CAFETTO_HAS_VECTOR_WIDTH)
  set_property(SOURCE lbm_kernel.f90 APPEND PROPERTY COMPILE_OPTIONS -mprefer-vector-width=256)
endif()
