cafetto_add_application(himeno himeno.f90 himeno_single.f90 himeno_double.f90 himeno_problem.f90)
cafetto_prefetch_streams(1000 himeno_single.f90 himeno_double.f90)
