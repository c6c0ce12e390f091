// Where a value holds addresses of type tables and procedures, which differ from image to image.
#pragma once

#include <map>
#include <vector>

#include "api/module_map.hpp"
#include "api/type_description.hpp"

namespace cafetto::api {

// The elements in a value or in one of its components, as far as the compiler describes them.
struct Elements {
  const void* type_table = nullptr;
  std::size_t count = 0;
};

// Offsets count from the start of the block.
struct BlockLayout {
  std::vector<std::size_t> addresses;          // words that hold one, unless it lies in no module
  std::map<std::size_t, Elements> components;  // by the word that points to them
};

Elements single_value(const TypeDescription& type);

BlockLayout layout_of(Bytes block, Elements elements, TypeDescription::Tables tables,
                      const ModuleMap& modules);

}  // namespace cafetto::api
