#include "translator/optimize/strips.hpp"

#include "translator/optimize/dependence.hpp"

namespace cafetto::translator {
namespace {

bool is_affine_in_inner(const Strips& strips, const Expr& expr, const Node& node) {
  const auto loops = affine_in(expr, node.syntax, strips.inner, *strips.nest);
  return loops && std::ranges::all_of(*loops, [&](auto* loop) { return loop == strips.inner; });
}

}  // namespace

std::optional<Strips> Strips::of(const Nest& nest) {
  const auto is_plain = [](const Loop& loop) {
    return loop.node->syntax.form == Form::do_loop && loop.stride == nullptr &&
           !loop.is_conditional;
  };
  if (nest.has_branches || nest.loops.empty() || nest.loops.size() > 2 ||
      nest.loops[0].node != nest.first || !std::ranges::all_of(nest.loops, is_plain))
    return std::nullopt;
  const Loop& inner = nest.loops.back();
  if (inner.outer != nullptr && !(is_foreseeable(*inner.first, *inner.node, nest) &&
                                  is_foreseeable(*inner.last, *inner.node, nest)))
    return std::nullopt;
  return Strips{&nest, &nest.loops.front(), &inner};
}

bool Strips::covers_image(const RemoteAccess& access) const {
  const std::vector<Expr>& cosubscripts = access.reference.coindexed()->part->selector->items;
  return access.loop == inner && !access.is_conditional &&
         std::ranges::all_of(cosubscripts, [&](const Expr& e) { return covers(e, *access.node); });
}

bool Strips::covers(const Expr& expr, const Node& node) const {
  return is_affine_in_inner(*this, expr, node) || is_listed(expr, node);
}

bool Strips::is_listed(const Expr& expr, const Node& node) const {
  if (!expr.is(Expr::Kind::designator) || !is_foreseeable(expr, node, *nest)) return false;
  const Reference list = resolve(expr, *node.scope);
  if (list.ending != Reference::Ending::data || list.rank != 0 ||
      list.type.category != Category::integer)
    return false;
  bool varies = false;
  for (const Step& step : list.steps) {
    if (varies && step.symbol->is_indirect()) return false;
    for (std::size_t i = 0; step.subscripts != nullptr && i < step.subscripts->items.size(); ++i) {
      if (!is_affine_in_inner(*this, step.subscripts->items[i], node)) return false;
      varies = varies || !is_invariant(step.subscripts->items[i], *nest);
    }
  }
  return varies;
}

}  // namespace cafetto::translator
