find_path(CAFETTO_ARMCI_INCLUDE_DIR armcix.h DOC "The headers of ARMCI-MPI")
if(NOT CAFETTO_ARMCI_INCLUDE_DIR)
  cafetto_omit_transport(armci "" "the headers of ARMCI-MPI were not found")
  return()
endif()

foreach(family IN LISTS mpi_families)
  string(TOUPPER ${family} upper)
  # Where a distribution has no library for each MPI, the only one goes with the default MPI.
  set(names armci-${family})
  if(mpi_families MATCHES "^${family}")
    list(APPEND names armci)
  endif()
  find_library(CAFETTO_ARMCI_${upper}_LIBRARY NAMES ${names} DOC "ARMCI-MPI for ${family}")
  set(library "${CAFETTO_ARMCI_${upper}_LIBRARY}")
  if(NOT library)
    cafetto_omit_transport(armci ${family} "ARMCI-MPI was not found")
    continue()
  endif()
  # plugin.cpp explains the stand-in for stderr.
  cafetto_links_into_plugin(usable [[
    __attribute__((visibility("hidden"))) void* stderr;
    int ARMCI_Init(void);
    int probe(void) { return ARMCI_Init(); }]] "${library}")
  if(NOT usable)
    cafetto_omit_transport(armci ${family} "${library} was not compiled with -fPIC")
    continue()
  endif()
  cafetto_add_transport(armci ${family} "${library}")
  target_include_directories(transport-armci-${family} SYSTEM PRIVATE
    "${CAFETTO_ARMCI_INCLUDE_DIR}")
  target_link_libraries(transport-armci-${family} PRIVATE "${library}" Threads::Threads m)
endforeach()
