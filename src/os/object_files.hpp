// What made an object file, and what it needs. The target cafetto_object_files holds this alone,
// so that the runtime does not load libelf.
#pragma once

#include <string>
#include <vector>

namespace cafetto::os {

struct ObjectFile {
  std::vector<std::string> undefined_symbols;
  std::vector<std::string> comments;  // with which compilers and linkers sign their work
};

// An ELF file, or those in an archive. Any other file holds none.
std::vector<ObjectFile> read_object_files(const std::string& path);

// Of all of them.
std::vector<std::string> undefined_symbols(const std::string& path);

}  // namespace cafetto::os
