#include "translator/resolve/reference.hpp"

#include <charconv>

#include "translator/resolve/declarations.hpp"
#include "translator/resolve/intrinsics.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

using Ending = Reference::Ending;
using Role = Symbol::Role;

int combined_rank(int a, int b) {
  if (a > 0 || b > 0) return std::max(a, b);
  return a == unknown_rank || b == unknown_rank ? unknown_rank : 0;
}

bool may_match(const Symbol& dummy, const Value& actual, bool is_elemental) {
  if (dummy.role != Role::variable) return true;
  if (dummy.rank != unknown_rank && actual.rank != unknown_rank && dummy.rank != actual.rank &&
      !is_elemental) {
    return false;
  }
  const Type& wanted = dummy.type;
  if (actual.type.category == Category::unknown || wanted.category == Category::unknown ||
      wanted.category == Category::assumed ||
      (wanted.polymorphic && wanted.definition() == nullptr)) {
    return true;
  }
  if (wanted.category != actual.type.category) return false;
  return wanted.definition() == nullptr || actual.type.definition() == nullptr ||
         extends(actual.type.definition(), *wanted.definition());
}

// Kinds are not known, so several specific procedures may remain.
void keep_matching(std::vector<Candidate>& candidates, const std::vector<Expr>& actuals,
                   const std::vector<Value>& values) {
  std::erase_if(candidates, [&](const Candidate& candidate) {
    const Symbol& procedure = *candidate.procedure;
    std::ptrdiff_t missing = std::ranges::count_if(
        procedure.members, [](const Symbol* s) { return !s->has("optional"); });
    if (candidate.passed_object != std::string::npos) --missing;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Symbol* dummy = candidate.dummy_for(actuals, actuals[i]);
      if (dummy == nullptr || !may_match(*dummy, values[i], procedure.has("elemental")))
        return true;
      if (!dummy->has("optional")) --missing;
    }
    return missing > 0;
  });
}

std::vector<Candidate> specifics_of(const std::string& name, const Scope& scope) {
  std::vector<Candidate> candidates;
  for (const Symbol* generic : scope.find_generics(name)) {
    for (const Link& specific : generic->specifics) {
      if (specific.procedure() != nullptr)
        candidates.push_back({&specific.procedure()->characteristics()});
    }
  }
  return candidates;
}

// What all candidates agree on.
Value result_of(const std::vector<Candidate>& candidates, int rank_of_arguments) {
  std::optional<Value> agreed;
  for (const Candidate& candidate : candidates) {
    const Symbol* result = candidate.procedure->result;
    Value own =
        result == nullptr ? Value{candidate.procedure->type, 0} : Value{result->type, result->rank};
    if (candidate.procedure->has("elemental")) own.rank = rank_of_arguments;
    if (!agreed) agreed = own;
    if (agreed->rank != own.rank) agreed->rank = unknown_rank;
    if (agreed->type.category != own.type.category ||
        agreed->type.definition() != own.type.definition()) {
      agreed->type = {};
    }
  }
  return agreed.value_or(Value{});
}

class Resolver {
 public:
  Resolver(const Expr& expr, const Scope& scope, bool is_called)
      : scope_(scope), is_called_(is_called) {
    result_.expr = &expr;
    result_.rank = 0;
  }

  Reference run() && {
    for (const Part& part : result_.expr->parts) {
      const bool is_last = &part == &result_.expr->parts.back();
      if (result_.ending != Ending::data) {
        result_.ending = Ending::unknown;
      } else if (result_.steps.empty()) {
        resolve_name(part, is_last && is_called_);
      } else {
        resolve_member(part, is_last && is_called_);
      }
    }
    if (result_.ending == Ending::unknown) static_cast<Value&>(result_) = {};
    return std::move(result_);
  }

 private:
  static bool is_substring(const Part& part) {
    return part.arguments->items.size() == 1 && part.arguments->items[0].is(Expr::Kind::range);
  }

  void add_step(const Part& part, const Symbol* symbol, const Type& type) {
    Step step{&part, symbol};
    const int declared_rank = symbol == nullptr ? 0 : symbol->rank;
    if (part.arguments) (declared_rank != 0 ? step.subscripts : step.substring) = &*part.arguments;
    if (part.substring) step.substring = &*part.substring;
    step.rank = step.subscripts == nullptr ? declared_rank : 0;
    for (std::size_t i = 0; step.subscripts != nullptr && i < step.subscripts->items.size(); ++i) {
      const Expr& subscript = step.subscripts->items[i];
      const bool is_range = subscript.is(Expr::Kind::range);
      const int rank = is_range ? 1 : value_of(subscript, scope_).rank;
      step.has_vector = step.has_vector || (!is_range && rank != 0);
      step.rank =
          rank == unknown_rank || step.rank == unknown_rank ? unknown_rank : step.rank + rank;
    }
    result_.rank = combined_rank(result_.rank, step.rank);
    result_.type = result_.object_type = type;
    result_.steps.push_back(step);
  }

  void resolve_name(const Part& part, bool is_called) {
    const Symbol* symbol = scope_.find(part.name);
    const bool is_data = symbol == nullptr || symbol->role == Role::variable;
    const bool has_shape = symbol != nullptr && (symbol->rank != 0 || symbol->corank != 0);
    const Type type = symbol != nullptr ? symbol->type : scope_.implicit_type(part.name);
    if (!is_called && (!part.arguments || (is_data && (has_shape || is_substring(part))))) {
      add_step(part, symbol, type);
    } else {
      call_name(part, symbol, type);
    }
    if (symbol == nullptr && result_.intrinsic.empty() && result_.ending != Ending::constructor &&
        !scope_.missing_module().empty()) {
      static_cast<Value&>(result_) = {};
    }
  }

  void call_name(const Part& part, const Symbol* symbol, const Type& type) {
    result_.ending = Ending::call;
    evaluate_arguments(part);
    const bool is_generic = symbol != nullptr && symbol->role == Role::generic;
    if (is_generic) {
      result_.candidates = specifics_of(part.name, scope_);
      keep_matching(result_.candidates, arguments_->items, values_);
    } else if (symbol != nullptr && symbol->role == Role::procedure && !symbol->has("intrinsic")) {
      const Symbol& procedure = symbol->characteristics();
      if (procedure.has("function") || procedure.has("subroutine"))
        result_.candidates = {{&procedure}};
      if (result_.candidates.empty()) return finish({type, 0});
    }
    if (!result_.candidates.empty())
      return finish(result_of(result_.candidates, rank_of_arguments_));
    if (scope_.find_type(part.name) != nullptr) {
      result_.ending = Ending::constructor;
      return finish({{.category = Category::derived, .derived = {part.name, &scope_}}, 0});
    }
    const bool is_renamed = symbol != nullptr && symbol->has("intrinsic");
    const std::string& name = is_renamed ? symbol->name : part.name;
    if (is_intrinsic(name) && (symbol == nullptr || !symbol->has("dummy"))) {
      result_.intrinsic = name;
      return finish(intrinsic_result(name, *arguments_, values_, scope_));
    }
    // A function without a declaration may be one of the compiler's own.
    finish(is_generic ? Value{} : Value{symbol == nullptr ? Type{} : type, 0});
  }

  void resolve_member(const Part& part, bool is_called) {
    const Type owner = result_.type;
    const Symbol* definition = owner.definition();
    if (definition == nullptr) {
      const bool is_part =
          owner.category == Category::complex && is_one_of(part.name, {"re", "im"});
      const bool is_inquiry = !owner.is_derived() && is_one_of(part.name, {"kind", "len"});
      result_.ending = is_part      ? Ending::complex_part
                       : is_inquiry ? Ending::inquiry
                                    : Ending::unknown;
      return finish(is_part ? Value{{Category::real}, result_.rank}
                            : Value{{Category::integer}, 0});
    }
    const Symbol* member = definition->component(part.name);
    if (member != nullptr && !is_called && (member->role == Role::variable || !part.arguments)) {
      return add_step(part, member, member->type);
    }
    if (member == nullptr) member = definition->binding(part.name);
    result_.ending = member == nullptr ? Ending::unknown : Ending::call;
    if (member == nullptr) return;
    evaluate_arguments(part);
    add_bindings(*definition, *member);
    if (member->role == Role::generic)
      keep_matching(result_.candidates, arguments_->items, values_);
    finish(result_of(result_.candidates, combined_rank(result_.rank, rank_of_arguments_)));
  }

  void add_binding(const Symbol& binding) {
    Candidate candidate{&binding.characteristics()};
    if (!candidate.procedure->has("function") && !candidate.procedure->has("subroutine")) return;
    const std::vector<Symbol*>& dummies = candidate.procedure->members;
    if (!binding.has("nopass")) {
      const auto named = std::ranges::find(dummies, binding.passed_object, &Symbol::name);
      candidate.passed_object = named == dummies.end() ? 0 : named - dummies.begin();
    }
    result_.candidates.push_back(candidate);
  }

  // A generic binding adds to those of its ancestors.
  void add_bindings(const Symbol& definition, const Symbol& member) {
    if (member.role != Role::generic) return add_binding(member);
    std::set<const Symbol*> seen;
    for (const Symbol* type = &definition; type != nullptr && seen.insert(type).second;
         type = type->type.definition()) {
      const Symbol* generic = type->binding(member.name);
      if (generic == nullptr || !seen.insert(generic).second) continue;
      for (const Link& specific : generic->specifics) {
        if (const Symbol* binding = definition.binding(specific.name)) add_binding(*binding);
      }
    }
  }

  void evaluate_arguments(const Part& part) {
    static const List none;
    arguments_ = part.arguments ? &*part.arguments : &none;
    for (const Expr& argument : arguments_->items) {
      values_.push_back(value_of(argument, scope_));
      rank_of_arguments_ = combined_rank(rank_of_arguments_, values_.back().rank);
    }
  }

  void finish(const Value& value) { static_cast<Value&>(result_) = value; }

  const Scope& scope_;
  bool is_called_;
  Reference result_;
  const List* arguments_ = nullptr;
  std::vector<Value> values_;
  int rank_of_arguments_ = 0;
};

Value value_of_operation(const Expr& expr, const Scope& scope) {
  Value result{.rank = 0};
  std::vector<Value> operands;
  bool is_defined = false;
  for (const Expr& operand : expr.operands) {
    const Value& value = operands.emplace_back(value_of(operand, scope));
    result.rank = combined_rank(result.rank, value.rank);
    const Category before = operands.size() == 1 ? value.type.category : result.type.category;
    const bool is_known = before != Category::unknown && value.type.category != Category::unknown;
    result.type.category = is_known ? std::max(before, value.type.category) : Category::unknown;
    is_defined = is_defined || value.type.is_derived();
  }
  for (const std::string& symbol : expr.operators) {
    if (is_one_of(symbol, {"+", "-", "*", "/", "**", "//"})) continue;
    result.type.category = Category::logical;
    is_defined =
        is_defined || (symbol.starts_with('.') &&
                       !is_one_of(symbol, {".and.", ".or.", ".not.", ".eqv.", ".neqv.", ".xor.",
                                           ".eq.", ".ne.", ".lt.", ".le.", ".gt.", ".ge."}));
  }
  if (!is_defined) return result;
  if (expr.operators.size() != 1) return {};
  std::vector<Candidate> candidates =
      specifics_of(text("operator(", expr.operators[0], ")"), scope);
  keep_matching(candidates, expr.operands, operands);
  return result_of(candidates, result.rank);
}

void associate(Scope& scope, const std::string& name, const Expr& selector, const Node& node) {
  Symbol& symbol = scope.declare(name);
  symbol.declaration = &node;
  symbol.attributes.insert("associate");
  const Value value = value_of(selector, *node.scope);
  symbol.type = value.type;
  symbol.rank = value.rank;
  if (!selector.is(Expr::Kind::designator)) return;
  const Reference reference = resolve(selector, *node.scope);
  if (!reference.is_variable()) return;
  symbol.selector = &selector;
  if (reference.is_coarray()) symbol.corank = reference.coarray()->symbol->corank;
  if (reference.is_volatile()) symbol.attributes.insert("volatile");
}

void resolve_guard(Scope& scope) {
  const Statement& guard = scope.first->syntax;
  const Node& select = *scope.first->construct->first;
  if (select.syntax.head.items.empty()) return;
  const Expr& selector = select.syntax.head.items[0];
  if (selector.keyword.empty() && !selector.is_name()) return;
  const std::string& name = selector.keyword.empty() ? selector.parts[0].name : selector.keyword;
  associate(scope, name, selector, select);
  Symbol& symbol = scope.declare(name);
  if (guard.type.category != Category::unknown) symbol.type = type_from(guard.type, *select.scope);
  if (guard.form != Form::rank_guard || guard.head.items.empty()) return;
  const Expr& rank = guard.head.items[0];
  const std::string_view digits = guard.at(rank.span);
  if (rank.is(Expr::Kind::star)) symbol.rank = 1;
  if (rank.is(Expr::Kind::literal)) std::from_chars(digits.begin(), digits.end(), symbol.rank);
}

}  // namespace

const Symbol* Candidate::dummy_for(const std::vector<Expr>& actuals, const Expr& actual) const {
  const std::vector<Symbol*>& dummies = procedure->members;
  if (!actual.keyword.empty()) {
    const auto named = std::ranges::find(dummies, actual.keyword, &Symbol::name);
    return named == dummies.end() ? nullptr : *named;
  }
  auto position = static_cast<std::size_t>(&actual - actuals.data());
  if (position >= passed_object) ++position;
  return position < dummies.size() ? dummies[position] : nullptr;
}

const Step* Reference::coindexed() const {
  const auto found =
      std::ranges::find_if(steps, [](const Step& s) { return s.part->selector.has_value(); });
  return found == steps.end() ? nullptr : &*found;
}

const Step* Reference::coarray() const {
  const Step* last = nullptr;
  for (const Step& step : steps) {
    if (step.symbol != nullptr && step.symbol->corank != 0) last = &step;
  }
  return last;
}

bool Reference::is_coarray() const {
  const Step* root = coarray();
  if (root == nullptr || !is_variable() || coindexed() != nullptr) return false;
  return std::none_of(root, steps.data() + steps.size(), [&](const Step& step) {
    return step.has_vector || (&step != root && step.symbol->is_indirect());
  });
}

bool Reference::is_whole() const {
  return ending == Ending::data && steps.back().subscripts == nullptr &&
         steps.back().substring == nullptr;
}

Reference resolve(const Expr& designator, const Scope& scope, bool is_called) {
  return Resolver(designator, scope, is_called).run();
}

Value value_of(const Expr& expr, const Scope& scope) {
  switch (expr.kind) {
    case Expr::Kind::literal: return {{expr.category}, 0};
    case Expr::Kind::designator: return resolve(expr, scope);
    case Expr::Kind::operation: return value_of_operation(expr, scope);
    case Expr::Kind::parentheses:
      return expr.operands.size() == 1 ? value_of(expr.operands[0], scope)
                                       : Value{{Category::complex}, 0};
    case Expr::Kind::conditional: return value_of(expr.operands[1], scope);
    case Expr::Kind::constructor:
    case Expr::Kind::implied_do:
      return {expr.operands.empty() ? Type{} : value_of(expr.operands[0], scope).type, 1};
    default: return {};
  }
}

std::vector<Candidate> specifics_for(const std::string& generic, const std::vector<Expr>& operands,
                                     const Scope& scope) {
  std::vector<Candidate> candidates = specifics_of(generic, scope);
  if (candidates.empty()) return candidates;
  std::vector<Value> values;
  values.reserve(operands.size());
  for (const Expr& operand : operands) values.push_back(value_of(operand, scope));
  keep_matching(candidates, operands, values);
  return candidates;
}

bool may_be_defined_assignment(const Value& variable, const Value& value, const Scope& scope) {
  const auto has_bound_assignment = [](const Type& type) {
    const auto test = [](const Symbol& c) {
      return c.type.definition() != nullptr && c.type.definition()->has("assignment");
    };
    return (type.definition() != nullptr && type.definition()->has("assignment")) ||
           any_component(type, test, [](const Symbol& c) { return c.has("parent"); });
  };
  if (has_bound_assignment(variable.type) || has_bound_assignment(value.type)) return true;
  std::vector<Candidate> candidates = specifics_of("assignment(=)", scope);
  keep_matching(candidates, std::vector<Expr>(2), {variable, value});
  return !candidates.empty();
}

void resolve_associations(Program& program) {
  for (Scope& scope : program.scopes) {
    if (scope.kind != Scope::Kind::association) continue;
    const Node& node = *scope.first;
    program.attempt(node, [&] {
      if (node.syntax.form == Form::associate) {
        for (const Expr& item : node.syntax.head.items) {
          if (!item.keyword.empty()) associate(scope, item.keyword, item, node);
        }
      } else if (node.syntax.form != Form::change_team) {
        resolve_guard(scope);
      }
      for (const Entity& entity : node.syntax.entities) {
        associate(scope, entity.name, entity.values[0], node);
        set_coshape(scope.declare(entity.name), *entity.coshape, node.syntax.text);
      }
    });
  }
}

}  // namespace cafetto::translator
