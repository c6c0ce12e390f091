#include "translator/translate.hpp"

#include "translator/check/check.hpp"
#include "translator/instrument/instrument.hpp"
#include "translator/lower/translation.hpp"
#include "translator/parse/cursor.hpp"
#include "translator/resolve/intrinsics.hpp"

namespace cafetto::translator {
namespace {

bool has_coarray_syntax(const Statement& syntax) {
  const Form form = syntax.form;
  bool found =
      (form >= Form::sync_all && form <= Form::fail_image) || form == Form::critical ||
      form == Form::change_team || syntax.attribute("codimension") != nullptr ||
      std::ranges::any_of(syntax.entities, [](const Entity& e) { return e.coshape.has_value(); }) ||
      (syntax.action && has_coarray_syntax(*syntax.action));
  for_each_expression(syntax,
                      [&](const Expr& expr) { found = found || any_within(expr, is_coindexed); });
  return found;
}

bool has_coarrays(const Node& node, Modules& modules) {
  const Statement& syntax = node.syntax;
  if (syntax.form == Form::use) return modules.knows_coarrays(syntax.name, false);
  if (syntax.form == Form::submodule) return modules.knows_coarrays(syntax.ancestor, true);
  return has_coarray_syntax(syntax) || looks_like_coarrays(syntax);
}

// The program may also have taken such a name for something of its own.
bool has_coarray_names(const Statement& syntax) {
  bool found = syntax.action && has_coarray_names(*syntax.action);
  const auto note = [&](const std::string& name) {
    return found = found || is_coarray_intrinsic(name) || is_coarray_entity(name);
  };
  note(syntax.type.name);
  for (const Entity& entity : syntax.entities)
    note(entity.target.empty() ? entity.name : entity.target);
  for_each_expression(syntax, [&](const Expr& top) {
    any_within(top,
               [&](const Expr& expr) { return !expr.parts.empty() && note(expr.parts[0].name); });
  });
  return found;
}

std::vector<std::string> located(const Source& source, const std::vector<Diagnostic>& diagnostics,
                                 std::string_view severity) {
  std::multimap<std::size_t, std::string> in_order;
  for (const auto& [statement, message] : diagnostics) in_order.emplace(statement, message);
  std::vector<std::string> lines;
  for (const auto& [statement, message] : in_order) {
    const Location& where = source.lines[source.statements[statement].first_line].where;
    lines.push_back(text(*where.file, ":", where.line, ": ", severity, ": ", message));
  }
  return lines;
}

Outcome remove_coarrays(const Source& source, Program& program, Modules& modules,
                        const Wishes& wishes) {
  const auto matters = [&](const Node& node) {
    return has_coarray_names(node.syntax) || has_coarrays(node, modules);
  };
  if (std::ranges::none_of(program.nodes, matters)) return {};

  Translation file{source, program, modules, wishes.checking};
  if (program.diagnostics.empty()) resolve_associations(program);
  if (program.diagnostics.empty()) check(program);
  Plans plans = program.diagnostics.empty() ? choose_nests(source, program) : Plans{};
  if (program.diagnostics.empty()) lower(file, plans);

  Outcome outcome{.errors = located(source, program.diagnostics, "error"),
                  .remarks = located(source, plans.remarks, "note")};
  if (outcome.errors.empty() && !file.edits.statements.empty()) {
    outcome.translation = print(source, program, file.edits, wishes.line_markers);
  }
  return outcome;
}

Names coarray_names(const Program& program) {
  Names names;
  for (const Scope& scope : program.scopes) {
    for (const Symbol& symbol : scope.storage) {
      if (symbol.corank > 0) names.insert(symbol.name);
    }
  }
  return names;
}

// What we cannot read may still be valid, so it is for the compiler to judge.
void add_notes(Outcome& outcome, const Source& source, Modules& modules, const Names& coarrays,
               const Wishes& wishes) {
  Program program(source, modules);
  Translation file{source, program, modules};
  if (program.diagnostics.empty()) resolve_associations(program);
  if (program.diagnostics.empty()) instrument(file, coarrays);
  if (!program.diagnostics.empty()) {
    outcome.warnings = located(source, {program.diagnostics[0]},
                               "warning: --check will not see this file's local accesses");
  } else if (!file.edits.statements.empty()) {
    outcome.translation = print(source, program, file.edits, wishes.line_markers);
  }
}

}  // namespace

Outcome translate(const Source& source, Modules& modules, const Wishes& wishes) {
  Program program(source, modules);
  Outcome outcome = remove_coarrays(source, program, modules, wishes);
  if (!wishes.checking || !outcome.errors.empty() || source.lines.empty()) return outcome;
  std::optional<Source> translated;
  if (outcome.translation)
    translated.emplace(*outcome.translation, *source.lines[0].where.file, source.form);
  Modules anew(modules.compiler, modules.folders);
  add_notes(outcome, translated ? *translated : source, anew, coarray_names(program), wishes);
  return outcome;
}

}  // namespace cafetto::translator
