# The applications, as part of Cafetto's build or alone with any coarray compiler:
#   FC=caf cmake -S apps -B build/apps
cmake_minimum_required(VERSION 3.20)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(CafettoApplications VERSION 0.1.0 LANGUAGES C Fortran)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
  endif()
  set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Where libraries are installed")
  include(GNUInstallDirs)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}")
  add_library(cafetto_coarrays INTERFACE)  # The compiler wrapper supplies everything.
endif()

option(CAFETTO_APPS_NATIVE "Tune the applications for this machine's processor" ON)
option(CAFETTO_APPS_OPENMP "Run the applications' kernels on OpenMP threads" OFF)

if(NOT TARGET cafetto_grid)
  add_subdirectory(../fortran/grid grid)
endif()

include(CheckFortranCompilerFlag)
add_library(cafetto_app_flags INTERFACE)
target_compile_options(cafetto_app_flags INTERFACE
  "$<$<Fortran_COMPILER_ID:GNU>:-Wall;-Wextra>" -fopenmp-simd)
if(CAFETTO_APPS_NATIVE)
  check_fortran_compiler_flag(-march=native CAFETTO_HAS_MARCH_NATIVE)
  target_compile_options(cafetto_app_flags INTERFACE
    $<$<BOOL:${CAFETTO_HAS_MARCH_NATIVE}>:-march=native>)
endif()
if(CAFETTO_APPS_OPENMP)
  target_compile_options(cafetto_app_flags INTERFACE -fopenmp)
  target_link_options(cafetto_app_flags INTERFACE -fopenmp)
endif()

# For a kernel with more streams than a processor's own prefetcher follows, and too much arithmetic
# for it to run far ahead. GCC prefetches them all only if its limits are lifted.
function(cafetto_prefetch_streams cycles_ahead)
  if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS
      -fprefetch-loop-arrays --param=prefetch-latency=${cycles_ahead}
      --param=simultaneous-prefetches=1000
      --param=prefetch-min-insn-to-mem-ratio=0 --param=min-insn-to-prefetch-ratio=0)
  endif()
endfunction()

add_subdirectory(common)

# cafetto_add_application(himeno a.f90 b.f90) builds and installs the target cafetto-himeno.
function(cafetto_add_application name)
  add_executable(cafetto-${name} ${ARGN})
  target_include_directories(cafetto-${name} PRIVATE .)  # Or CMake overlooks INCLUDE lines.
  target_link_libraries(cafetto-${name} PRIVATE cafetto_app_common)
  cafetto_depend_on_translator(cafetto-${name})
  set_target_properties(cafetto-${name} PROPERTIES
    LINKER_LANGUAGE Fortran INSTALL_RPATH_USE_LINK_PATH ON)
  set_property(TARGET cafetto-${name} APPEND PROPERTY
    INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
  install(TARGETS cafetto-${name})
endfunction()

file(GLOB applications CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER applications EXCLUDE REGEX "/common/CMakeLists.txt$")
foreach(application IN LISTS applications)
  get_filename_component(folder "${application}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
