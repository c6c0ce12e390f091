#include "translator/lower/module_facts.hpp"

#include "translator/lower/cobounds.hpp"
#include "translator/lower/type_tables.hpp"
#include "translator/resolve/facts.hpp"

namespace cafetto::translator {
namespace {

constexpr std::size_t facts_per_constant = 4000;  // characters; well within 255 continuation lines

std::string exposure(const Scope& module, std::string_view type) {
  return text("exposed ", module.name, " ", type);
}

// The private types that a public variable or type leads to through public components.
void expose_types(const Translation& file, Scope& module, Lines& declarations) {
  const auto note = [&](const Symbol& entity) {
    const Symbol* type = entity.type.definition();
    if (type == nullptr || type->scope != &module || module.is_public(type->name) ||
        entity.has("private") || entity.has("parent") || table_crashes_compiler(entity.type, file))
      return false;
    if (module.facts.insert(exposure(module, type->name)).second)
      declarations.push_back("public :: " + type->name);
    return false;
  };
  const auto is_visible = [](const Symbol& component) { return !component.has("private"); };
  for (const Symbol& symbol : module.storage) {
    if (symbol.scope != &module || !module.is_public(symbol.name)) continue;
    const bool is_type = symbol.role == Symbol::Role::type;
    if (!is_type && symbol.corank == 0 && !has_coarray_components(symbol.type)) continue;
    if (!is_type) note(symbol);
    any_component(is_type ? Type{.derived = {.target = &symbol}} : symbol.type, note, is_visible);
  }
}

}  // namespace

void record_facts(Translation& file, Scope& module) {
  gather_facts(module);
  const bool is_submodule = module.host != nullptr;
  if (module.facts.empty() || (is_submodule && module.facts == module.host->facts)) return;
  Lines& declarations = file.edits.of(*module.body).declarations;
  if (!is_submodule) expose_types(file, module, declarations);
  const std::string access = is_submodule ? "" : ", public";
  for (const Symbol& symbol : module.storage) {
    if (symbol.corank == 0 || symbol.has("component") || has_literal_cobounds(symbol)) continue;
    declarations.push_back(text("integer(8), parameter", access, " :: ", cobound_constant(symbol),
                                "(", symbol.cobounds.size(),
                                ") = ", declared_cobounds(file, *symbol.declaration, symbol)));
  }
  std::set<std::string> imported;
  for (const std::string& name : module.used_modules) {
    const Scope* used = file.modules.find(name);
    for (const std::string& constant : used == nullptr ? Lines{} : cobound_constants(*used)) {
      if (!imported.insert(constant).second) continue;
      file.add_use(module, text("use ", name, ", only: ", constant));
      if (!is_submodule) declarations.push_back("public :: " + constant);
    }
  }
  Lines values{""};
  for (const std::string& fact : module.facts) {
    if (values.back().size() > facts_per_constant) values.emplace_back();
    values.back() += fact + ";";
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    declarations.push_back(text("character(*), parameter", access,
                                " :: ", generated_name(text(facts_prefix, i), module.name), " = \"",
                                values[i], "\""));
  }
}

bool is_exposed(const Scope& module, const std::string& type) {
  return module.facts.contains(exposure(module, type));
}

std::string hiding_renames(Modules& modules, const Statement& use) {
  const Scope* module = use.attribute("only") == nullptr ? modules.find(use.name) : nullptr;
  if (module == nullptr) return {};
  const std::string prefix = exposure(*module, "");
  std::string renames;
  for (auto fact = module->facts.lower_bound(prefix);
       fact != module->facts.end() && fact->starts_with(prefix); ++fact) {
    const std::string type = fact->substr(prefix.size());
    renames +=
        text(", ", generated_name("cafetto_hidden", text(type, ".", module->name)), " => ", type);
  }
  return renames;
}

}  // namespace cafetto::translator
