#include "translator/lower/specifications.hpp"

#include "translator/lower/cobounds.hpp"
#include "translator/parse/cursor.hpp"
#include "translator/resolve/facts.hpp"

namespace cafetto::translator {
namespace {

constexpr std::size_t facts_per_constant = 4000;  // characters; well within 255 continuation lines

// Flang's ISO_FORTRAN_ENV has a NOTIFY_TYPE that would clash with that of `use cafetto`.
bool is_renamed(const Scope& scope, const std::string& name) {
  const Symbol* symbol = name.ends_with("_type") ? scope.find_type(name) : scope.find(name);
  return symbol != nullptr &&
         (symbol->module == "iso_fortran_env" ||
          (symbol->module == "cafetto" && scope.modules.compiler == Compiler::flang));
}

// The statement with only those of its entities that `keeps` accepts; nothing if that is all.
template <class Test>
std::optional<std::string> filtered(const Statement& syntax, const Test& keeps) {
  if (std::ranges::all_of(syntax.entities, keeps)) return std::nullopt;
  Lines kept;
  for (const Entity& entity : syntax.entities) {
    if (keeps(entity)) kept.emplace_back(syntax.at(entity.span));
  }
  std::string start(trimmed(syntax.text.substr(0, syntax.entities[0].span.begin)));
  if (kept.empty() && syntax.form != Form::use) return "";
  if (kept.empty() && start.ends_with(',')) start.pop_back();
  return text(start, " ", joined(kept));
}

std::optional<Lines> lower_use(const Statement& syntax) {
  if (syntax.name != "iso_fortran_env") return std::nullopt;
  const auto original = [](const Entity& entity) {
    return entity.target.empty() ? entity.name : entity.target;
  };
  const auto rest =
      filtered(syntax, [&](const Entity& entity) { return !is_coarray_entity(original(entity)); });
  if (!rest) return std::nullopt;
  Lines renames;
  for (const Entity& entity : syntax.entities) {
    if (is_coarray_entity(original(entity)))
      renames.push_back(text(entity.name, " => cafetto_", original(entity)));
  }
  return Lines{*rest, "use cafetto_api, only: " + joined(renames)};
}

void record_facts(Translation& file, Scope& module) {
  gather_facts(module);
  const bool is_submodule = module.host != nullptr;
  if (module.facts.empty() || (is_submodule && module.facts == module.host->facts)) return;
  Lines& declarations = file.edits.of(*module.body).declarations;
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

}  // namespace

void rename_environment(const Node& node, const Statement& syntax, EditedText& text) {
  const bool lists_names =
      syntax.form == Form::use || syntax.form == Form::import || syntax.form == Form::attribute;
  if (lists_names || syntax.form == Form::format) return;
  for_each_word(syntax.text, [&](Span word) {
    const std::string name = lower(syntax.at(word));
    if (!is_coarray_entity(name) || trimmed(syntax.text.substr(0, word.begin)).ends_with('%'))
      return;
    Cursor behind(syntax.text.substr(word.end));
    const bool is_declared = std::ranges::any_of(
        syntax.entities, [&](const Entity& e) { return e.span.begin == word.begin; });
    if (is_declared || (behind.sees("=") && !behind.sees("==")) || !is_renamed(*node.scope, name))
      return;
    text.replace(word, "#" + name);
  });
}

std::optional<Lines> lower_specification(Lowering& lowering) {
  const Statement& syntax = lowering.syntax;
  if (syntax.form == Form::use) return lower_use(syntax);
  if (syntax.form == Form::import || syntax.attribute("intrinsic") != nullptr) {
    const auto rest = filtered(syntax, [&](const Entity& entity) {
      return syntax.form == Form::import
                 ? !is_coarray_entity(entity.name) || !is_renamed(lowering.scope, entity.name)
                 : entity.name != "coshape";
    });
    if (rest) return rest->empty() ? Lines{} : Lines{*rest};
  }
  if (syntax.form == Form::attribute && syntax.attribute("codimension") != nullptr) return Lines{};
  lowering.without_block = "a specification";
  for_each_expression(syntax, [&](const Expr& expr) {
    const auto holds_it = [&](const List& list) {
      return list.span.begin <= expr.span.begin && expr.span.end <= list.span.end;
    };
    const Attribute* common = syntax.attribute("codimension");
    const bool is_cobound = (common != nullptr && holds_it(*common->arguments)) ||
                            std::ranges::any_of(syntax.entities, [&](const Entity& e) {
                              return e.coshape && holds_it(*e.coshape);
                            });
    if (!is_cobound) lowering(expr);
  });
  if (const Attribute* codimension = syntax.attribute("codimension"))
    lowering.text.replace(codimension->span, "");
  for (const Entity& entity : syntax.entities) {
    if (entity.coshape) lowering.text.replace(entity.coshape->span, "");
  }
  return std::nullopt;
}

// TARGET tells the compiler that any call may read or change a saved coarray.
void complete_scope(Translation& file, Scope& scope) {
  if (scope.body == nullptr || scope.kind == Scope::Kind::association) return;
  Lines targets;
  Lines saved;
  for (const Symbol& symbol : scope.storage) {
    if (symbol.corank == 0 || symbol.has("dummy") || symbol.has("component") ||
        symbol.has("allocatable"))
      continue;
    if (!symbol.has("target")) targets.push_back(symbol.name);
    if (scope.kind == Scope::Kind::main_program && !symbol.has("save") && !scope.saves_all)
      saved.push_back(symbol.name);
  }
  if (!targets.empty())
    file.edits.of(*scope.body).declarations.push_back("target :: " + joined(targets));
  if (!saved.empty()) file.edits.of(*scope.body).declarations.push_back("save :: " + joined(saved));
  if (scope.kind == Scope::Kind::module) record_facts(file, scope);
}

}  // namespace cafetto::translator
