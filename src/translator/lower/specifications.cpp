#include "translator/lower/specifications.hpp"

#include "translator/lower/module_facts.hpp"
#include "translator/parse/cursor.hpp"

namespace cafetto::translator {
namespace {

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

std::optional<Lines> lower_use(Lowering& lowering) {
  const Statement& syntax = lowering.syntax;
  if (const std::string renames = hiding_renames(lowering.file.modules, syntax); !renames.empty())
    return Lines{text(syntax.text, renames)};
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
  if (syntax.form == Form::use) return lower_use(lowering);
  if (const Attribute* hidden = syntax.attribute("private");
      hidden != nullptr && syntax.form == Form::type_definition &&
      is_exposed(lowering.scope, syntax.name)) {
    lowering.text.replace(hidden->span, "");
  } else if (hidden != nullptr && syntax.form == Form::attribute && lowering.node.type == nullptr) {
    const auto rest = filtered(
        syntax, [&](const Entity& entity) { return !is_exposed(lowering.scope, entity.name); });
    if (rest) return rest->empty() ? Lines{} : Lines{*rest};
  }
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
  const auto skip = [&](const List& coshape) {
    for (const Expr& cobound : coshape.items) lowering.rewritten.insert(&cobound);
  };
  const Attribute* codimension = syntax.attribute("codimension");
  if (codimension != nullptr) skip(*codimension->arguments);
  for (const Entity& entity : syntax.entities) {
    if (entity.coshape) skip(*entity.coshape);
  }
  for_each_expression(syntax, [&](const Expr& expr) { lowering(expr); });
  if (codimension != nullptr) lowering.text.replace(codimension->span, "");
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
