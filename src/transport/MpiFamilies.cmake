# Sets mpi_families to those that are installed, and FAMILY_headers, FAMILY_library and
# FAMILY_folders for each. FindMPI finds only one MPI, so this asks the compiler wrappers, and the
# first of each family wins.
set(CAFETTO_MPI_COMPILERS "${MPI_C_COMPILER};mpicc;mpicc.openmpi;mpicc.mpich" CACHE STRING
    "The MPI compiler wrappers to build transports for; empty for none")

# Sets family, which is empty if `name` is no wrapper that we know, and wrapper, folders, header
# and library.
macro(cafetto_inspect_mpi_wrapper name)
  set(family "")
  unset(wrapper)
  unset(header)
  unset(library)
  if(NOT "${name}" STREQUAL "")
    find_program(wrapper "${name}" NO_CACHE)
  endif()
  if(wrapper)
    execute_process(COMMAND "${wrapper}" -show OUTPUT_VARIABLE command ERROR_QUIET)
    separate_arguments(folders UNIX_COMMAND "${command}")
    list(FILTER folders INCLUDE REGEX "^-[IL].")
    list(TRANSFORM folders REPLACE "^-[IL]" "")
    find_file(header mpi.h PATHS ${folders} NO_DEFAULT_PATH NO_CACHE)
    find_library(library NAMES mpich mpi NAMES_PER_DIR HINTS ${folders} NO_CACHE)
  endif()
  if(header AND library)
    file(STRINGS "${header}" marks REGEX "^#define (OPEN_MPI|MPICH_VERSION) ")
    if(marks MATCHES "OPEN_MPI")
      set(family openmpi)
    elseif(marks MATCHES "MPICH")
      set(family mpich)
    endif()
  endif()
endmacro()

set(mpi_families "")
foreach(name IN LISTS CAFETTO_MPI_COMPILERS)
  cafetto_inspect_mpi_wrapper("${name}")
  if(NOT family OR family IN_LIST mpi_families)
    continue()
  endif()
  list(APPEND mpi_families ${family})
  get_filename_component(${family}_headers "${header}" DIRECTORY)
  set(${family}_folders ${folders})

  # Where that MPI is, for when neither the program nor the launcher says.
  file(REAL_PATH "${library}" library)
  string(REGEX REPLACE "(\\.so\\.[0-9]+).*$" "\\1" ${family}_library "${library}")
  string(REGEX REPLACE "mpicc([^/]*)$" "mpiexec\\1" launcher "${wrapper}")
  string(TOUPPER ${family} upper)
  set_property(TARGET cafetto_mpi_defaults APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
    "CAFETTO_${upper}_LIBRARY=\"${${family}_library}\"" "CAFETTO_${upper}_LAUNCHER=\"${launcher}\"")
endforeach()
