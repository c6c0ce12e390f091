# What other projects' builds look for, the manuals, and the binary packages.
option(CAFETTO_OPENCOARRAYS_NAMES
  "Also answer to OpenCoarrays' names: caf, cafrun, -lcaf_mpi, caf.pc and its CMake package" ON)

include(CMakePackageConfigHelpers)

if(CAFETTO_OPENCOARRAYS_NAMES)
  set(CAF caf)
  set(CAFRUN cafrun)
else()
  set(CAF cafetto-caf)
  set(CAFRUN cafetto-cafrun)
endif()
set_target_properties(caf PROPERTIES OUTPUT_NAME ${CAF})
set_target_properties(cafrun PROPERTIES OUTPUT_NAME ${CAFRUN})

# Installed files find each other by relative paths, so that an installation can be moved.
file(RELATIVE_PATH LIB_TO_BIN "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}")
file(RELATIVE_PATH LIB_TO_INCLUDE "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(pkgconfig_folder "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
set(doc_folder "${CMAKE_INSTALL_DATADIR}/doc/cafetto")

# Fills in a template as `destination`, in the build folder and in the installation.
function(cafetto_install_template template destination)
  configure_file("${template}" "${PROJECT_BINARY_DIR}/${destination}" @ONLY)
  get_filename_component(folder "${destination}" DIRECTORY)
  install(FILES "${PROJECT_BINARY_DIR}/${destination}" DESTINATION "${folder}")
endfunction()

function(cafetto_install_cmake_package name version compatibility)
  set(folder "${CMAKE_INSTALL_LIBDIR}/cmake/${name}")
  cafetto_install_template(cmake/${name}Config.cmake.in "${folder}/${name}Config.cmake")
  set(version_file "${PROJECT_BINARY_DIR}/${folder}/${name}ConfigVersion.cmake")
  write_basic_package_version_file("${version_file}"
    VERSION ${version} COMPATIBILITY ${compatibility})
  install(FILES "${version_file}" DESTINATION "${folder}")
endfunction()

list(JOIN CAFETTO_LINK_FLAGS " " LINK_FLAGS)
list(JOIN CAFETTO_FLANG_LINK_FLAGS " " FLANG_LINK_FLAGS)
cafetto_install_cmake_package(Cafetto ${PROJECT_VERSION} SameMinorVersion)

# One set of flags serves every gfortran, so the names with a version are only other names.
set(FAMILY gfortran)
foreach(suffix "" -gfortran12 -gfortran13 -gfortran14 -gfortran15 -gfortran16)
  cafetto_install_template(pkgconfig/cafetto.pc.in "${pkgconfig_folder}/cafetto${suffix}.pc")
endforeach()
set(FAMILY Flang)
set(MORE_LIBS " -Wl,\${libdir}/cafetto/flang_output.o ${FLANG_LINK_FLAGS}")
cafetto_install_template(pkgconfig/cafetto.pc.in "${pkgconfig_folder}/cafetto-flang.pc")

if(CAFETTO_OPENCOARRAYS_NAMES)
  include(OpenCoarraysNames.cmake)
endif()

set(man_folder "${CMAKE_INSTALL_MANDIR}/man1")
cafetto_install_template(../man/caf.1.in "${man_folder}/${CAF}.1")
cafetto_install_template(../man/cafrun.1.in "${man_folder}/${CAFRUN}.1")
cafetto_install_template(../man/cafetto.1.in "${man_folder}/cafetto.1")
install(DIRECTORY ../docs ../examples DESTINATION "${doc_folder}"
        FILES_MATCHING PATTERN *.md PATTERN *.svg PATTERN *.png PATTERN *.f90)
install(FILES ../README.md DESTINATION "${doc_folder}" OPTIONAL)

include(BinaryPackages.cmake)
