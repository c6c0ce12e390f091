#include "translator/instrument/call_site.hpp"

#include "translator/parse/expression.hpp"

namespace cafetto::translator {
namespace {

using Kind = Expr::Kind;

Names defined_in(const Program& program, const Scope& procedure) {
  Names names;
  const auto add = [&](const Expr& variable) {
    if (!variable.parts.empty()) names.insert(variable.parts[0].name);
  };
  for (std::size_t index = procedure.body->index; index < procedure.body_end->index; ++index) {
    const Statement& syntax = program.nodes[index].syntax;
    add(syntax.items[0]);
    if (syntax.form == Form::call) for_each_child(syntax.items[0], add);
  }
  return names;
}

struct Shape {
  explicit Shape(const Symbol& array) : syntax{.text = array.shape} {
    Cursor cursor(array.shape);
    syntax.items = parse_list(cursor).items;
  }

  // Null for a lower bound of 1.
  [[nodiscard]] const Expr* lower(std::size_t dim) const {
    const Expr& item = syntax.items[dim];
    return item.is(Kind::range) && !item.operands[0].is(Kind::absent) ? item.operands.data()
                                                                      : nullptr;
  }
  [[nodiscard]] const Expr* upper(std::size_t dim) const {
    const Expr& item = syntax.items[dim];
    return item.is(Kind::range) ? &item.operands[1] : &item;
  }
  [[nodiscard]] std::string spelling(const Expr* bound, const Substitutions& names) const {
    std::string words = bound == nullptr ? "1" : substituted(syntax, bound->span, *bound, names);
    std::erase(words, ' ');
    return translator::lower(words);
  }

  Statement syntax;
};

}  // namespace

CallSite::CallSite(const Program& program, const Scope& callee, const Node& node,
                   const Reference& call, const Names& coarrays)
    : callee_(callee), node_(node), coarrays_(coarrays), defined_(defined_in(program, callee)) {
  const std::vector<Expr>& actuals = call.expr->parts[0].arguments->items;
  std::vector<std::pair<const Symbol*, Reference>> arrays;
  for (const Expr& actual : actuals) {
    const Symbol* dummy = Candidate{callee.procedure}.dummy_for(actuals, actual);
    if (dummy == nullptr || dummy->is_indirect() || dummy->has("optional") ||
        dummy->type.polymorphic || dummy->type.category == Category::character)
      continue;
    const Reference variable =
        actual.is(Kind::designator) ? resolve(actual, *node.scope) : Reference{};
    const bool is_variable = variable.is_variable() && !variable.steps.empty();
    if (!dummy->type.is_derived() && variable.ending != Reference::Ending::call &&
        variable.ending != Reference::Ending::unknown &&
        (!is_variable || !may_be_shared(variable, coarrays)))
      unshared_.insert(dummy->name);
    if (has_side_effects(actual, *node.scope) || value_of(actual, *node.scope).rank != dummy->rank)
      continue;
    const std::string_view words = node.syntax.at(actual.span);
    if (dummy->rank == 0)
      actuals_[dummy->name] = is_variable ? std::string(words) : text("(", words, ")");
    if (dummy->rank > 0 && is_variable) arrays.emplace_back(dummy, variable);
    if (!is_variable) values_.insert(dummy->name);
  }
  for (const auto& [dummy, variable] : arrays) {
    if (has_same_bounds(*dummy, variable))
      actuals_[dummy->name] = node.syntax.at(variable.expr->span);
  }
}

// Both must be declared in the same words, and those must mean values that have not changed.
bool CallSite::has_same_bounds(const Symbol& dummy, const Reference& actual) const {
  const Symbol* array = actual.steps[0].symbol;
  if (!actual.expr->is_name() || array == nullptr || array->scope == nullptr ||
      array->declaration == nullptr || array->shape.empty() || array->is_indirect() ||
      dummy.has("assumed-size") || array->has("assumed-size"))
    return false;
  const Shape own(dummy);
  const Shape its(*array);
  const auto is_unknown = [&](const Expr& e) { return !e.parts.empty() && !can_name(e, true); };
  const auto may_differ = [&](const Expr& each) {
    if (each.parts.empty()) return false;
    const Symbol* symbol = array->scope->find(each.parts[0].name);
    return symbol == nullptr || symbol != node_.scope->find(each.parts[0].name) ||
           !(symbol->has("parameter") || symbol->has("in"));
  };
  const auto is_same = [&](const Expr* wanted, const Expr* given) {
    return (wanted == nullptr || !any_within(*wanted, is_unknown)) &&
           (given == nullptr || !any_within(*given, may_differ)) &&
           own.spelling(wanted, actuals_) == its.spelling(given, {});
  };
  for (std::size_t dim = 0; dim < own.syntax.items.size(); ++dim) {
    if (!is_same(own.lower(dim), its.lower(dim)) ||
        (!dummy.has("assumed-shape") && !is_same(own.upper(dim), its.upper(dim))))
      return false;
  }
  return true;
}

bool CallSite::can_name(const Expr& designator, bool needs_value) const {
  const std::string& name = designator.parts[0].name;
  const Symbol* symbol = callee_.find(name);
  if (symbol == nullptr) {
    return node_.scope->find(name) == nullptr && !resolve(designator, callee_).intrinsic.empty();
  }
  if (symbol->scope != &callee_) return symbol == node_.scope->find(name);
  if (!actuals_.contains(name)) return false;
  if (!needs_value) return !values_.contains(name) && !symbol->has("value");
  return (symbol->has("in") || !defined_.contains(name)) &&
         (designator.is_name() || !values_.contains(name));
}

bool CallSite::reword(const CalleeUse& use, Wordings& wordings) const {
  const Expr& variable = *use.use.variable.expr;
  if (unshared_.contains(variable.parts[0].name)) return true;
  bool is_known = use.use.is_plain() && can_name(variable, false);
  for_each_child(variable, [&](const Expr& subscript) {
    is_known = is_known && !any_within(subscript, [&](const Expr& each) {
                 return each.is(Kind::implied_do) || (!each.parts.empty() && !can_name(each, true));
               });
  });
  if (!is_known) return false;
  const Wordings one{{substituted(*use.syntax, variable.span, variable, actuals_), use.use.kind}};
  const RewordedUses reworded(node_, one);
  const Reference& actual = reworded.uses[0].variable;
  if (!actual.is_variable()) return false;
  if (may_be_shared(actual, coarrays_)) wordings.insert(*one.begin());
  return true;
}

}  // namespace cafetto::translator
