cafetto_add_application(sweep3d
  sweep3d.f90 sweep3d_coarray_pipelines.f90 sweep3d_domain.f90 sweep3d_input.f90 sweep3d_line.f90
  sweep3d_mpi_pipeline.f90 sweep3d_pipeline.f90 sweep3d_problem.f90 sweep3d_quadrature.f90
  sweep3d_reference.f90 sweep3d_results.f90 sweep3d_schedule.f90 sweep3d_sweep.f90
  sweep3d_variants.F90)
