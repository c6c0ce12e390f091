#include "translator/instrument/uses.hpp"

#include <utility>

#include "translator/resolve/intrinsics.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

using Ending = Reference::Ending;
using UseKind = VariableUse::Kind;

bool is_generated(std::string_view name) {
  return name.starts_with("cafetto_") && !name.starts_with("cafetto_window");
}

bool calls_only_pure(const Reference& call) {
  return !call.candidates.empty() &&
         std::ranges::all_of(call.candidates, [](auto& c) { return c.procedure->is_pure(); });
}

bool is_elemental(const Reference& call) {
  return is_elemental_intrinsic(call.intrinsic) ||
         std::ranges::any_of(call.candidates,
                             [](auto& c) { return c.procedure->has("elemental"); });
}

// The caller of a pure procedure answers for such a dummy. So a loop that calls one still has
// ranges.
bool is_small_dummy(const Symbol& dummy) {
  return dummy.rank == 0 && dummy.type.is_numeric_or_logical() && !dummy.is_indirect() &&
         !dummy.has("target") && !dummy.has("optional");
}

class UseFinder {
 public:
  UseFinder(Scope& scope, const Names& coarrays) : scope_(scope), coarrays_(coarrays) {}

  Uses run(const Expr& value) && {
    add_value(value);
    return std::move(uses_);
  }

  Uses run(const Statement& syntax) && {
    switch (syntax.form) {
      case Form::assignment: add_assignment(syntax.items[0], syntax.items[1]); break;
      case Form::pointer_assignment:
        add_association(syntax.items[0]);
        add_argument(syntax.items[1]);
        break;
      case Form::call: add_call(resolve(syntax.items[0], scope_, true)); break;
      case Form::allocate:
      case Form::deallocate:
      case Form::nullify:
        for (const Expr& item : syntax.head.items) {
          if (item.keyword.empty()) add_association(item);
          if (item.keyword == "source") add_value(item);
        }
        break;
      case Form::read:
        for (const Expr& item : syntax.items) add_value(item, UseKind::write);
        for (VariableUse& use : uses_) use.is_known_after = true;
        break;
      case Form::associate:
      case Form::select_type:
        for (const Expr& item : syntax.head.items) add_argument(item);
        break;
      case Form::write:
      case Form::stop:
      case Form::do_loop:
        for (const Expr& item : syntax.items) add_value(item);
        break;
      case Form::if_statement:
      case Form::if_then:
      case Form::else_if:
      case Form::do_while:
      case Form::select_case:
        for (const Expr& item : syntax.head.items) add_value(item);
        break;
      case Form::where_statement:
        add_value(syntax.head.items[0]);
        is_masked_ = true;
        add_assignment(syntax.action->items[0], syntax.action->items[1]);
        break;
      default: break;
    }
    return std::move(uses_);
  }

 private:
  void add(const Reference& variable, UseKind kind, bool is_known_after = false) {
    const auto is_unknown = [](const Step& s) {
      return s.symbol == nullptr || s.rank == unknown_rank || s.symbol->rank == unknown_rank;
    };
    const auto repeats_badly = [&](const Expr* expr) { return has_side_effects(*expr, scope_); };
    const Type& type = variable.type;
    if (variable.steps.empty() || std::ranges::any_of(variable.steps, is_unknown) ||
        type.category == Category::unknown || type.category == Category::assumed ||
        (type.is_derived() && !type.polymorphic && type.definition() == nullptr) ||
        !may_be_shared(variable, coarrays_) || has_side_effects(*variable.expr, scope_) ||
        std::ranges::any_of(implied_dos_, repeats_badly))
      return;
    uses_.push_back(
        {variable, kind, is_known_after, implied_dos_, is_masked_ && variable.rank > 0});
  }

  // A mask reaches only through elemental operations.
  template <class Body>
  void unmasked(const Body& body) {
    const bool was_masked = std::exchange(is_masked_, false);
    body();
    is_masked_ = was_masked;
  }

  void add_operands(const Expr& expr) {
    for_each_child(expr, [&](const Expr& child) { add_value(child); });
  }

  void add_subscripts(const Expr& designator) {
    unmasked([&] { add_operands(designator); });
  }

  void add_value(const Expr& expr, UseKind kind = UseKind::read) {
    if (expr.is(Expr::Kind::implied_do)) {
      implied_dos_.push_back(&expr.operands.back());
      for (std::size_t i = 0; i + 1 < expr.operands.size(); ++i) add_value(expr.operands[i], kind);
      return implied_dos_.pop_back();
    }
    if (expr.is(Expr::Kind::conditional) || expr.is(Expr::Kind::type_spec)) return;
    if (expr.is(Expr::Kind::constructor)) return add_subscripts(expr);
    if (!expr.is(Expr::Kind::designator)) return add_operands(expr);
    const Reference reference = resolve(expr, scope_);
    if (reference.ending == Ending::call && is_elemental(reference)) return add_call(reference);
    if (reference.ending == Ending::call) return unmasked([&] { add_call(reference); });
    if (reference.is_variable()) add(reference, kind);
    add_subscripts(expr);
  }

  // A variable is passed without being read.
  void add_argument(const Expr& actual) {
    const bool is_variable =
        actual.is(Expr::Kind::designator) && resolve(actual, scope_).is_variable();
    is_variable ? add_subscripts(actual) : add_value(actual);
  }

  void add_association(const Expr& object, UseKind kind = UseKind::association) {
    if (!object.is(Expr::Kind::designator)) return;
    const Reference variable = resolve(object, scope_);
    if (variable.ending != Ending::data || variable.steps.size() < 2) return;
    const Symbol* component = variable.steps.back().symbol;
    if (component != nullptr && component->is_indirect()) add(variable, kind);
  }

  void add_assignment(const Expr& left, const Expr& right) {
    const Reference variable = resolve(left, scope_);
    add_subscripts(left);
    if (!variable.is_variable()) return add_value(right);
    if (may_be_defined_assignment(variable, value_of(right, scope_), scope_))
      return add_argument(right);
    add_value(right);
    const bool may_allocate =
        !is_masked_ && variable.is_whole() && variable.steps.back().has("allocatable");
    if (may_allocate) add_association(left, UseKind::allocation);
    add(variable, UseKind::write, may_allocate);
  }

  void add_intrinsic(const Reference& call, const std::vector<Expr>& actuals) {
    const std::string& name = call.intrinsic;
    const bool inquires =
        inquires_type(name) || inquires_descriptor(name) || is_one_of(name, {"present", "null"});
    for (std::size_t i = 0; i < actuals.size(); ++i) {
      if (name == "move_alloc" && i < 2) add_association(actuals[i]);
      const bool is_mold = name == "transfer" && i == 1;
      inquires || is_mold || name == "move_alloc" ? add_argument(actuals[i])
                                                  : add_value(actuals[i]);
    }
  }

  void add_call(const Reference& call) {
    const Part& procedure = call.expr->parts.back();
    if (!procedure.arguments) return;
    const std::vector<Expr>& actuals = procedure.arguments->items;
    if (!call.intrinsic.empty()) return add_intrinsic(call, actuals);
    if (procedure.name == "random_number" && call.candidates.empty() && actuals.size() == 1)
      return add_value(actuals[0], UseKind::write);
    const bool is_known = !is_generated(procedure.name) && !call.candidates.empty();
    for (const Expr& actual : actuals) {
      const auto for_every_dummy = [&](const auto& test) {
        return is_known && std::ranges::all_of(call.candidates, [&](const Candidate& candidate) {
                 const Symbol* dummy = candidate.dummy_for(actuals, actual);
                 return dummy != nullptr && test(*dummy, candidate.procedure->is_pure());
               });
      };
      const auto is_used = [](const Symbol& dummy, bool is_pure) {
        return dummy.has("value") || (is_pure && is_small_dummy(dummy));
      };
      const auto is_defined = [](const Symbol& dummy, bool /*is_pure*/) {
        return !dummy.has("value") && !dummy.has("in");
      };
      if (for_every_dummy(is_used)) {
        add_value(actual, for_every_dummy(is_defined) ? UseKind::write : UseKind::read);
      } else {
        add_argument(actual);
      }
    }
  }

  Scope& scope_;
  const Names& coarrays_;
  std::vector<const Expr*> implied_dos_;
  bool is_masked_ = false;
  Uses uses_;
};

}  // namespace

bool may_be_shared(const Reference& variable, const Names& coarrays) {
  const Symbol* root = variable.steps[0].symbol;
  if (root == nullptr || is_generated(root->name)) return false;
  const auto is_reachable = [&](const Step& step) {
    return step.has("pointer") || step.has("target") ||
           (step.symbol != nullptr &&
            (step.symbol->corank > 0 || coarrays.contains(step.symbol->name)));
  };
  if (std::ranges::any_of(variable.steps, is_reachable)) return true;
  if (root->selector != nullptr) {
    if (!root->selector->is(Expr::Kind::designator)) return false;
    const Reference selector = resolve(*root->selector, *root->declaration->scope);
    return selector.is_variable() && !selector.steps.empty() && may_be_shared(selector, coarrays);
  }
  return root->has("dummy") && !root->has("value") &&
         !(is_small_dummy(*root) && root->scope != nullptr && root->scope->is_pure());
}

bool has_side_effects(const Expr& expr, const Scope& scope) {
  return any_within(expr, [&](const Expr& each) {
    const Reference inner = each.is(Expr::Kind::designator) ? resolve(each, scope) : Reference{};
    return inner.ending == Ending::unknown ||
           (inner.ending == Ending::call && inner.intrinsic.empty() && !calls_only_pure(inner));
  });
}

Uses uses_in(const Statement& syntax, Scope& scope, const Names& coarrays) {
  return UseFinder(scope, coarrays).run(syntax);
}

Uses uses_in(const Expr& value, Scope& scope, const Names& coarrays) {
  return UseFinder(scope, coarrays).run(value);
}

}  // namespace cafetto::translator
