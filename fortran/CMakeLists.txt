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

# For the project's own coarray code.
set(generation 12)
if(major GREATER_EQUAL 16)
  set(generation 16)
elseif(major EQUAL 15)
  set(generation 15)
endif()
add_library(cafetto_coarrays INTERFACE)
target_compile_options(cafetto_coarrays INTERFACE $<$<COMPILE_LANGUAGE:Fortran>:-fcoarray=lib>)
target_link_libraries(cafetto_coarrays INTERFACE cafetto-gfortran${generation} cafetto_modules)
