#include "translator/lower/assignment.hpp"

#include <ranges>

#include "translator/lower/deep_copy.hpp"
#include "translator/lower/expressions.hpp"
#include "translator/lower/transfers.hpp"
#include "translator/lower/types.hpp"
#include "translator/lower/where.hpp"

namespace cafetto::translator {
namespace {

using Kind = Expr::Kind;

// A compiler may give an allocatable variable new memory, which a coarray must never get.
void keep_allocation(Lowering& lowering, const Reference& variable) {
  if (!variable.is_whole() || !variable.steps.back().has("allocatable")) return;
  const Symbol& symbol = *variable.steps.back().symbol;
  if (symbol.corank == 0 || (symbol.rank == 0 && !symbol.type.deferred_length)) return;
  const Span whole = variable.expr->span;
  lowering.text.replace(whole, lowering.text.at(whole) + colons(std::max(symbol.rank, 1)));
}

// The compiler gives the components new memory, so the runtime lends it some and copies back.
void keep_components(Lowering& lowering, const Reference& variable) {
  const std::string name = lowering(*variable.expr);
  const char* descriptor_head = lowering.file.modules.compiler == Compiler::flang ? "24_8" : "40_8";
  if (variable.is_whole() && variable.steps.back().has("allocatable")) {
    lowering.block.add(
        "if (.not. @allocated(", name,
        ")) error stop \"an assignment must not allocate a variable with coarray components\"");
  }
  Access access(lowering, variable);
  access.locate("");
  lowering.block.call("#begin_assignment", access.place, descriptor_head);
  lowering.block.add_after("call #end_assignment()");
}

bool needs_block(const Statement& syntax, const Scope& scope) {
  bool needs = syntax.action != nullptr && needs_block(*syntax.action, scope);
  if (syntax.form == Form::assignment) needs = is_coindexed(syntax.items[0]);
  for_each_expression(
      syntax, [&](const Expr& expr) { needs = needs || translator::needs_block(expr, scope); });
  return needs;
}

// The headers are evaluated anew for each statement, so no earlier one may change them.
Lines repeat_forall(Translation& file, const Node& node) {
  const Statement& syntax = node.syntax;
  if (syntax.form == Form::forall || syntax.form == Form::end_forall) return {};
  const Statement& assignment = syntax.action ? *syntax.action : syntax;
  bool is_safe = assignment.form == Form::assignment;
  std::string statement(syntax.text);
  for (const Construct* each = node.construct;
       is_safe && each != nullptr && each->form() == Form::forall; each = each->outer) {
    const Statement& header = each->first->syntax;
    const auto is_assigned = [&](const Expr& e) {
      return !e.parts.empty() && e.parts[0].name == assignment.items[0].parts[0].name;
    };
    const auto reads_it = [&](const Expr& item) { return any_within(item, is_assigned); };
    const auto is_end = [&](std::size_t index) {
      return file.program.nodes[index].syntax.form == Form::end_forall;
    };
    is_safe = std::ranges::all_of(std::views::iota(node.index + 1, each->last->index), is_end) ||
              std::ranges::none_of(header.head.items, reads_it);
    statement = text("forall ", header.at(header.head.span), " ", statement);
  }
  if (!is_safe) {
    refuse(
        "Cafetto cannot translate a FORALL construct with coindexed data that holds a WHERE "
        "construct or "
        "changes its own mask; use DO CONCURRENT");
  }
  return lower_made_up(file, node, statement);
}

// Of one in a FORALL construct, the construct's headers are written before its own.
const Statement* add_masks(Lowering& lowering, const Statement& syntax, int& loops,
                           Lines& headers) {
  if (syntax.form == Form::forall_statement) loops += begin_concurrent_loops(lowering, syntax.head);
  for (const Expr& item : syntax.head.items) lowering(item);
  if (syntax.action->action == nullptr) return &syntax;
  headers.push_back(lowering.text.at({syntax.span.begin, syntax.head.span.end}));
  return add_masks(lowering, *syntax.action, loops, headers);
}

// Deallocates what the variable holds, as an assignment would.
void assign_recursive_type(Lowering& lowering, const Reference& variable, const Expr& value) {
  if (lowering.is_pure() || variable.type.polymorphic) {
    refuse(
        "gfortran copies recursive types wrongly, and Cafetto cannot do it instead in pure code or "
        "for a polymorphic variable");
  }
  const std::string from = lowering(value);
  const std::string to = lowering(*variable.expr);
  const Step& last = variable.steps.back();
  if (variable.is_whole() && last.has("allocatable") && last.symbol->corank == 0 &&
      value_of(value, lowering.scope).rank == variable.rank) {
    lowering.block.add("if (@allocated(", to, ")) deallocate (", to, ")");
    lowering.block.add("allocate (", to, ", mold=", from, ")");
  }
  lowering.block.call(copy_procedure(lowering, variable.type), to, from);
}

}  // namespace

bool lower_assignment(Lowering& lowering) {
  const Expr& value = lowering.syntax.items[1];
  const Reference variable = lowering.resolve(lowering.syntax.items[0]);
  if (variable.is_variable() && variable.coindexed() != nullptr) {
    lower_put(lowering, variable, value);
    return true;
  }
  if (variable.is_variable() && lower_direct_get(lowering, variable, value)) return true;
  const auto is_intrinsic = [&] {
    return !may_be_defined_assignment(variable, value_of(value, lowering.scope), lowering.scope);
  };

  if (variable.is_variable() && is_coindexed(value) &&
      is_copied_wrongly(variable.type, lowering.file) && is_intrinsic()) {
    assign_recursive_type(lowering, variable, value);
    return true;
  }
  lowering(*variable.expr);
  lowering(value);
  if (variable.is_variable() && has_coarray_components(variable.type) && is_intrinsic())
    keep_components(lowering, variable);
  if (variable.coarray() != nullptr && is_intrinsic()) keep_allocation(lowering, variable);
  return false;
}

int begin_concurrent_loops(Lowering& lowering, const List& header) {
  int loops = 0;
  for (const Expr& item : header.items) {
    if (!item.is(Kind::range)) continue;
    for (const Expr& bound : item.operands) lowering(bound);
  }
  for (const Expr& item : header.items) {
    if (item.is(Kind::range)) {
      begin_loop(lowering, item);
      ++loops;
    } else if (!item.is(Kind::type_spec) && loops != 0) {
      lowering.block.restrict_loop(lowering(item));
    }
  }
  return loops;
}

bool lower_masked_assignment(Lowering& lowering) {
  int loops = 0;
  Lines headers;
  const Statement& innermost = *add_masks(lowering, lowering.syntax, loops, headers);
  lowering(innermost.action->items[1]);
  lowering(innermost.action->items[0], Use::defined);
  for (; loops > 0; --loops) lowering.block.end_loop();
  if (headers.empty()) return false;
  for (const std::string& header : headers) lowering.block.add(header);
  lowering.block.add(lowering.text.at(innermost.span));
  for (std::size_t i = 0; i < headers.size(); ++i) lowering.block.add("end forall");
  return true;
}

bool flatten_construct(Translation& file, const Construct& construct) {
  const auto nodes = std::ranges::subrange(
      file.program.nodes.begin() + static_cast<std::ptrdiff_t>(construct.first->index),
      file.program.nodes.begin() + static_cast<std::ptrdiff_t>(construct.last->index + 1));
  if (std::ranges::none_of(nodes,
                           [](const Node& node) { return needs_block(node.syntax, *node.scope); }))
    return false;
  const bool is_where = construct.form() == Form::where;
  const int rank = is_where ? rank_of_where(file.program, construct) : 0;
  if (rank == unknown_rank)
    refuse("the rank of this WHERE construct is not known; assign its mask to a variable first");
  WhereFlattener where(file, rank, std::bind_front(lower_made_up, std::ref(file)));
  for (const Node& node : nodes) {
    file.program.attempt(node, [&] {
      file.edits.of(node).instead =
          is_where ? where.replace(node, node.syntax) : repeat_forall(file, node);
    });
  }
  return true;
}

}  // namespace cafetto::translator
