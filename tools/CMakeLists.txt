file(RELATIVE_PATH CAFETTO_BIN_TO_LIB "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH CAFETTO_BIN_TO_DATA "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_FULL_DATADIR}/cafetto")
configure_file(build_info.hpp.in build_info.hpp @ONLY)

add_library(cafetto_tool_support STATIC compiler.cpp host_list.cpp installation.cpp
  instrumentation.cpp mpi_launch.cpp
  mpi_watch.cpp)
set_target_properties(cafetto_tool_support PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(cafetto_tool_support PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(cafetto_tool_support PUBLIC cafetto_launch)

foreach(tool caf cafrun cafetto)
  add_executable(${tool} ${tool}.cpp)
  target_link_libraries(${tool} PRIVATE cafetto_tool_support)
  # Loading libstdc++ would take longer than starting a small job.
  target_link_options(${tool} PRIVATE ${CAFETTO_STATIC_LIBSTDCXX})
  install(TARGETS ${tool})
endforeach()
