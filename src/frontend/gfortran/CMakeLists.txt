add_library(cafetto-gfortran12 SHARED
  allocation.cpp collectives.cpp components.cpp descriptor.cpp designator.cpp
  libgfortran_hooks.cpp lifecycle.cpp reference_transfers.cpp scalar_access.c section_transfers.cpp
  small_results.cpp stat_values.cpp synchronization.cpp teams.cpp user_reduction.cpp wide_reals.cpp)
target_link_libraries(cafetto-gfortran12 PRIVATE cafetto_frontend_common)
target_link_options(cafetto-gfortran12 PRIVATE ${CAFETTO_STATIC_LIBSTDCXX}
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:-z,nodelete,--build-id)
set_target_properties(cafetto-gfortran12 PROPERTIES SOVERSION 1
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
install(TARGETS cafetto-gfortran12)

configure_file(scalar_access.c "${PROJECT_BINARY_DIR}/${CAFETTO_DATA_DIR}/scalar_access.c" COPYONLY)
install(FILES scalar_access.c DESTINATION "${CAFETTO_DATA_DIR}")

# For the project's own Fortran code.
add_library(cafetto_coarrays INTERFACE)
target_compile_options(cafetto_coarrays INTERFACE $<$<COMPILE_LANGUAGE:Fortran>:-fcoarray=lib>)
target_link_libraries(cafetto_coarrays INTERFACE cafetto-gfortran12)
