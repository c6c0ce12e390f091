// Which gfortran compiled a file's coarray code.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "os/object_files.hpp"

namespace cafetto::gfortran {

// The major versions of GCC that went into an ELF file, or into the members of an archive, as far
// as they call gfortran's coarray interface. Empty for any other file.
inline std::vector<int> gcc_versions_of_coarray_code(const std::string& path) {
  const auto is_coarray_call = [](auto& symbol) { return symbol.starts_with("_gfortran_caf_"); };
  std::vector<int> versions;
  for (const os::ObjectFile& object : os::read_object_files(path)) {
    if (std::ranges::none_of(object.undefined_symbols, is_coarray_call)) continue;
    for (const std::string& comment : object.comments) {  // "GCC: (PACKAGE) MAJOR.MINOR.PATCH"
      const std::size_t package_end = comment.rfind(") ");
      if (!comment.starts_with("GCC: (") || package_end == std::string::npos) continue;
      versions.push_back(static_cast<int>(std::strtol(&comment[package_end + 2], nullptr, 10)));
    }
  }
  return versions;
}

}  // namespace cafetto::gfortran
