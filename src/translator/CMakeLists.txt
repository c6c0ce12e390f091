find_package(ZLIB REQUIRED)  # gfortran's module files are compressed.

file(GLOB_RECURSE steps RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM steps main.cpp)
add_library(cafetto_translator STATIC ${steps})
target_link_libraries(cafetto_translator PUBLIC cafetto_flags PRIVATE ZLIB::ZLIB)
# Higher levels double the time that it takes to build, and gain little on string handling.
target_compile_options(cafetto_translator PRIVATE $<$<CONFIG:Release>:-O1>)
cafetto_compile_by_layer(cafetto_translator)

add_executable(cafetto-translate main.cpp)
target_link_libraries(cafetto-translate PRIVATE cafetto_translator)
target_link_options(cafetto-translate PRIVATE ${CAFETTO_STATIC_LIBSTDCXX})
set_target_properties(cafetto-translate PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cafetto")
install(TARGETS cafetto-translate DESTINATION "${CMAKE_INSTALL_LIBDIR}/cafetto")
