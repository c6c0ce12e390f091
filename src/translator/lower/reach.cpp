#include "translator/lower/reach.hpp"

namespace cafetto::translator {
namespace {

constexpr auto note = "call #note_components()";

bool is_opaque(const Type& type) {
  return type.polymorphic || type.category == Category::unknown ||
         (type.is_derived() && type.definition() == nullptr);
}

bool may_lead_elsewhere(const Type& type) {
  const auto leads = [](const Symbol& c) { return c.is_indirect() || is_opaque(c.type); };
  return is_opaque(type) || any_component(type, leads, [](const Symbol&) { return true; });
}

bool names_such_a_coarray(const Statement& syntax, const Scope& scope) {
  const auto is_one = [&](const Expr& expr) {
    const Symbol* root = expr.parts.empty() ? nullptr : scope.find(expr.parts[0].name);
    return root != nullptr && root->corank > 0 && !root->has("allocatable") &&
           !root->has("dummy") && may_lead_elsewhere(root->type);
  };
  bool found = syntax.action && names_such_a_coarray(*syntax.action, scope);
  for_each_expression(syntax, [&](const Expr& expr) { found = found || any_within(expr, is_one); });
  return found;
}

}  // namespace

void note_components(Block& block, const Type& type) {
  if (may_lead_elsewhere(type)) block.add(note);
}

void note_saved_components(Translation& file) {
  std::set<const Scope*> noted;
  for (const Node& node : file.program.nodes) {
    if (!is_executable(node.syntax.form) || node.is_statement_function) continue;
    const Scope& unit = node.scope->unit();
    if (noted.contains(&unit) || !names_such_a_coarray(node.syntax, *node.scope)) continue;
    noted.insert(&unit);
    file.edits.of(*unit.body).prologue.emplace_back(note);
    for (const Node* entry : unit.entries) {
      if (entry->index > unit.body->index) file.edits.of(*entry).after.emplace_back(note);
    }
  }
}

}  // namespace cafetto::translator
