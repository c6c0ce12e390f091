#include "translator/optimize/copies.hpp"

#include "translator/optimize/dependence.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

// Whether it is the loop's index, plus or minus terms that the nest does not change.
bool follows_index(const Expr& subscript, const Statement& syntax, const Loop& loop,
                   const Nest& nest) {
  const auto is_index = [&](const Expr& e) {
    return e.is_name() && e.parts[0].name == loop.variable;
  };
  if (!subscript.is(Expr::Kind::operation)) return is_index(subscript);
  int indices = 0;
  std::size_t behind = subscript.span.begin;
  for (const Expr& term : subscript.operands) {
    const std::string_view sign = trimmed(syntax.at({behind, term.span.begin}));
    behind = term.span.end;
    if (!is_one_of(sign, {"", "+", "-"})) return false;
    if (is_index(term) && sign != "-") {
      ++indices;
    } else if (!is_invariant(term, nest)) {
      return false;
    }
  }
  return indices == 1;
}

// Empty unless each loop has one subscript, of the last part.
Triplets triplets_of(const Reference& side, const Statement& syntax, const Nest& nest) {
  Triplets triplets;
  std::set<const Loop*> used;
  for (const Step& step : side.steps) {
    for (std::size_t i = 0; step.subscripts != nullptr && i < step.subscripts->items.size(); ++i) {
      const Expr& subscript = step.subscripts->items[i];
      if (is_invariant(subscript, nest)) continue;
      const auto loop = std::ranges::find_if(nest.loops, [&](const Loop& each) {
        return follows_index(subscript, syntax, each, nest);
      });
      if (&step != &side.steps.back() || loop == nest.loops.end() || !used.insert(&*loop).second)
        return {};
      triplets.emplace_back(&subscript, &*loop);
    }
  }
  return used.size() == nest.loops.size() ? triplets : Triplets{};
}

}  // namespace

Triplets as_copy(const Nest& nest) {
  const auto is_plain = [&](const Loop& loop) {
    return loop.node->syntax.form == Form::do_loop && loop.stride == nullptr &&
           is_invariant(*loop.first, nest) && is_invariant(*loop.last, nest);
  };
  if (nest.accesses.size() != 1 || nest.loops.empty() || !std::ranges::all_of(nest.loops, is_plain))
    return {};
  const RemoteAccess& access = nest.accesses[0];
  const Statement& syntax = access.node->syntax;
  const std::size_t depth = nest.loops.size();
  if (syntax.form != Form::assignment || nest.statement_count != 1 || access.is_conditional ||
      access.node->index != nest.first->index + depth || access.loop != &nest.loops.back())
    return {};
  const Expr& other = syntax.items[access.is_put ? 1 : 0];
  if (access.reference.expr != &syntax.items[access.is_put ? 0 : 1] ||
      !other.is(Expr::Kind::designator))
    return {};
  const Reference& remote = access.reference;
  const Reference local = resolve(other, *access.node->scope);
  const auto is_fixed = [&](const Expr& cosubscript) { return is_invariant(cosubscript, nest); };
  if (local.ending != Reference::Ending::data || local.rank != 0 || remote.rank != 0 ||
      local.type.category != remote.type.category || local.is_volatile() || may_have_alias(local) ||
      root_name(local) == root_name(remote) ||
      !std::ranges::all_of(remote.coindexed()->part->selector->items, is_fixed))
    return {};
  Triplets triplets = triplets_of(local, syntax, nest);
  const Triplets theirs = triplets_of(remote, syntax, nest);
  const auto loop_of = &Triplets::value_type::second;
  if (!std::ranges::equal(triplets, theirs, {}, loop_of, loop_of)) return {};
  triplets.insert(triplets.end(), theirs.begin(), theirs.end());
  return triplets;
}

}  // namespace cafetto::translator
