# Written for OpenCoarrays. The library asks for coarrays by itself, and only the program links.
cmake_minimum_required(VERSION 3.10)
project(Ring LANGUAGES Fortran)

find_package(OpenCoarrays REQUIRED)
set(CMAKE_Fortran_FLAGS -fcoarray=lib)

add_library(passing STATIC ../../src/ring.f90)
add_executable(ring ../../app/main.f90)
target_link_libraries(ring PRIVATE passing OpenCoarrays::caf_mpi)
