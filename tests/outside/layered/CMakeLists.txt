cmake_minimum_required(VERSION 3.20)
project(Layered LANGUAGES Fortran)

add_library(parts STATIC src/holder.f90 src/legacy.f src/marks.f90 src/reading.f90)
target_include_directories(parts PRIVATE src)
add_executable(layered app/main.F90)
target_link_libraries(layered PRIVATE parts)

if(NOT CMAKE_Fortran_COMPILER MATCHES "caf$")
  find_package(Cafetto REQUIRED)
  target_link_libraries(parts PUBLIC Cafetto::cafetto)
endif()
