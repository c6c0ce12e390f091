set(folder "${CMAKE_INSTALL_LIBDIR}/cafetto/stand-ins")
add_executable(cafetto-stand-in
  collect2.cpp dependencies.cpp f951.cpp flang.cpp gcc_driver.cpp main.cpp translation.cpp)
set_target_properties(cafetto-stand-in PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  OUTPUT_NAME f951 RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
target_link_libraries(cafetto-stand-in PRIVATE cafetto_tool_support)
target_link_options(cafetto-stand-in PRIVATE ${CAFETTO_STATIC_LIBSTDCXX})
install(TARGETS cafetto-stand-in DESTINATION "${folder}")

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
foreach(name collect2 flang)
  file(CREATE_LINK f951 "${PROJECT_BINARY_DIR}/${folder}/${name}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/${folder}/${name}" DESTINATION "${folder}")
endforeach()
add_dependencies(cafetto-stand-in cafetto-translate)
