// Which MPICH is loaded. One plug-in serves all versions, and their defects differ.
#pragma once

#include <sstream>
#include <string>
#include <utility>

namespace cafetto::transport {

// `version` is MPI_Get_library_version's text. False for any other library.
inline bool is_mpich_before(int major, int minor, const std::string& version) {
  std::istringstream words(version);
  std::string name;
  std::string label;
  std::pair<int, int> number;
  char dot = 0;
  words >> name >> label >> number.first >> dot >> number.second;
  return words && name == "MPICH" && label == "Version:" && number < std::pair(major, minor);
}

}  // namespace cafetto::transport
