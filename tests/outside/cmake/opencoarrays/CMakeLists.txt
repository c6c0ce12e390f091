# Written for OpenCoarrays, with one program for each of its targets.
cmake_minimum_required(VERSION 3.10)
project(Ring LANGUAGES Fortran)

find_package(OpenCoarrays 2.9 REQUIRED)

add_library(passing STATIC ../../src/ring.f90)
target_link_libraries(passing PRIVATE OpenCoarrays::caf_mpi)

add_executable(caf_mpi ../../app/main.f90)
add_executable(caf_mpi_static ../../app/main.f90)
add_executable(opencoarrays_mod ../../other_mains/uses_opencoarrays.f90)
foreach(name caf_mpi caf_mpi_static opencoarrays_mod)
  target_link_libraries(${name} PRIVATE passing OpenCoarrays::${name})
endforeach()

if(WITH_MPI)
  find_package(MPI REQUIRED)
  add_executable(with_mpi ../../other_mains/uses_mpi.f90)
  target_link_libraries(with_mpi PRIVATE MPI::MPI_Fortran passing OpenCoarrays::opencoarrays_mod)
endif()
