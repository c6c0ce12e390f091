# Installs the files of the current folder that match the patterns, and copies them to the same
# place in the build folder.
function(cafetto_add_data target destination)
  set(copies "${PROJECT_BINARY_DIR}/${destination}")
  file(GLOB_RECURSE sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS ${ARGN})
  foreach(source IN LISTS sources)
    add_custom_command(OUTPUT "${copies}/${source}" DEPENDS "${source}" COMMENT "Copying ${source}"
      COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/${source}"
              "${copies}/${source}" VERBATIM)
    get_filename_component(folder "${destination}/${source}" DIRECTORY)
    install(FILES "${source}" DESTINATION "${folder}")
  endforeach()
  list(TRANSFORM sources PREPEND "${copies}/")
  add_custom_target(${target} ALL DEPENDS ${sources})
endfunction()
