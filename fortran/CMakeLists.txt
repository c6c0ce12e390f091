# The modules hold only interfaces, so compiling them gives module files and nothing to link.
set(module_folder "${CMAKE_INSTALL_LIBDIR}/cafetto/modules")
add_library(cafetto_modules OBJECT cafetto.f90)
set_target_properties(cafetto_modules PROPERTIES
  Fortran_MODULE_DIRECTORY "${PROJECT_BINARY_DIR}/${module_folder}")
target_include_directories(cafetto_modules INTERFACE "${PROJECT_BINARY_DIR}/${module_folder}")
target_link_libraries(cafetto_coarrays INTERFACE cafetto_modules)
install(DIRECTORY "${PROJECT_BINARY_DIR}/${module_folder}/" DESTINATION "${module_folder}")
install(FILES cafetto.f90 DESTINATION "${CAFETTO_DATA_DIR}")
