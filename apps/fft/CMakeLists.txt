# FFTW is under the GPL, so nothing outside this folder may link it.
find_library(FFTW_LIBRARY fftw3)
if(NOT FFTW_LIBRARY)
  message(STATUS "FFTW not found: cafetto-fft will not be built")
  return()
endif()
cafetto_add_application(fft
  fft.f90 fft_checks.f90 fft_fftw.f90 fft_natural.f90 fft_samples.f90 fft_transform.f90)
target_link_libraries(cafetto-fft PRIVATE "${FFTW_LIBRARY}")

# The yardstick is built only on request, since FFTW's MPI library may not match the MPI found.
find_package(MPI QUIET COMPONENTS C)
find_library(FFTW_MPI_LIBRARY fftw3_mpi)
find_path(FFTW_MPI_INCLUDE_DIR fftw3-mpi.h)
if(MPI_C_FOUND AND FFTW_MPI_LIBRARY AND FFTW_MPI_INCLUDE_DIR)
  add_executable(fftw-mpi-peer EXCLUDE_FROM_ALL fftw_mpi_peer.c)
  target_include_directories(fftw-mpi-peer SYSTEM PRIVATE "${FFTW_MPI_INCLUDE_DIR}")
  target_link_libraries(fftw-mpi-peer PRIVATE "${FFTW_MPI_LIBRARY}" "${FFTW_LIBRARY}" MPI::MPI_C m)
endif()
