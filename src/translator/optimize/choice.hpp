// Chooses the nests that get a second, fast version.
#pragma once

#include "translator/optimize/plan.hpp"

namespace cafetto::translator {

struct Plans {
  // For a nest whose fast version cannot be written after all.
  void withdraw(const Node& first, std::string_view cause);

  std::set<std::size_t> coindexing;  // the statements with an image selector
  std::map<const Node*, Plan> by_first_node;
  std::vector<Diagnostic> remarks;  // what was done with each loop, or what prevented it
};

Plans choose_nests(const Source& source, const Program& program);

}  // namespace cafetto::translator
