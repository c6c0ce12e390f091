add_subdirectory(hooks)

# What the adapters share.
file(STRINGS "${PROJECT_SOURCE_DIR}/fortran/cafetto.f90" extensions REGEX "name=\"cafetto_")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/fortran/cafetto.f90")
list(TRANSFORM extensions REPLACE ".*name=\"([a-z_]+)\".*" "FUNCTION(\\1)")
list(JOIN extensions "\n" EXTENSIONS)
configure_file(adapter/link_names.c.in link_names.c @ONLY)
add_library(cafetto_adapter OBJECT "${CMAKE_CURRENT_BINARY_DIR}/link_names.c")

# An adapter is an ELF filter on libcafetto.so. The loader then searches that just before the
# adapter, and so finds its malloc and MPI_Init first, though a program names only the adapter.
function(cafetto_add_adapter library)
  cafetto_add_shared_library(${library} ${ARGN} cafetto_adapter cafetto-api)
  target_link_options(${library} PRIVATE "LINKER:--filter=$<TARGET_SONAME_FILE_NAME:cafetto-api>")
  set_target_properties(${library} PROPERTIES INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${library})
endfunction()

add_subdirectory(gfortran)
add_subdirectory(prif)
