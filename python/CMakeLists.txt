# The commands that are written in Python. Building them needs no Python: they are only copied.
set(destination "${CAFETTO_DATA_DIR}/python")
set(copies "${PROJECT_BINARY_DIR}/${destination}")

cafetto_add_data(cafetto_python "${destination}" *.py *.json *.css *.js)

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
