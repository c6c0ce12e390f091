#include "translator/resolve/symbols.hpp"

#include "translator/resolve/modules.hpp"
#include "translator/resolve/use_index.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

// Only an invalid program has a type that extends itself, or an interface that names itself.
constexpr int max_chain = 100;

// An index costs time for every name of the modules, wanted or not.
constexpr std::size_t most_uses_without_index = 64;

template <class Find>
auto along_ancestors(const Symbol* type, Find find) -> decltype(find(*type)) {
  for (int depth = 0; type != nullptr && depth < max_chain; ++depth) {
    if (const auto found = find(*type)) return found;
    type = type->type.definition();
  }
  return {};
}

const Symbol* named(const std::vector<Symbol*>& symbols, std::string_view name) {
  const auto found = std::ranges::find(symbols, name, &Symbol::name);
  return found == symbols.end() ? nullptr : *found;
}

bool has_final(const Type& type) {
  return along_ancestors(type.definition(), [](const Symbol& each) { return each.has("final"); });
}

bool is_no_pointer(const Symbol& component) { return !component.has("pointer"); }

}  // namespace

const Symbol* Link::type() const {
  if (target == nullptr && scope != nullptr && !name.empty()) target = scope->find_type(name);
  return target;
}

const Symbol* Link::procedure() const {
  if (target != nullptr || scope == nullptr || name.empty()) return target;
  // A specific procedure with the name of its generic one is kept under another key.
  target = scope->find(name + "()");
  return target = target != nullptr ? target : scope->find(name);
}

bool Type::is_builtin(std::string_view name) const {
  return along_ancestors(definition(), [&](const Symbol& each) {
    return is_one_of(each.module, {"iso_fortran_env", "cafetto_api", "cafetto"}) &&
           (each.name == name || each.name == text("cafetto_", name));
  });
}

const Symbol* Symbol::component(std::string_view wanted) const {
  return along_ancestors(this, [&](const Symbol& each) -> const Symbol* {
    auto& index = each.member_index;
    for (; each.members_indexed < each.members.size(); ++each.members_indexed) {
      const Symbol* member = each.members[each.members_indexed];
      index.emplace(member->name, member);
    }
    const auto found = index.find(wanted);
    return found == index.end() ? nullptr : found->second;
  });
}

const Symbol* Symbol::binding(std::string_view wanted) const {
  return along_ancestors(this, [&](const Symbol& each) { return named(each.bindings, wanted); });
}

const Symbol& Symbol::characteristics() const {
  const Symbol* symbol = this;
  for (int depth = 0; symbol->interface.procedure() != nullptr && depth < max_chain; ++depth) {
    symbol = symbol->interface.procedure();
  }
  return *symbol;
}

void Scope::collect_own(const std::string& wanted, bool is_type, Found& found) const {
  const auto& table = is_type ? types : names;
  if (const auto own = table.find(wanted); own != table.end()) found.push_back(own->second);
}

void Scope::collect_used(const std::string& wanted, bool is_type, Found& found,
                         std::set<std::pair<const Scope*, std::string>>& visited) const {
  const auto look_into = [&](const std::string& module_name, const std::string& remote) {
    if (!found.empty() && found[0]->role != Symbol::Role::generic) return;
    const Scope* module = modules.find(module_name);
    if (module != nullptr && module->is_public(remote) && visited.emplace(module, remote).second) {
      module->collect_own(remote, is_type, found);
      module->collect_used(remote, is_type, found, visited);
    }
  };
  for (auto [import, end] = imports.equal_range(wanted); import != end; ++import) {
    look_into(import->second.module, import->second.name);
  }
  const auto follow = [&](const Use* use) {
    if (!use->renamed.contains(wanted)) look_into(use->module, wanted);
  };
  if (uses.size() <= most_uses_without_index) {
    std::ranges::for_each(uses, follow);
    return;
  }
  if (use_index_ == nullptr) use_index_ = std::make_shared<UseIndex>(*this);
  for (const std::size_t position : use_index_->positions(wanted)) follow(uses[position]);
}

Scope::Found Scope::search(const std::string& wanted, bool is_type) const {
  Found found;
  const auto is_settled = [&] { return !found.empty() && found[0]->role != Symbol::Role::generic; };
  for (const Scope* scope = this; scope != nullptr && !is_settled(); scope = scope->host) {
    scope->collect_own(wanted, is_type, found);
    if (is_settled() || (scope->uses.empty() && !scope->imports.contains(wanted))) continue;
    auto& known = scope->used_names_[is_type ? 1 : 0];
    auto entry = known.find(wanted);
    if (entry == known.end()) {
      Found used;
      std::set<std::pair<const Scope*, std::string>> visited;
      scope->collect_used(wanted, is_type, used, visited);
      entry = known.emplace(wanted, std::move(used)).first;
    }
    for (const Symbol* symbol : entry->second) {
      if (std::ranges::find(found, symbol) == found.end()) found.push_back(symbol);
    }
  }
  return found;
}

const Symbol* Scope::find(const std::string& wanted) const {
  const Found found = search(wanted, false);
  return found.empty() ? nullptr : found[0];
}

const Symbol* Scope::find_type(const std::string& wanted) const {
  const Found found = search(wanted, true);
  return found.empty() ? nullptr : found[0];
}

std::vector<const Symbol*> Scope::find_generics(const std::string& wanted) const {
  Found found = search(wanted, false);
  std::erase_if(found, [](const Symbol* each) { return each->role != Symbol::Role::generic; });
  return found;
}

bool Scope::is_public(const std::string& wanted) const {
  const auto stated = access.find(wanted);
  return stated == access.end() ? !private_by_default : stated->second;
}

Type Scope::implicit_type(std::string_view wanted) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->host) {
    const auto rule = scope->implicit_types.find(wanted[0]);
    if (rule != scope->implicit_types.end()) return rule->second;
    if (scope->implicit_none) return {};
    if (scope->kind == Kind::interface_body || scope->kind == Kind::module) break;
  }
  return {wanted[0] >= 'i' && wanted[0] <= 'n' ? Category::integer : Category::real};
}

std::string Scope::missing_module() const {
  for (; modules_found_ < used_modules.size(); ++modules_found_) {
    if (modules.find(used_modules[modules_found_]) == nullptr) return used_modules[modules_found_];
  }
  return host == nullptr ? "" : host->missing_module();
}

Scope& Scope::unit() {
  return kind == Kind::block || kind == Kind::association ? host->unit() : *this;
}

bool Scope::is_pure() const {
  if (kind == Kind::block || kind == Kind::association) return host->is_pure();
  return procedure != nullptr && procedure->is_pure();
}

Symbol& Scope::declare(const std::string& wanted) {
  Symbol*& symbol = names[wanted];
  if (symbol == nullptr) {
    symbol = &create(wanted);
    symbol->scope = this;
    if (kind == Kind::module) symbol->module = name;
  }
  return *symbol;
}

bool any_component(const Type& type, const std::function<bool(const Symbol&)>& test,
                   const std::function<bool(const Symbol&)>& through) {
  std::set<const Symbol*> seen;
  std::vector<const Symbol*> pending{type.definition()};
  while (!pending.empty()) {
    const Symbol* definition = pending.back();
    pending.pop_back();
    if (definition == nullptr || !seen.insert(definition).second) continue;
    for (const Symbol* component : definition->members) {
      if (component->role != Symbol::Role::variable) continue;
      if (test(*component)) return true;
      if (through(*component)) pending.push_back(component->type.definition());
    }
  }
  return false;
}

bool has_allocatable_components(const Type& type) {
  return any_component(
      type, [](const Symbol& c) { return c.has("allocatable"); }, is_no_pointer);
}

bool has_coarray_components(const Type& type) {
  return any_component(
      type, [](const Symbol& c) { return c.corank != 0; }, is_no_pointer);
}

bool is_finalizable(const Type& type) {
  const auto test = [](const Symbol& c) { return !c.has("pointer") && has_final(c.type); };
  return has_final(type) || any_component(type, test, is_no_pointer);
}

bool is_finalized_in_place(const Type& type) {
  const auto is_in_place = [](const Symbol& c) { return !c.is_indirect(); };
  const auto test = [&](const Symbol& c) { return is_in_place(c) && has_final(c.type); };
  return has_final(type) || any_component(type, test, is_in_place);
}

bool has_bound_procedures(const Type& type) {
  return type.polymorphic || along_ancestors(type.definition(), [](const Symbol& each) {
           return !each.bindings.empty() || each.has("final") || each.has("parameterized");
         });
}

bool is_same_type(const Symbol& a, const Symbol& b) {
  return &a == &b || (!a.module.empty() && a.module == b.module && a.name == b.name);
}

bool extends(const Symbol* type, const Symbol& ancestor) {
  return along_ancestors(type, [&](const Symbol& each) { return is_same_type(each, ancestor); });
}

}  // namespace cafetto::translator
