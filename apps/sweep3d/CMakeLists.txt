cafetto_add_application(sweep3d
  sweep3d.f90 sweep3d_coarray_pipelines.f90 sweep3d_domain.f90 sweep3d_input.f90 sweep3d_line.f90
  sweep3d_mpi_pipeline.f90 sweep3d_pipeline.f90 sweep3d_problem.f90 sweep3d_quadrature.f90
  sweep3d_reference.f90 sweep3d_results.f90 sweep3d_schedule.f90 sweep3d_sweep.f90
  sweep3d_variants.F90)

# Only Cafetto has the multi-version buffer.
if(TARGET cafetto_modules)
  set(CAFETTO_HAVE_EXTENSIONS ON)
else()
  include(CheckFortranSourceCompiles)
  check_fortran_source_compiles("use cafetto, only: version_buffer\nend"
    CAFETTO_HAVE_EXTENSIONS SRC_EXT f90)
endif()
if(CAFETTO_HAVE_EXTENSIONS)
  target_sources(cafetto-sweep3d PRIVATE sweep3d_version_pipeline.f90)
  cafetto_depend_on_translator(cafetto-sweep3d)
  target_compile_definitions(cafetto-sweep3d PRIVATE CAFETTO_HAVE_EXTENSIONS)
endif()
