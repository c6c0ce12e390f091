// What made an object file.
#pragma once

#include <string>
#include <vector>

namespace cafetto::os {

// The major versions of GCC that went into an ELF file, or into the members of an archive, as far
// as they call gfortran's coarray interface. Empty for any other file.
std::vector<int> gcc_versions_of_coarray_code(const std::string& path);

}  // namespace cafetto::os
