cmake_minimum_required(VERSION 3.20)
project(Ring LANGUAGES C Fortran)

find_package(Cafetto REQUIRED)
add_library(passing SHARED ../../src/ring.f90)
target_link_libraries(passing PUBLIC Cafetto::cafetto)

add_executable(ring ../../other_mains/main.c)
target_link_libraries(ring PRIVATE passing)
