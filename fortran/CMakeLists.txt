# The modules hold only types and interfaces, so a program needs nothing but their module files.
# For other compilers, caf builds them from the installed sources.
string(REGEX MATCH "^[0-9]+" major "${CMAKE_Fortran_COMPILER_VERSION}")
if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
  set(module_folder "${CMAKE_INSTALL_LIBDIR}/cafetto/modules/gfortran-${major}")
else()
  set(module_folder "${CMAKE_INSTALL_LIBDIR}/cafetto/modules/flang-${major}")
endif()

set(sources cafetto.f90 cafetto_api.f90 opencoarrays.f90)
add_library(cafetto_modules OBJECT ${sources})
set_target_properties(cafetto_modules PROPERTIES
  Fortran_MODULE_DIRECTORY "${PROJECT_BINARY_DIR}/${module_folder}")
target_include_directories(cafetto_modules INTERFACE "${PROJECT_BINARY_DIR}/${module_folder}")
install(DIRECTORY "${PROJECT_BINARY_DIR}/${module_folder}/" DESTINATION "${module_folder}")
foreach(source IN LISTS sources)
  configure_file(${source} "${PROJECT_BINARY_DIR}/${CAFETTO_DATA_DIR}/${source}" COPYONLY)
endforeach()
install(FILES ${sources} DESTINATION "${CAFETTO_DATA_DIR}")

# `caf --prif` builds the module prif and its library for each compiler.
file(GLOB prif_sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS prif/*)
foreach(source IN LISTS prif_sources)
  configure_file(${source} "${PROJECT_BINARY_DIR}/${CAFETTO_DATA_DIR}/${source}" COPYONLY)
endforeach()
install(DIRECTORY prif DESTINATION "${CAFETTO_DATA_DIR}")

# For the project's own coarray code, whose targets also need cafetto_depend_on_translator().
set(private_folder "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cafetto")
add_library(cafetto_coarrays INTERFACE)
target_compile_options(cafetto_coarrays INTERFACE
  "$<$<COMPILE_LANGUAGE:Fortran>:-B${private_folder}/stand-ins>")
target_link_options(cafetto_coarrays INTERFACE "${private_folder}/start.o" ${CAFETTO_LINK_FLAGS})
target_link_libraries(cafetto_coarrays INTERFACE cafetto-api cafetto_modules)
set_target_properties(cafetto_coarrays PROPERTIES
  INTERFACE_LINK_DEPENDS "${private_folder}/start.o;${private_folder}/link-flags"
  INTERFACE_CAFETTO_TRANSLATOR "${private_folder}/cafetto-translate")
add_dependencies(cafetto_coarrays cafetto-stand-in)
