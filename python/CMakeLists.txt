# The commands that are written in Python. Building them needs no Python: they are only copied.
set(destination "${CAFETTO_DATA_DIR}/python")
set(copies "${PROJECT_BINARY_DIR}/${destination}")

file(GLOB_RECURSE sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS
     *.py *.json *.css *.js)
foreach(source IN LISTS sources)
  add_custom_command(OUTPUT "${copies}/${source}" DEPENDS "${source}" COMMENT "Copying ${source}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/${source}" "${copies}/${source}"
    VERBATIM)
  get_filename_component(folder "${destination}/${source}" DIRECTORY)
  install(FILES "${source}" DESTINATION "${folder}")
endforeach()
list(TRANSFORM sources PREPEND "${copies}/")
add_custom_target(cafetto_python ALL DEPENDS ${sources})

# Paths are relative to this file, so that an installation can be moved.
set(installed "${CMAKE_INSTALL_FULL_DATADIR}/cafetto/python")
file(RELATIVE_PATH to_bin "${installed}" "${CMAKE_INSTALL_FULL_BINDIR}")
file(RELATIVE_PATH to_lib "${installed}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(GENERATE OUTPUT "${copies}/installation.json" CONTENT "{
  \"version\": \"${PROJECT_VERSION}\",
  \"build_type\": \"${CMAKE_BUILD_TYPE}\",
  \"compiler\": \"${CMAKE_Fortran_COMPILER_ID} Fortran ${CMAKE_Fortran_COMPILER_VERSION}\",
  \"bin\": \"${to_bin}\",
  \"lib\": \"${to_lib}\",
  \"caf\": \"$<TARGET_FILE_NAME:caf>\",
  \"cafrun\": \"$<TARGET_FILE_NAME:cafrun>\"
}
")
install(FILES "${copies}/installation.json" DESTINATION "${destination}")
