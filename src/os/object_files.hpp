// What made an object file, and what it needs.
#pragma once

#include <string>
#include <vector>

namespace cafetto::os {

// The major versions of GCC that went into an ELF file, or into the members of an archive, as far
// as they call gfortran's coarray interface. Empty for any other file.
std::vector<int> gcc_versions_of_coarray_code(const std::string& path);

// The symbols that an ELF file, or the members of an archive, use without defining them.
std::vector<std::string> undefined_symbols(const std::string& path);

}  // namespace cafetto::os
