# One plug-in for each library and family of MPI. None is linked to MPI: the runtime loads the MPI
# that goes with the launcher first, so one build serves every MPI with the same binary interface.
set(CAFETTO_PLUGIN_DIR "${CMAKE_INSTALL_LIBDIR}/cafetto")
include(MpiFamilies.cmake)

# Adds a row to the table in network/catalog.cpp, where earlier rows are preferred.
function(cafetto_list_transport name family built detail)
  string(REGEX REPLACE "([\\\"])" "\\\\\\1" detail "${detail}")
  set_property(GLOBAL APPEND_STRING PROPERTY cafetto_transport_rows
    "Plugin{\"${name}\", \"${family}\", ${built}, \"${detail}\"},\n")
endfunction()

# An empty family stands for all.
function(cafetto_omit_transport name family reason)
  message(STATUS "No ${name} transport for '${family}': ${reason}")
  cafetto_list_transport(${name} "${family}" false "${reason}")
endfunction()

function(cafetto_add_module target source)
  add_library(${target} MODULE ${source})
  set_target_properties(${target} PROPERTIES PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CAFETTO_PLUGIN_DIR}")
  install(TARGETS ${target} DESTINATION "${CAFETTO_PLUGIN_DIR}")
endfunction()

# Makes the target transport-NAME-FAMILY from the folder's plugin.cpp.
function(cafetto_add_transport name family library)
  message(STATUS "The ${name} transport for ${family}: ${library}")
  cafetto_list_transport(${name} ${family} true "${library}")
  set(target transport-${name}-${family})
  cafetto_add_module(${target} plugin.cpp)
  target_link_libraries(${target} PRIVATE cafetto_flags ${CMAKE_DL_LIBS})
  target_include_directories(${target} SYSTEM PRIVATE "${${family}_headers}")
  target_compile_definitions(${target} PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_options(${target} PRIVATE ${CAFETTO_STATIC_LIBSTDCXX} LINKER:--exclude-libs,ALL)
endfunction()

# Whether `code`, in C, links with the further arguments into a shared object. An archive that was
# not compiled with -fPIC may not.
function(cafetto_links_into_plugin result code)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/probe.c")
  file(WRITE "${source}" "${code}\n")
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -shared -fPIC "${source}" ${ARGN}
    -Wl,--exclude-libs,ALL -o "${source}.so" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  string(COMPARE EQUAL "${status}" 0 links)
  set(${result} ${links} PARENT_SCOPE)
endfunction()

foreach(transport ucx mpi gasnet shmem armci)
  if(mpi_families)
    add_subdirectory(${transport})
  else()
    cafetto_omit_transport(${transport} "" "the build found no MPI, which starts every job")
  endif()
endforeach()

get_property(rows GLOBAL PROPERTY cafetto_transport_rows)
file(GENERATE OUTPUT plugin_rows.inc CONTENT "${rows}")
target_include_directories(cafetto_mpi_defaults INTERFACE "${CMAKE_CURRENT_BINARY_DIR}")
