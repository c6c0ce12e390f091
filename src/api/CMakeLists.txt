# The entry points of libcafetto.
add_library(cafetto_api_objects OBJECT
  adapter.cpp addressed.cpp addresses.cpp allocatables.cpp allocator_hooks.cpp assignment.cpp
  cobounds.cpp collectives.cpp data_steps.cpp endings.cpp entry.cpp image_control.cpp images.cpp module_map.cpp
  notes.cpp objects.cpp place.cpp prefetching.cpp requests.cpp scalars.cpp serialization.cpp
  startup.cpp statement.cpp step.cpp strips.cpp
  sync_variables.cpp transfers.cpp type_description.cpp
  type_tables.cpp user_reduction.cpp view_cache.cpp views.cpp windows.cpp
  extensions/extensions.cpp extensions/mpi_hooks.cpp extensions/shmem_hooks.cpp)
target_link_libraries(cafetto_api_objects PUBLIC cafetto_runtime PRIVATE cafetto_frontend_flags)

configure_file(cafetto.h "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR}/cafetto.h" COPYONLY)
install(FILES cafetto.h TYPE INCLUDE)
