#include "translator/lower/where.hpp"

namespace cafetto::translator {

Lines WhereFlattener::replace(const Node& node, const Statement& syntax) {
  lines_.clear();
  if (syntax.form == Form::assignment) {
    run(node, text("where (", levels_.back().control, ") ", syntax.text));
  } else if (syntax.form == Form::where || syntax.form == Form::where_statement) {
    open(node, syntax);
    if (syntax.action)
      run(node, text("where (", levels_.back().control, ") ", syntax.at(syntax.action->span)));
    if (syntax.action) close();
  } else if (syntax.form == Form::elsewhere) {
    narrow(node, syntax, levels_.back().pending);
  } else {
    close();
  }
  return lines_;
}

// The variables are allocated by statements of their own, since -fno-realloc-lhs may be in force.
void WhereFlattener::open(const Node& node, const Statement& syntax) {
  const std::string outer = levels_.empty() ? "" : levels_.back().control;
  const Level& level =
      levels_.emplace_back(Level{file_.new_name("control"), file_.new_name("pending")});
  extend(lines_, {"block", text("logical, allocatable :: ", level.control, shape_, ", ",
                                level.pending, shape_)});
  if (!outer.empty()) {
    lines_.push_back(text("allocate (", level.control, ", ", level.pending, ", mold=", outer, ")"));
    return narrow(node, syntax, outer);
  }
  run(node, text("allocate (", level.control,
                 ", source=", node.scope->find("logical") == nullptr ? "logical" : "",
                 syntax.at(syntax.head.span), ")"));
  lines_.push_back(text("allocate (", level.pending, ", source=.not. ", level.control, ")"));
}

void WhereFlattener::narrow(const Node& node, const Statement& syntax, const std::string& within) {
  const Level& level = levels_.back();
  lines_.push_back(text(level.control, " = ", within));
  for (const Expr& mask : syntax.head.items)
    run(node, text("where (", within, ") ", level.control, " = ", syntax.at(mask.span)));
  lines_.push_back(text(level.pending, " = ", within, " .and. .not. ", level.control));
}

void WhereFlattener::close() {
  levels_.pop_back();
  lines_.emplace_back("end block");
}

int rank_of_where(const Program& program, const Construct& construct) {
  for (std::size_t index = construct.first->index; index < construct.last->index; ++index) {
    const Node& node = program.nodes[index];
    const std::vector<Expr>& shaped =
        node.syntax.form == Form::assignment ? node.syntax.items : node.syntax.head.items;
    if (shaped.empty()) continue;
    if (const int rank = value_of(shaped[0], *node.scope).rank; rank > 0) return rank;
  }
  return unknown_rank;
}

}  // namespace cafetto::translator
