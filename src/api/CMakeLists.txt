# The library that translated programs call, and what they are linked with.
add_library(cafetto_api_objects OBJECT
  addresses.cpp allocatables.cpp allocator_hooks.cpp assignment.cpp cobounds.cpp collectives.cpp
  endings.cpp entry.cpp image_control.cpp images.cpp module_map.cpp objects.cpp serialization.cpp
  place.cpp scalars.cpp startup.cpp sync_variables.cpp transfers.cpp type_tables.cpp user_reduction.cpp
  view_cache.cpp views.cpp ../frontend/gfortran/libgfortran_hooks.cpp ../frontend/prif/endings.cpp)
target_link_libraries(cafetto_api_objects PRIVATE cafetto_frontend_flags)

# The command has the name cafetto.
add_library(cafetto-api SHARED)
cafetto_make_front_end(cafetto-api cafetto_api_objects)
# gfortran keeps the type tables of a module's types in its object file. They are the same in all
# versions, and Flang needs none.
target_link_libraries(cafetto-api PRIVATE $<TARGET_OBJECTS:cafetto_modules>)
set_target_properties(cafetto-api PROPERTIES OUTPUT_NAME cafetto)
install(TARGETS cafetto-api)

# Linked into users' programs, so they have none of our sanitizers, and no link-time bytecode.
set(folder "${CMAKE_INSTALL_LIBDIR}/cafetto")
foreach(name start flang_output)
  set(object "${PROJECT_BINARY_DIR}/${folder}/${name}.o")
  add_custom_command(OUTPUT "${object}" DEPENDS ${name}.c COMMENT "Building ${name}.o"
    COMMAND "${CMAKE_C_COMPILER}" -O2 -fPIC -c "${CMAKE_CURRENT_SOURCE_DIR}/${name}.c"
            -o "${object}" VERBATIM)
  list(APPEND objects "${object}")
endforeach()
add_custom_target(cafetto_link_objects ALL DEPENDS ${objects})
add_dependencies(cafetto-api cafetto_modules cafetto_link_objects)
configure_file(link-flags "${PROJECT_BINARY_DIR}/${folder}/link-flags" COPYONLY)
configure_file(link-flags-flang "${PROJECT_BINARY_DIR}/${folder}/link-flags-flang" COPYONLY)
install(FILES ${objects} link-flags link-flags-flang DESTINATION "${folder}")
