cmake_minimum_required(VERSION 3.20)
project(Ring LANGUAGES Fortran)

find_package(Cafetto 0.1 REQUIRED)
add_executable(ring ../../src/ring.f90 ../../other_mains/uses_cafetto.f90)
target_link_libraries(ring PRIVATE Cafetto::cafetto)

enable_testing()
add_test(NAME ring COMMAND Cafetto::cafrun -n 4 $<TARGET_FILE:ring>)
