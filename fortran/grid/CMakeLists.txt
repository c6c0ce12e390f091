# The structured-grid library. Whoever adds this folder provides the target cafetto_coarrays.
option(CAFETTO_GRID_MPI "Build the MPI strategies if MPI is found" ON)
option(CAFETTO_GRID_SHMEM "Build the OpenSHMEM strategies if OpenSHMEM is found" ON)

# Has the target's Fortran compiled again when a translator that is part of the build changes.
function(cafetto_depend_on_translator target)
  get_target_property(translator cafetto_coarrays INTERFACE_CAFETTO_TRANSLATOR)
  if(translator)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "[.][fF]90$")
    set_property(SOURCE ${sources} APPEND PROPERTY OBJECT_DEPENDS "${translator}")
  endif()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.f90 strategies/*.f90 redistribution/*.f90 redistribution/*.c)
add_library(cafetto_grid STATIC ${sources} file_calls.c)
set(modules "${CMAKE_CURRENT_BINARY_DIR}/modules")
set_target_properties(cafetto_grid PROPERTIES
  OUTPUT_NAME cafetto-grid Fortran_MODULE_DIRECTORY "${modules}" POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")
target_include_directories(cafetto_grid INTERFACE "${modules}" PRIVATE .)
target_compile_options(cafetto_grid PRIVATE
  "$<$<NOT:$<COMPILE_LANG_AND_ID:Fortran,LLVMFlang>>:-Wall;-Wextra>")
target_link_libraries(cafetto_grid PUBLIC cafetto_coarrays)
cafetto_depend_on_translator(cafetto_grid)

set(optional_libraries "")
if(CAFETTO_GRID_MPI)
  find_package(MPI 3 COMPONENTS C)
endif()
if(CAFETTO_GRID_MPI AND MPI_C_FOUND)
  target_sources(cafetto_grid PRIVATE strategies/mpi_calls.c)
  target_compile_definitions(cafetto_grid PUBLIC CAFETTO_HAVE_MPI)
  target_include_directories(cafetto_grid SYSTEM PUBLIC
    "$<$<COMPILE_LANGUAGE:C>:${MPI_C_INCLUDE_DIRS}>")
  list(APPEND optional_libraries ${MPI_C_LIBRARIES})
  # One program cannot hold two MPI libraries, so OpenSHMEM must be the one that comes with MPI.
  list(GET MPI_C_LIBRARIES 0 mpi_library)
  get_filename_component(mpi_folder "${mpi_library}" DIRECTORY)
  set(shmem_headers HINTS ${MPI_C_INCLUDE_DIRS} NO_DEFAULT_PATH)
  set(shmem_libraries HINTS "${mpi_folder}" NO_DEFAULT_PATH)
else()
  target_sources(cafetto_grid PRIVATE strategies/mpi_absent.c)
endif()

if(CAFETTO_GRID_SHMEM)
  find_path(SHMEM_INCLUDE_DIR shmem.h ${shmem_headers})
  find_library(SHMEM_LIBRARY NAMES oshmem sma ${shmem_libraries})
endif()
if(CAFETTO_GRID_SHMEM AND SHMEM_INCLUDE_DIR AND SHMEM_LIBRARY)
  target_sources(cafetto_grid PRIVATE strategies/shmem_calls.c)
  target_include_directories(cafetto_grid SYSTEM PRIVATE
    "$<$<COMPILE_LANGUAGE:C>:${SHMEM_INCLUDE_DIR}>")
  list(PREPEND optional_libraries "${SHMEM_LIBRARY}")
else()
  target_sources(cafetto_grid PRIVATE strategies/shmem_absent.c)
endif()
target_link_libraries(cafetto_grid PUBLIC ${optional_libraries})

list(JOIN optional_libraries " " optional_libraries)
configure_file(cafetto-grid.pc.in cafetto-grid.pc @ONLY)
install(TARGETS cafetto_grid)
install(DIRECTORY "${modules}/" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/cafetto-grid")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/cafetto-grid.pc"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
