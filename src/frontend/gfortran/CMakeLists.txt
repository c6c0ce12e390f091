add_library(cafetto_gfortran12_objects OBJECT
  allocation.cpp collectives.cpp components.cpp descriptor.cpp designator.cpp
  libgfortran_hooks.cpp lifecycle.cpp reference_transfers.cpp scalar_access.c section_transfers.cpp
  small_results.cpp stat_values.cpp synchronization.cpp teams.cpp user_reduction.cpp wide_reals.cpp)
target_link_libraries(cafetto_gfortran12_objects PRIVATE cafetto_flags)
add_library(cafetto-gfortran12 SHARED)
cafetto_make_front_end(cafetto-gfortran12 cafetto_gfortran12_objects)

install(TARGETS cafetto-gfortran12)

configure_file(scalar_access.c "${PROJECT_BINARY_DIR}/${CAFETTO_DATA_DIR}/scalar_access.c" COPYONLY)
install(FILES scalar_access.c DESTINATION "${CAFETTO_DATA_DIR}")

# For the project's own Fortran code.
add_library(cafetto_coarrays INTERFACE)
target_compile_options(cafetto_coarrays INTERFACE $<$<COMPILE_LANGUAGE:Fortran>:-fcoarray=lib>)
target_link_libraries(cafetto_coarrays INTERFACE cafetto-gfortran12)
