cafetto_add_application(burgers burgers.f90 burgers_exact.f90 burgers_solver.f90)
