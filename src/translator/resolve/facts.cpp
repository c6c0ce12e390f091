#include "translator/resolve/facts.hpp"

#include <zlib.h>

#include <sstream>

#include "translator/parse/expression.hpp"
#include "translator/resolve/declarations.hpp"
#include "translator/resolve/modules.hpp"

namespace cafetto::translator {
namespace {

constexpr std::size_t max_name_length = 63;
constexpr std::string_view cobounds_fact = "cobounds ";

// Each of the `cobounds` is either its text, or an element of `constant`.
std::string coshape_text(const Symbol& coarray, const std::string& constant) {
  std::string list;
  const auto bound = [&](std::size_t index) {
    if (index >= coarray.cobounds.size()) return std::string(coarray.cobounds.empty() ? "" : "*");
    return constant.empty() ? coarray.cobounds[index] : text(constant, "(", index + 1, ")");
  };
  for (std::size_t dim = 0; dim < static_cast<std::size_t>(coarray.corank); ++dim) {
    list += text(dim == 0 ? "" : ",", bound(2 * dim), ":", bound(2 * dim + 1));
  }
  return text("[", list, "]");
}

void note_members(Scope& module, const Symbol& owner) {
  const char* kind = owner.role == Symbol::Role::type ? "component" : "dummy";
  for (const Symbol* member : owner.members) {
    if (member->corank == 0) continue;
    module.facts.insert(text(kind, " ", module.name, " ", owner.name, " ", member->name, " ",
                             coshape_text(*member, "")));
  }
}

}  // namespace

void add_facts(Scope& module, std::string_view value) {
  std::istringstream facts{std::string(value)};
  for (std::string fact; std::getline(facts, fact, ';');) module.facts.insert(fact);
}

void apply_facts(Scope& module) {
  std::map<std::string, std::string, std::less<>> coshapes;
  for (const std::string& fact : module.facts) {
    if (const std::string own = text("exposed ", module.name, " "); fact.starts_with(own))
      module.access[fact.substr(own.size())] = false;
    const std::size_t bracket = fact.find(" [");
    if (bracket != std::string::npos) coshapes[fact.substr(0, bracket)] = fact.substr(bracket + 1);
  }
  if (coshapes.empty()) return;
  const auto apply = [&](Symbol& symbol, const std::string& key) {
    const auto found = coshapes.find(key);
    if (found == coshapes.end()) return;
    Cursor cursor(found->second);
    set_coshape(symbol, parse_list(cursor), found->second);
  };
  for (Symbol& symbol : module.storage) {
    const std::string key = text(" ", symbol.module, " ", symbol.name);
    if (symbol.role == Symbol::Role::variable && !symbol.has("component")) {
      apply(symbol, "variable" + key);
    }
    const char* kind = symbol.role == Symbol::Role::type ? "component" : "dummy";
    for (Symbol* member : symbol.members) apply(*member, text(kind, key, " ", member->name));
  }
}

void gather_facts(Scope& module) {
  if (module.host != nullptr) module.facts = module.host->facts;
  for (const std::string& name : module.used_modules) {
    const Scope* used = module.modules.find(name);
    if (used != nullptr) module.facts.insert(used->facts.begin(), used->facts.end());
  }
  for (const auto& [name, type] : module.types) note_members(module, *type);
  for (const auto& [name, symbol] : module.names) {
    note_members(module, *symbol);
    if (symbol->corank == 0) continue;
    const std::string constant = cobound_constant(*symbol);
    module.facts.insert(
        text("variable ", module.name, " ", name, " ", coshape_text(*symbol, constant)));
    if (!constant.empty()) module.facts.insert(text(cobounds_fact, constant));
  }
}

std::vector<std::string> cobound_constants(const Scope& module) {
  std::vector<std::string> names;
  for (auto fact = module.facts.lower_bound(std::string(cobounds_fact));
       fact != module.facts.end() && fact->starts_with(cobounds_fact); ++fact) {
    names.push_back(fact->substr(cobounds_fact.size()));
  }
  return names;
}

bool has_literal_cobounds(const Symbol& coarray) {
  return std::ranges::all_of(coarray.cobounds, [](const std::string& bound) {
    return bound.find_first_not_of("+- 0123456789") == std::string::npos;
  });
}

std::string cobound_constant(const Symbol& coarray) {
  if (has_literal_cobounds(coarray)) return {};
  return generated_name("cafetto_cobounds", text(coarray.module, ".", coarray.name));
}

std::string generated_name(std::string_view prefix, std::string_view words) {
  const auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(words.data()), words.size());
  const std::string suffix = text("_", sum);
  std::string name = text(prefix, "_", words).substr(0, max_name_length - suffix.size()) + suffix;
  std::ranges::replace(name, '.', '_');
  return name;
}

void refuse_foreign_coarrays(const std::string& file) {
  refuse(file, " holds coarrays that the compiler handled itself; compile it again with caf");
}

}  // namespace cafetto::translator
