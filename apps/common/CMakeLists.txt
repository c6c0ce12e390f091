add_library(cafetto_app_common STATIC
  app_command_line.f90 app_comm_options.f90 app_failure.f90 app_input.f90 app_memory.f90
  app_progress.f90 app_report.f90 app_run.f90 app_text.f90)
target_include_directories(cafetto_app_common INTERFACE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(cafetto_app_common PUBLIC cafetto_grid cafetto_app_flags)
cafetto_depend_on_translator(cafetto_app_common)
