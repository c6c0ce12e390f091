#include "translator/lower/late_declarations.hpp"

#include "translator/lower/expressions.hpp"
#include "translator/parse/cursor.hpp"

namespace cafetto::translator {
namespace {

bool mentions(const Statement& syntax, const Names& names) {
  bool found = false;
  for_each_word(syntax.text,
                [&](Span word) { found = found || names.contains(lower(syntax.at(word))); });
  return found;
}

// The BLOCK would hide a variable from these.
bool is_needed_outside(const Lowering& lowering, const std::string& name) {
  const Scope& scope = lowering.scope;
  const Symbol& symbol = *scope.find(name);
  if (symbol.has("dummy") || symbol.has("result") || symbol.declaration != &lowering.node ||
      !scope.entries.empty())
    return true;
  const std::deque<Node>& nodes = lowering.file.program.nodes;
  for (std::size_t index = scope.body_end->index + 1;
       index < nodes.size() && nodes[index].scope->is_inside(scope); ++index) {
    if (mentions(nodes[index].syntax, {name}) && nodes[index].scope->find(name) == &symbol)
      return true;
  }
  return false;
}

}  // namespace

bool move_late_declaration(Lowering& lowering) {
  const Statement& syntax = lowering.syntax;
  const Scope& scope = lowering.scope;
  const bool can_move = syntax.form == Form::declaration && lowering.node.type == nullptr &&
                        (scope.kind == Scope::Kind::procedure || scope.kind == Scope::Kind::block);
  Names& moved = lowering.file.late_variables[&scope];
  bool is_late = !moved.empty() && mentions(syntax, moved);
  if (is_late && !can_move)
    refuse("Cafetto needs all attributes of a variable with coindexed bounds in its declaration");
  if (!can_move) return false;
  for_each_expression(syntax,
                      [&](const Expr& expr) { is_late = is_late || needs_block(expr, scope); });
  if (!is_late) return false;
  for (const Entity& entity : syntax.entities) {
    if (is_needed_outside(lowering, entity.name) || lowering.scope.find(entity.name)->corank != 0) {
      refuse(
          "Cafetto can translate these coindexed bounds only for local variables that no internal "
          "procedure uses, which ",
          entity.name, " is not; assign their values to variables first");
    }
    moved.insert(entity.name);
  }
  for_each_expression(syntax, [&](const Expr& expr) { lowering(expr, Use::read); });
  Lines& prologue = lowering.file.edits.of(*scope.body).prologue;
  extend(prologue, lowering.block.opening());
  extend(prologue, {"block", lowering.text.whole()});
  Lines closing = lowering.block.closing();
  prepend(closing, {"end block"});
  prepend(lowering.file.edits.of(*scope.body_end).unlabelled, closing);
  return true;
}

}  // namespace cafetto::translator
