// Which MPICH is loaded. One plug-in serves all versions, and their defects differ.
#pragma once

#include <mpi.h>

#include <array>
#include <string>
#include <string_view>

namespace cafetto::transport {

inline bool library_version_has(std::string_view part) {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  return std::string_view(text.data()).find(part) != std::string_view::npos;
}

// Before version 4.`minor`.
inline bool is_mpich_before_4(int minor) {
  while (--minor >= 0) {
    if (library_version_has("Version:\t4." + std::to_string(minor))) return true;
  }
  return library_version_has("Version:\t3.");
}

}  // namespace cafetto::transport
