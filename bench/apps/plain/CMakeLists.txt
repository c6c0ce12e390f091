# The applications as plain MPI programs, with no runtime, thread or translator of Cafetto's. Only
# `--comm mpi` works. It takes gfortran 12 to 14:
#   cmake -S bench/apps/plain -B build/plain && cmake --build build/plain
cmake_minimum_required(VERSION 3.20)
project(CafettoPlainApplications VERSION 0.1.0 LANGUAGES C Fortran)
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_INSTALL_LIBDIR lib)
include(GNUInstallDirs)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CAFETTO_GRID_SHMEM OFF CACHE BOOL "")

find_package(MPI 3 REQUIRED COMPONENTS C)
add_library(plain_images STATIC images.c)
target_link_libraries(plain_images PUBLIC MPI::MPI_C)
add_library(cafetto_coarrays INTERFACE)
target_compile_options(cafetto_coarrays INTERFACE $<$<COMPILE_LANGUAGE:Fortran>:-fcoarray=lib>)
target_link_libraries(cafetto_coarrays INTERFACE plain_images)
add_subdirectory(../../../apps apps)
