find_package(Threads REQUIRED)

add_library(cafetto_mpi_defaults INTERFACE)
add_subdirectory(transport)

# Each layer is compiled as one file, since the standard headers take most of a small file's time.
# Names in unnamed namespaces must therefore differ within a layer.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
function(cafetto_compile_by_layer target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    string(REGEX REPLACE "/.*" "" layer "${source}")
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${layer}")
  endforeach()
endfunction()

# What the launcher shares with the runtime.
add_library(cafetto_launch STATIC
  support/settings.cpp
  os/error.cpp os/files.cpp os/futex.cpp os/memory.cpp os/modules.cpp
  os/process.cpp os/signals.cpp os/topology.cpp
  os/control_groups.cpp os/limits.cpp os/valgrind.cpp
  node/control_block.cpp node/job_output.cpp node/line_merger.cpp node/output_relay.cpp
  node/supervisor.cpp node/verdict.cpp
  network/catalog.cpp network/launcher.cpp network/mpi_families.cpp)
target_link_libraries(cafetto_launch PUBLIC cafetto_flags Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE cafetto_mpi_defaults)

find_library(CAFETTO_LIBELF elf REQUIRED)
find_path(CAFETTO_LIBELF_INCLUDE gelf.h REQUIRED)
add_library(cafetto_object_files STATIC os/object_files.cpp)
target_include_directories(cafetto_object_files SYSTEM PRIVATE "${CAFETTO_LIBELF_INCLUDE}")
target_link_libraries(cafetto_object_files PUBLIC cafetto_flags PRIVATE "${CAFETTO_LIBELF}")
target_link_options(cafetto_object_files INTERFACE LINKER:--as-needed)

# Everything that does not depend on the compiler.
add_library(cafetto_runtime STATIC
  os/source_lines.cpp
  node/arena.cpp node/ending.cpp node/group_barrier.cpp node/local_heap.cpp node/mailbox.cpp
  node/node.cpp node/output_order.cpp node/range_heap.cpp node/shared_malloc.cpp node/slabs.cpp
  node/mapping.cpp node/lifelines.cpp node/shepherd_link.cpp node/wait.cpp
  node/contention.cpp node/shared_tables.cpp
  network/bulk.cpp network/consensus.cpp network/phases.cpp network/promises.cpp
  network/registered_memory.cpp network/survivor_tree.cpp
  network/batching.cpp network/confirmation.cpp network/delivery.cpp network/losses.cpp
  network/profiling_tool.cpp network/replies.cpp
  network/endpoint.cpp network/frames.cpp network/helper_thread.cpp network/rings.cpp
  network/messaging.cpp network/placement.cpp network/plugins.cpp network/shutdown.cpp
  core/job/deadlock.cpp core/job/departures.cpp core/job/random_seed.cpp core/job/remote.cpp
  core/job/stall_survey.cpp core/data/direct_transfers.cpp core/data/prefetch.cpp
  core/data/read_ahead.cpp
  core/data/coarray.cpp core/data/copy.cpp core/data/copy_kernels.cpp core/data/network_rows.cpp
  core/data/network_sections.cpp core/data/leases.cpp core/data/section.cpp core/data/transfer.cpp
  core/coordination/allocation.cpp core/coordination/atomics.cpp core/coordination/collectives.cpp
  core/coordination/events.cpp core/coordination/critical_home.cpp
  core/coordination/locks.cpp core/coordination/network_collectives.cpp
  core/coordination/node_collectives.cpp core/coordination/node_group.cpp
  core/coordination/reduction.cpp core/coordination/sync_images.cpp core/coordination/team.cpp
  core/coordination/team_formation.cpp core/coordination/team_link.cpp
  core/coordination/version_buffer.cpp core/coordination/lock_word.cpp
  core/coordination/network_barrier.cpp core/coordination/segment.cpp
  core/coordination/survivors.cpp core/coordination/team_value.cpp
  core/lifecycle/debugger.cpp core/lifecycle/error_tagging.cpp core/lifecycle/error_termination.cpp
  core/lifecycle/output_forwarding.cpp core/lifecycle/killed_images.cpp
  core/lifecycle/start.cpp core/lifecycle/static_sharing.cpp core/lifecycle/termination.cpp
  diagnostics/memcheck.cpp diagnostics/site.cpp diagnostics/start.cpp
  diagnostics/check/access_log.cpp diagnostics/check/checker.cpp diagnostics/check/findings.cpp
  diagnostics/check/history.cpp diagnostics/check/meetings.cpp diagnostics/check/races.cpp
  diagnostics/check/footprint.cpp diagnostics/check/polling.cpp diagnostics/check/sync_points.cpp
  diagnostics/profile/profile.cpp diagnostics/profile/profile_file.cpp
  diagnostics/profile/profiler.cpp)
target_link_libraries(cafetto_runtime PUBLIC cafetto_launch)
find_package(nlohmann_json 3.10 REQUIRED)
target_link_libraries(cafetto_runtime PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(cafetto_runtime PRIVATE JSON_NO_IO)
file(RELATIVE_PATH lib_to_bin "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}")
target_compile_definitions(cafetto_runtime PRIVATE "CAFETTO_LIB_TO_BIN=\"${lib_to_bin}\"")
cafetto_compile_by_layer(cafetto_runtime)
# Tests wrap functions of these files, which the linker can do only between objects.
set_source_files_properties(network/messaging.cpp core/coordination/segment.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Debian's GCC ships libbacktrace by itself, and others only inside libgfortran's archive.
find_library(CAFETTO_BACKTRACE_LIBRARY NAMES libbacktrace.a libgfortran.a NO_CMAKE_FIND_ROOT_PATH
  HINTS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES} ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES})
if(CAFETTO_BACKTRACE_LIBRARY)
  target_compile_definitions(cafetto_runtime PRIVATE CAFETTO_HAS_BACKTRACE)
  target_link_libraries(cafetto_runtime PRIVATE "${CAFETTO_BACKTRACE_LIBRARY}")
  target_link_options(cafetto_runtime INTERFACE LINKER:--wrap=dl_iterate_phdr)
  set(CAFETTO_SOURCE_LINES "yes, with -g" PARENT_SCOPE)
else()
  set(CAFETTO_SOURCE_LINES "no: libbacktrace was not found" PARENT_SCOPE)
endif()

# Frame pointers lead api/statement.cpp to call sites. -fno-plt saves each call of an adapter a jump.
add_library(cafetto_frontend_flags INTERFACE)
target_compile_options(cafetto_frontend_flags INTERFACE -fno-omit-frame-pointer -fno-plt)
target_link_libraries(cafetto_frontend_flags INTERFACE cafetto_flags)

function(cafetto_add_shared_library library)
  set(exports "${PROJECT_SOURCE_DIR}/src/exports.map")
  add_library(${library} SHARED)
  target_link_libraries(${library} PRIVATE ${ARGN} cafetto_frontend_flags)
  target_link_options(${library} PRIVATE ${CAFETTO_STATIC_LIBSTDCXX}
    "LINKER:--version-script=${exports}" LINKER:-z,nodelete,--build-id)
  set_target_properties(${library} PROPERTIES SOVERSION 1 LINK_DEPENDS "${exports}")
endfunction()

# gfortran keeps the type tables of a module's types in its object file. They are the same in all
# versions, and Flang needs none.
function(cafetto_add_runtime library)
  cafetto_add_shared_library(${library} cafetto_api_objects cafetto_hooks cafetto_compiler_libraries
    $<TARGET_OBJECTS:cafetto_modules>)
  add_dependencies(${library} cafetto_modules cafetto_link_objects)
endfunction()

add_subdirectory(api)
cafetto_add_runtime(cafetto-api)
set_target_properties(cafetto-api PROPERTIES OUTPUT_NAME cafetto)  # the command has that name too
install(TARGETS cafetto-api)

add_subdirectory(frontend)
add_subdirectory(translator)
