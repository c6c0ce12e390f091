# What stands between a program and its compiler's run-time library. These are part of libcafetto.so,
# which programs of both routes load before that library.
add_library(cafetto_hooks OBJECT flang_endings.cpp libgfortran.cpp)
target_link_libraries(cafetto_hooks PRIVATE cafetto_frontend_flags)
add_library(cafetto_compiler_libraries OBJECT compiler_libraries.cpp)
target_link_libraries(cafetto_compiler_libraries PRIVATE cafetto_flags)

# Linked into users' programs, so they have none of our sanitizers, and no link-time bytecode.
set(folder "${CMAKE_INSTALL_LIBDIR}/cafetto")
foreach(name start flang_output)
  set(object "${PROJECT_BINARY_DIR}/${folder}/${name}.o")
  add_custom_command(OUTPUT "${object}" DEPENDS ${name}.c ../../api/cafetto.h
    COMMAND "${CMAKE_C_COMPILER}" -O2 -fPIC "-I${PROJECT_SOURCE_DIR}/src"
            -c "${CMAKE_CURRENT_SOURCE_DIR}/${name}.c" -o "${object}"
    COMMENT "Building ${name}.o" VERBATIM)
  list(APPEND objects "${object}")
endforeach()
add_custom_target(cafetto_link_objects ALL DEPENDS ${objects})
configure_file(link-flags "${PROJECT_BINARY_DIR}/${folder}/link-flags" COPYONLY)
configure_file(link-flags-flang "${PROJECT_BINARY_DIR}/${folder}/link-flags-flang" COPYONLY)
install(FILES ${objects} link-flags link-flags-flang DESTINATION "${folder}")
