cafetto_add_application(cloverleaf
  cloverleaf.f90 cloverleaf_box.f90 cloverleaf_deck.f90 cloverleaf_fields.f90 cloverleaf_flow.f90
  cloverleaf_lagrange.f90 cloverleaf_problem.f90 cloverleaf_reference.f90 cloverleaf_remap.f90
  cloverleaf_stages.f90 cloverleaf_step.f90 cloverleaf_words.f90)
