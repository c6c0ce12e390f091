find_package(Threads REQUIRED)

add_library(cafetto_mpi_defaults INTERFACE)
add_subdirectory(transport)

# What the launcher shares with the runtime.
add_library(cafetto_launch STATIC
  support/settings.cpp
  os/error.cpp os/files.cpp os/futex.cpp os/memory.cpp os/modules.cpp os/object_files.cpp
  os/process.cpp   os/signals.cpp os/source_lines.cpp os/topology.cpp
  node/control_block.cpp node/line_merger.cpp node/output_relay.cpp node/supervisor.cpp
  network/catalog.cpp network/mpi_families.cpp)
target_link_libraries(cafetto_launch PUBLIC cafetto_flags Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE cafetto_mpi_defaults)

# GCC ships libbacktrace among its own files.
find_library(CAFETTO_BACKTRACE_LIBRARY libbacktrace.a HINTS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
find_file(CAFETTO_BACKTRACE_HEADER backtrace.h HINTS ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES})
if(CAFETTO_BACKTRACE_LIBRARY AND CAFETTO_BACKTRACE_HEADER)
  set_property(SOURCE os/source_lines.cpp PROPERTY
    COMPILE_DEFINITIONS "CAFETTO_BACKTRACE_HEADER=\"${CAFETTO_BACKTRACE_HEADER}\"")
  target_link_libraries(cafetto_launch PRIVATE "${CAFETTO_BACKTRACE_LIBRARY}")
  set(CAFETTO_SOURCE_LINES "yes, with -g" PARENT_SCOPE)
else()
  set(CAFETTO_SOURCE_LINES "no: libbacktrace was not found" PARENT_SCOPE)
endif()

# Everything that does not depend on the compiler.
add_library(cafetto_runtime STATIC
  node/arena.cpp node/ending.cpp node/group_barrier.cpp node/local_heap.cpp node/mailbox.cpp
  node/node.cpp node/output_order.cpp node/range_heap.cpp node/shared_malloc.cpp node/slabs.cpp
  node/wait.cpp
  network/endpoint.cpp network/frames.cpp network/helper_thread.cpp network/mailboxes.cpp
  network/messaging.cpp network/placement.cpp network/plugins.cpp network/shutdown.cpp
  core/atomics.cpp core/coarray.cpp core/collectives.cpp core/copy.cpp core/copy_kernels.cpp
  core/departures.cpp core/events.cpp core/far_sections.cpp core/job.cpp core/locks.cpp
  core/network_collectives.cpp core/node_collectives.cpp core/node_group.cpp
  core/output_forwarding.cpp core/reduction.cpp core/remote.cpp core/section.cpp core/sync.cpp
  core/team.cpp core/team_formation.cpp core/team_link.cpp core/termination.cpp
  core/transfer.cpp core/versions.cpp)
target_link_libraries(cafetto_runtime PUBLIC cafetto_launch)
file(RELATIVE_PATH lib_to_bin "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}")
set_property(SOURCE core/job.cpp PROPERTY COMPILE_DEFINITIONS "CAFETTO_LIB_TO_BIN=\"${lib_to_bin}\"")

# Entry points that every front end has.
add_library(cafetto_frontend_common OBJECT
  frontend/statement.cpp frontend/extensions/extensions.cpp frontend/extensions/mpi_hooks.cpp
  frontend/extensions/shmem_hooks.cpp)
target_link_libraries(cafetto_frontend_common PUBLIC cafetto_runtime)

# Makes a shared library of the whole runtime and a front end's objects.
function(cafetto_make_front_end library)
  set(exports "${PROJECT_SOURCE_DIR}/src/frontend/exports.map")
  target_link_libraries(${library} PRIVATE ${ARGN} cafetto_frontend_common)
  target_link_options(${library} PRIVATE ${CAFETTO_STATIC_LIBSTDCXX}
    "LINKER:--version-script=${exports}" LINKER:-z,nodelete,--build-id)
  set_target_properties(${library} PROPERTIES SOVERSION 1 LINK_DEPENDS "${exports}")
endfunction()

add_subdirectory(frontend/gfortran)
add_subdirectory(frontend/prif)
