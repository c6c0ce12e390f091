#include "translator/resolve/use_index.hpp"

#include "translator/resolve/modules.hpp"

namespace cafetto::translator {

UseIndex::UseIndex(const Scope& scope) {
  for (std::size_t position = 0; position < scope.uses.size(); ++position) {
    const Scope* module = scope.modules.find(scope.uses[position]->module);
    if (module == nullptr) continue;
    positions_.emplace(module, position);
    add(*module);
  }
}

void UseIndex::add(const Scope& module) {
  if (!added_.insert(&module).second) return;
  for (const auto& [name, symbol] : module.names) holders_.emplace(name, &module);
  for (const auto& [name, symbol] : module.types) holders_.emplace(name, &module);
  for (const auto& [name, import] : module.imports) holders_.emplace(name, &module);
  for (const Scope::Use* use : module.uses) {
    const Scope* used = module.modules.find(use->module);
    if (used == nullptr) continue;
    users_[used].push_back(&module);
    add(*used);
  }
}

std::set<std::size_t> UseIndex::positions(const std::string& name) const {
  std::vector<const Scope*> pending;
  for (auto [holder, end] = holders_.equal_range(name); holder != end; ++holder)
    pending.push_back(holder->second);
  std::set<const Scope*> seen;
  std::set<std::size_t> found;
  while (!pending.empty()) {
    const Scope* module = pending.back();
    pending.pop_back();
    if (!module->is_public(name) || !seen.insert(module).second) continue;
    for (auto [use, end] = positions_.equal_range(module); use != end; ++use)
      found.insert(use->second);
    if (const auto users = users_.find(module); users != users_.end())
      pending.insert(pending.end(), users->second.begin(), users->second.end());
  }
  return found;
}

}  // namespace cafetto::translator
