cmake_minimum_required(VERSION 3.20)
project(Cafetto VERSION 0.1.0 DESCRIPTION "A Coarray Fortran runtime and toolkit"
        LANGUAGES C CXX Fortran)

option(CAFETTO_BUILD_APPS "Build the applications and the grid library" ON)
option(CAFETTO_BUILD_TESTS "Build the unit tests, which need doctest and RapidCheck" OFF)
option(CAFETTO_WERROR "Treat warnings as errors" OFF)
option(CAFETTO_ASSERTIONS "Check the runtime's invariants, as sanitized builds do" OFF)
set(CAFETTO_FORTRAN "${CMAKE_Fortran_COMPILER}" CACHE STRING "The compiler that caf wraps")
set(CAFETTO_PYTHON python3 CACHE STRING "The Python that the command cafetto runs")
set(CAFETTO_SANITIZE "" CACHE STRING "Sanitizers for the runtime, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()

set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Where libraries are installed")
include(GNUInstallDirs)
include(cmake/CompilerFlags.cmake)
include(cmake/DataFiles.cmake)

# The build folder is laid out like an installation, so its commands work where they are.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")
set(CAFETTO_DATA_DIR "${CMAKE_INSTALL_DATADIR}/cafetto")

add_subdirectory(src)
file(STRINGS "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cafetto/link-flags" CAFETTO_LINK_FLAGS)
file(STRINGS "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cafetto/link-flags-flang" CAFETTO_FLANG_LINK_FLAGS)
add_subdirectory(tools)
add_subdirectory(fortran)
add_subdirectory(python)
add_subdirectory(bench)
if(CAFETTO_BUILD_APPS)
  add_subdirectory(apps)
endif()
if(CAFETTO_BUILD_TESTS)
  add_subdirectory(tests/fuzz)
  add_subdirectory(tests/unit)
  add_subdirectory(tests/hooks)
  add_subdirectory(tests/memory_order)
  add_subdirectory(tests/simulation)
endif()

add_subdirectory(packaging)

install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/cafetto")
