# Leaves coarrays to the compiler: FC=caf.
cmake_minimum_required(VERSION 3.20)
project(Ring LANGUAGES Fortran)

add_executable(ring ../../src/ring.f90 ../../app/main.f90)
