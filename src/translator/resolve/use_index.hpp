// Tells which of a scope's USE statements without ONLY can give a name, so that a scope with
// thousands of them need not ask each for every name.
#pragma once

#include "translator/resolve/symbols.hpp"

namespace cafetto::translator {

class UseIndex {
 public:
  explicit UseIndex(const Scope& scope);

  // Positions in Scope::uses, in order. Renaming may still keep the name out.
  [[nodiscard]] std::set<std::size_t> positions(const std::string& name) const;

 private:
  void add(const Scope& module);

  std::unordered_multimap<const Scope*, std::size_t> positions_;
  std::unordered_multimap<std::string_view, const Scope*> holders_;
  std::unordered_map<const Scope*, std::vector<const Scope*>> users_;
  std::set<const Scope*> added_;
};

}  // namespace cafetto::translator
