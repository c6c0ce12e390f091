# `cafetto bench` compiles its programs when it runs, with the compilers that are there then.
set(destination "${CAFETTO_DATA_DIR}/bench")
set(copies "${PROJECT_BINARY_DIR}/${destination}")

file(GLOB_RECURSE sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS
     suite/*.[fF]90 limits/*.f90 yardstick/*.f90 yardstick/*.c)
foreach(source IN LISTS sources)
  add_custom_command(OUTPUT "${copies}/${source}" DEPENDS "${source}" COMMENT "Copying ${source}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/${source}" "${copies}/${source}"
    VERBATIM)
  get_filename_component(folder "${destination}/${source}" DIRECTORY)
  install(FILES "${source}" DESTINATION "${folder}")
endforeach()
list(TRANSFORM sources PREPEND "${copies}/")
add_custom_target(cafetto_bench_sources ALL DEPENDS ${sources})
install(PROGRAMS yardstick/two-hosts.sh DESTINATION "${destination}/yardstick")
