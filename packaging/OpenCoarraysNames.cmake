# The files by which a build written for OpenCoarrays finds Cafetto.

# What such a build is told when it asks for a version.
set(OPENCOARRAYS_VERSION 2.10.3)

cafetto_install_cmake_package(OpenCoarrays ${OPENCOARRAYS_VERSION} AnyNewerVersion)

# Meson asks for Debian's name first, so caf.pc alone would lose to Debian's OpenCoarrays.
foreach(name caf caf-openmpi)
  cafetto_install_template(pkgconfig/caf.pc.in "${pkgconfig_folder}/${name}.pc")
endforeach()

if(NOT CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  return()  # The libraries stand for the build's own gfortran, and there is none.
endif()
string(REGEX MATCH "^[0-9]+" generation "${CMAKE_Fortran_COMPILER_VERSION}")
if(generation LESS 15)
  set(generation 12)
endif()

# For the linker only. A libcaf_mpi.so.3 would also capture programs linked to OpenCoarrays.
file(MAKE_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
foreach(name caf_mpi caf_openmpi caf_mpich)
  set(alias "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lib${name}.so")
  file(CREATE_LINK libcafetto-gfortran${generation}.so "${alias}" SYMBOLIC)
  install(FILES "${alias}" TYPE LIB)
endforeach()

# Our opencoarrays module has no object code, so its archive is empty.
set(archive "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libopencoarrays_mod.a")
file(CONFIGURE OUTPUT "${archive}" CONTENT "!<arch>\n")
install(FILES "${archive}" TYPE LIB)
