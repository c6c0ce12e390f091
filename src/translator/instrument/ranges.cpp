#include "translator/instrument/ranges.hpp"

#include <ranges>
#include <utility>

#include "translator/instrument/notes.hpp"
#include "translator/optimize/dependence.hpp"

namespace cafetto::translator {
namespace {

using Loops = std::vector<const Loop*>;

constexpr std::size_t longest_value = 200;  // each may repeat earlier ones

bool is_counted(const Construct& construct) {
  const std::vector<Expr>& head = construct.first->syntax.head.items;
  const auto is_mask = [](const Expr& e) {
    return !e.is(Expr::Kind::range) && !e.is(Expr::Kind::type_spec);
  };
  return construct.form() == Form::do_loop ||
         (construct.form() == Form::do_concurrent && std::ranges::none_of(head, is_mask));
}

// Whether its addresses are affine in the loops, and can be worked out before them.
bool has_range(const VariableUse& use, const Node& node, const Nest& nest, const Loops& loops) {
  const Reference& variable = use.variable;
  if (!use.is_plain() || nest.reallocated.contains(root_name(variable)) ||
      std::cmp_greater(loops.size() + static_cast<std::size_t>(variable.rank), max_dimensions))
    return false;
  const auto is_fixed = [&](const Expr& expr) { return is_invariant(expr, nest); };
  const auto is_affine = [&](const Expr& expr) {
    return expr.is(Expr::Kind::range)
               ? is_fixed(expr)
               : affine_in(expr, node.syntax, loops.back(), nest).has_value();
  };
  bool may_vary = true;  // no descriptor is read behind this step
  for (const Step& step : variable.steps | std::views::reverse) {
    if (step.has_vector ||
        (step.substring && !std::ranges::all_of(step.substring->items, is_fixed)))
      return false;
    for (std::size_t i = 0; step.subscripts != nullptr && i < step.subscripts->items.size(); ++i) {
      const Expr& subscript = step.subscripts->items[i];
      if (!(may_vary ? is_affine(subscript) : is_fixed(subscript))) return false;
    }
    may_vary = may_vary && !step.symbol->is_indirect();
  }
  return true;
}

// Empty if the bounds of one depend on the nest.
Loops loops_of(const Nest& nest, const std::set<const Node*>& headers) {
  const auto is_fixed = [&](const Expr* bound) {
    return bound == nullptr || is_invariant(*bound, nest);
  };
  Loops loops;
  for (const Loop& loop : nest.loops) {
    if (!headers.contains(loop.node)) continue;
    if (loop.node != nest.first &&
        !(is_fixed(loop.first) && is_fixed(loop.last) && is_fixed(loop.stride)))
      return {};
    loops.push_back(&loop);
  }
  return loops;
}

}  // namespace

void put_before(Translation& file, const Node& first, const Lines& lines) {
  Edit& edit = file.edits.of(first);
  extend(is_loop(first.syntax.form) && first.label == 0 ? edit.opening : edit.before, lines);
}

// Null if the loop holds something that may end a segment or skip a statement.
const Nest* RangeHoister::nest_of(const Construct& loop) {
  const auto [entry, is_new] = nests_.try_emplace(&loop);
  try {
    if (is_new)
      entry->second.emplace(file_.source, file_.program, *loop.first, *loop.last, NestUse::ranges);
  } catch (const Error&) {
    return nullptr;
  }
  return entry->second && !entry->second->has_branches ? &*entry->second : nullptr;
}

// Each goes to the outermost loop that can report it.
void RangeHoister::hoist_as_written(const Node& node, Uses& uses, const Node& origin) {
  std::vector<const Construct*> chain;
  std::set<const Node*> headers;
  for (const Construct* each = construct_around(file_.program.nodes[node.index]);
       each != nullptr && is_counted(*each); each = each->outer) {
    chain.push_back(each);
    headers.insert(each->first);
  }
  for (const Construct* outermost : chain | std::views::reverse) {
    const Nest* nest = uses.empty() ? nullptr : nest_of(*outermost);
    const Loops loops = nest == nullptr ? Loops{} : loops_of(*nest, headers);
    if (loops.empty()) continue;
    Uses ranged;
    std::erase_if(uses, [&](const VariableUse& use) {
      const bool is_taken = has_range(use, node, *nest, loops);
      if (is_taken) ranged.push_back(use);
      return is_taken;
    });
    if (ranged.empty()) continue;
    put_before(file_, *outermost->first, {marker_of(origin)});
    put_before(file_, *outermost->first, notes_for(node, ranged, loops));
    put_before(file_, *outermost->first, {marker_of(*outermost->first)});
  }
}

// A value that has a range names only what the loops do not change, so it still holds.
void RangeHoister::hoist(const Node& node, Uses& uses, const Node& origin) {
  hoist_as_written(node, uses, origin);
  std::erase_if(uses, [&](const VariableUse& use) {
    const Expr& variable = *use.variable.expr;
    if (!use.is_plain() || values_.contains(variable.parts[0].name)) return false;
    const std::string designator = substituted(node.syntax, variable.span, variable, values_);
    if (designator == node.syntax.at(variable.span)) return false;
    RewordedUses reworded(node, {{designator, use.kind}});
    hoist_as_written(reworded.node, reworded.uses, origin);
    return reworded.uses.empty();
  });
}

void RangeHoister::pass(const Node& node) {
  const Statement& syntax = node.syntax;
  if (syntax.form != Form::assignment || node.construct == nullptr || node.construct->last == &node)
    return values_.clear();
  const Expr& left = syntax.items[0];
  const Expr& right = syntax.items[1];
  const Reference variable = resolve(left, *node.scope);
  if (variable.steps.empty() || variable.steps[0].has("associate")) return values_.clear();
  const auto is_integer = [](const Value& value) {
    return value.rank == 0 && value.type.category == Category::integer;
  };
  const std::string value = substituted(syntax, right.span, right, values_);
  values_.erase(left.parts[0].name);
  if (left.is_name() && is_integer(variable) && is_integer(value_of(right, *node.scope)) &&
      !may_have_alias(variable) && value.size() <= longest_value)
    values_[left.parts[0].name] = text("(", value, ")");
}

}  // namespace cafetto::translator
