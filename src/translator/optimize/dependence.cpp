#include "translator/optimize/dependence.hpp"

#include <utility>

#include "translator/resolve/intrinsics.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

using Kind = Expr::Kind;

// Its extremes are found by trying both ends of each.
constexpr std::size_t most_indices = 3;

class AffineReader {
 public:
  AffineReader(const Statement& statement, const Loop* loop, const Nest& nest)
      : statement_(statement), loop_(loop), nest_(nest) {}

  bool read(const Expr& expr) {
    if (is_invariant(expr, nest_)) return true;
    if (expr.is_name()) return read_index(expr.parts[0].name);
    if (expr.is(Kind::parentheses)) return expr.operands.size() == 1 && read(expr.operands[0]);
    return expr.is(Kind::operation) && read_sum(expr);
  }

  std::vector<const Loop*> loops;

 private:
  bool read_index(const std::string& name) {
    for (const Loop* loop = loop_; loop != nullptr; loop = loop->outer) {
      if (loop->variable != name) continue;
      if (std::ranges::count(loops, loop) == 0) loops.push_back(loop);
      return true;
    }
    return false;
  }

  // A term that varies must be a product with one factor that does.
  bool read_sum(const Expr& sum) {
    int varying = 0;
    bool is_product = true;
    std::size_t behind = sum.span.begin;
    for (const Expr& operand : sum.operands) {
      const std::string_view symbol =
          trimmed(statement_.at({std::exchange(behind, operand.span.end), operand.span.begin}));
      if (is_one_of(symbol, {"", "+", "-"})) {
        varying = 0;
        is_product = true;
      } else if (is_one_of(symbol, {"/", "**"})) {
        is_product = false;
      } else if (symbol != "*") {
        return false;
      }
      varying += is_invariant(operand, nest_) ? 0 : 1;
      if (varying > (is_product ? 1 : 0) || !read(operand)) return false;
    }
    return true;
  }

  const Statement& statement_;
  const Loop* loop_;
  const Nest& nest_;
};

}  // namespace

// The elements of an array may change, and its bounds stay unless it is reallocated.
bool has_fixed_bounds(const Reference& call, const Expr& argument, const Nest& nest) {
  if (!is_one_of(call.intrinsic, {"size", "lbound", "ubound"}) || !argument.is_name()) return false;
  const Reference array = resolve(argument, *nest.first->scope);
  return array.rank > 0 && !nest.reallocated.contains(root_name(array));
}

bool is_invariant(const Expr& expr, const Nest& nest) {
  if (expr.is(Kind::implied_do) || is_coindexed(expr)) return false;
  const Reference reference =
      expr.is(Kind::designator) ? resolve(expr, *nest.first->scope) : Reference{};
  const bool is_call = reference.ending == Reference::Ending::call;
  if (is_call && reference.intrinsic.empty()) return false;
  if (!is_call && !reference.steps.empty() &&
      (nest.defined.contains(root_name(reference)) || reference.is_volatile() ||
       (nest.defines_aliased_integer && may_have_alias(reference)))) {
    return false;
  }
  bool holds = true;
  for_each_child(expr, [&](const Expr& child) {
    holds = holds && (has_fixed_bounds(reference, child, nest) || is_invariant(child, nest));
  });
  return holds;
}

bool is_foreseeable(const Expr& expr, const Node& node, const Nest& nest) {
  std::set<const Expr*> measured;  // arrays whose elements do not matter
  return !any_within(expr, [&](const Expr& each) {
    if (each.is(Kind::implied_do) || each.is(Kind::conditional) || is_coindexed(each)) return true;
    if (!each.is(Kind::designator) || measured.contains(&each)) return false;
    const Reference reference = resolve(each, *node.scope);
    if (reference.ending == Reference::Ending::call) {
      for_each_child(each, [&](const Expr& argument) {
        if (has_fixed_bounds(reference, argument, nest)) measured.insert(&argument);
      });
      return reference.intrinsic.empty();
    }
    if (reference.steps.empty()) return false;
    const auto is_its_index = [&](const Loop& loop) {
      return each.is_name() && loop.variable == each.parts[0].name &&
             loop.node->index < node.index && node.index <= loop.node->construct->last->index;
    };
    if (std::ranges::any_of(nest.loops, is_its_index)) return false;
    const bool is_integer = reference.type.category == Category::integer;
    return nest.defined.contains(root_name(reference)) || reference.is_volatile() ||
           ((is_integer ? nest.defines_aliased_integer : nest.defines_alias) &&
            may_have_alias(reference));
  });
}

bool is_harmless(const Expr& expr, const Scope& scope) {
  return !any_within(expr, [&](const Expr& each) {
    if (each.is(Kind::operation)) {
      return std::ranges::any_of(each.operators, [](const std::string& symbol) {
        return !is_one_of(symbol, {"+", "-", "*"});
      });
    }
    if (!each.is(Kind::designator)) return each.is(Kind::conditional);
    const Reference reference = resolve(each, scope);
    if (reference.ending == Reference::Ending::call)
      return !is_one_of(reference.intrinsic, {"this_image", "num_images", "min", "max", "abs"});
    return std::ranges::any_of(reference.steps, [](const Step& step) {
      return step.rank != 0 || step.subscripts != nullptr || step.has("optional") ||
             step.has("pointer") || step.has("allocatable") || step.has("pointee");
    });
  });
}

std::optional<std::vector<const Loop*>> affine_in(const Expr& expr, const Statement& statement,
                                                  const Loop* loop, const Nest& nest) {
  AffineReader reader(statement, loop, nest);
  if (!reader.read(expr) || reader.loops.size() > most_indices) return std::nullopt;
  return std::move(reader.loops);
}

}  // namespace cafetto::translator
