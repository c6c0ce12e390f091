file(RELATIVE_PATH CAFETTO_BIN_TO_LIB "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH CAFETTO_BIN_TO_DATA "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_FULL_DATADIR}/cafetto")
file(RELATIVE_PATH CAFETTO_LIB_TO_BIN "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}")

set(api "${PROJECT_SOURCE_DIR}/fortran/cafetto_api.f90")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${api}")
file(STRINGS "${api}" CAFETTO_API_PROCEDURES REGEX "^ *end (function|subroutine) ")
list(TRANSFORM CAFETTO_API_PROCEDURES REPLACE ".* " "")
list(JOIN CAFETTO_API_PROCEDURES " " CAFETTO_API_PROCEDURES)
configure_file(build_info.hpp.in build_info.hpp @ONLY)

add_library(cafetto_tool_support STATIC arguments.cpp compiler.cpp host_list.cpp installation.cpp
  linking.cpp mpi_launch.cpp mpi_watch.cpp scratch.cpp
  input_relay.cpp pmi_relay.cpp shepherd.cpp shepherd_protocol.cpp)
set_target_properties(cafetto_tool_support PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(cafetto_tool_support PUBLIC . "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(cafetto_tool_support PUBLIC cafetto_launch PRIVATE cafetto_object_files)
set_property(SOURCE linking.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)  # spares cafrun libelf

foreach(tool caf cafrun cafetto)
  add_executable(${tool} ${tool}.cpp)
  target_link_libraries(${tool} PRIVATE cafetto_tool_support)
  # Loading libstdc++ would take longer than starting a small job.
  target_link_options(${tool} PRIVATE ${CAFETTO_STATIC_LIBSTDCXX})
  install(TARGETS ${tool})
endforeach()

add_subdirectory(stand_ins)
add_dependencies(caf cafetto-stand-in)
