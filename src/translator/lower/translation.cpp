#include "translator/lower/translation.hpp"

#include "translator/lower/expressions.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {

int Translation::new_label(Scope& scope) {
  int& label = latest_labels.try_emplace(&scope.unit(), 100'000).first->second;
  while (program.labelled(scope, --label) != nullptr) continue;
  if (label <= 0) refuse("Cafetto needs a statement label here, and none is left");
  return label;
}

void Translation::enclose(const Construct& construct, const Lines& opening, const Lines& closing) {
  if (construct.label != 0) end_with_end_do(construct);
  Edit& first = edits.of(*construct.first);
  extend(construct.form() == Form::do_loop && construct.first->label == 0 ? first.opening
                                                                          : first.before,
         opening);
  Lines& behind = edits.of(*construct.last).closing[&construct];
  const bool has_end_do = !behind.empty() && behind[0].starts_with("end do");
  behind.insert(behind.begin() + (has_end_do ? 1 : 0), closing.begin(), closing.end());
}

void Translation::end_with_end_do(const Construct& loop) {
  const Node& last = *loop.last;
  if (last.syntax.form == Form::end_do) return;
  for (const Construct* each = last.construct; each != nullptr && each->last == &last;
       each = each->outer) {
    if (!unlabelled_loops.insert(each).second) continue;
    const Statement& first = each->first->syntax;
    prepend(edits.of(last).closing[each],
            {first.name.empty() ? "end do" : text("end do ", first.name)});
  }
}

void Translation::add_use(const Scope& scope, const std::string& statement) {
  uses[&scope].insert(statement);
}

std::string Lowering::operator()(const Expr& expr, Use use) {
  if (rewritten.insert(&expr).second) rewrite_expression(*this, expr, use);
  return text.at(expr.span);
}

std::string Lowering::wide(const Expr& expr) {
  const std::string value = (*this)(expr);
  return std::ranges::all_of(value, is_digit) ? value + "_8"
                                              : cafetto::text("@int(", value, ", 8)");
}

bool Lowering::is_pure() const {
  for (const Construct* construct = node.construct; construct != nullptr;
       construct = construct->outer) {
    if (construct->form() == Form::do_concurrent || construct->form() == Form::forall) return true;
  }
  return scope.is_pure() || !is_executable(syntax.form) || syntax.form == Form::forall_statement;
}

void Lowering::require_block(std::string_view what) const {
  if (without_block.empty()) return;
  refuse("Cafetto cannot translate ", what, " in ", without_block,
         "; assign its value to a variable first");
}

}  // namespace cafetto::translator
