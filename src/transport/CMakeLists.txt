set(CAFETTO_PLUGIN_DIR "${CMAKE_INSTALL_LIBDIR}/cafetto")

function(cafetto_add_transport name)
  add_library(transport-${name} MODULE ${ARGN})
  target_link_libraries(transport-${name} PRIVATE cafetto_flags)
  target_link_options(transport-${name} PRIVATE ${CAFETTO_STATIC_LIBSTDCXX} LINKER:--exclude-libs,ALL)
  set_target_properties(transport-${name} PROPERTIES PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CAFETTO_PLUGIN_DIR}")
  install(TARGETS transport-${name} DESTINATION "${CAFETTO_PLUGIN_DIR}")
endfunction()

add_subdirectory(mpi)
