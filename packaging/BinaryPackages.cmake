# `cpack` in the build folder makes a relocatable tarball and a Debian package.
set(CPACK_GENERATOR TGZ)
find_program(CAFETTO_DPKG_SHLIBDEPS dpkg-shlibdeps)
mark_as_advanced(CAFETTO_DPKG_SHLIBDEPS)
if(CAFETTO_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_NAME cafetto)
set(CPACK_PACKAGE_VENDOR "The Cafetto authors")
set(CPACK_PACKAGE_CONTACT "The Cafetto authors" CACHE STRING "The maintainer of the packages")
set(CPACK_PACKAGE_FILE_NAME "cafetto-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DESCRIPTION "Runs coarray Fortran programs on one machine through shared memory,
and on several through MPI. Includes a compiler wrapper and a launcher.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR "")
# Leaves out the component "tests".
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};Unspecified;/")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS gfortran)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin | mpich, python3, python3-numpy, python3-matplotlib")
if(CAFETTO_OPENCOARRAYS_NAMES)
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS
    "libcoarrays-dev, libcoarrays-openmpi-dev, libcoarrays-mpich-dev")
endif()

set(CPACK_CAFETTO_APPS_NATIVE OFF)
if(CAFETTO_BUILD_APPS AND CAFETTO_APPS_NATIVE)
  set(CPACK_CAFETTO_APPS_NATIVE ON)
endif()
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/WarnIfNative.cmake")

include(CPack)
