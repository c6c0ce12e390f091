#include "translator/optimize/nest.hpp"

#include "translator/parse/cursor.hpp"
#include "translator/resolve/intrinsics.hpp"
#include "translator/source/directives.hpp"

namespace cafetto::translator {
namespace {

using Ending = Reference::Ending;
using Kind = Expr::Kind;

// A nest is written twice, and read once for each loop around it.
constexpr std::size_t most_statements = 500;
constexpr std::size_t most_levels = 8;

std::optional<Reference> selector_of(const Reference& reference) {
  const Symbol* symbol = reference.steps.empty() ? nullptr : reference.steps[0].symbol;
  if (symbol == nullptr || symbol->selector == nullptr) return std::nullopt;
  return resolve(*symbol->selector, *symbol->declaration->scope);
}

class NestReader {
 public:
  NestReader(Nest& nest, const Source& source, NestUse use)
      : nest_(nest), source_(source), use_(use) {}

  void add(const Node& node) {
    node_ = &node;
    if (use_ == NestUse::rewriting && has_directive_before(source_, node.index))
      give_up("has a directive");
    add_statement(node.syntax);
    for (const Construct* ended = node.construct; ended != nullptr && ended->last == &node;
         ended = ended->outer) {
      while (loop_ != nullptr && loop_->node == ended->first) {
        loop_ = loop_->outer;
        conditions_.pop_back();
      }
    }
  }

  // After an EXIT or a CYCLE, nothing is sure to run.
  void finish() {
    for (Loop& loop : nest_.loops)
      loop.is_conditional = loop.is_conditional || (nest_.has_branches && loop.node != nest_.first);
    for (RemoteAccess& access : nest_.accesses)
      access.is_conditional = access.is_conditional || nest_.has_branches;
  }

 private:
  template <class... Parts>
  [[noreturn]] void give_up(const Parts&... cause) const {
    refuse("line ", source_.lines[source_.statements[node_->index].first_line].where.line, " ",
           cause...);
  }

  [[nodiscard]] Scope& scope() const { return *node_->scope; }

  // Assigning or finalizing a structure may call a procedure, or move its components' data.
  [[nodiscard]] bool is_risky(const Type& type) const {
    if (!type.is_derived()) return false;
    const auto is_special = [](const Symbol& component) {
      const Symbol* definition = component.type.definition();
      return component.is_indirect() || (definition != nullptr && definition->has("assignment"));
    };
    return use_ == NestUse::rewriting || type.polymorphic || type.definition() == nullptr ||
           is_finalizable(type) || any_component(type, is_special, [](auto&) { return true; });
  }

  void add_statement(const Statement& syntax) {
    if (!is_loop(syntax.form) && syntax.form != Form::end_do && !is_continue(syntax))
      ++nest_.statement_count;
    const bool has_condition = syntax.form == Form::if_statement || syntax.form == Form::if_then ||
                               syntax.form == Form::else_if;
    if (!syntax.complaint.empty() || (has_condition && syntax.head.items.size() != 1))
      give_up("cannot be read");
    switch (syntax.form) {
      case Form::assignment: return add_assignment(syntax.items[0], syntax.items[1]);
      case Form::if_statement:
      case Form::if_then:
        ++conditions_.back();  // a compiler need not evaluate all of a condition
        add_value(syntax.head.items.at(0), "");
        if (syntax.action == nullptr) return;
        add_statement(*syntax.action);
        [[fallthrough]];
      case Form::end_if: --conditions_.back(); return;
      case Form::else_if: return add_value(syntax.head.items.at(0), "it is in an ELSE IF");
      case Form::do_loop: return add_do(syntax);
      case Form::do_concurrent: return add_concurrent(syntax);
      case Form::exit:
      case Form::cycle: return add_branch(syntax);
      case Form::else_block:
      case Form::end_do: return;
      default: break;
    }
    if (syntax.form >= Form::sync_all && syntax.form <= Form::fail_image) give_up("ends a segment");
    if (syntax.form == Form::call && use_ == NestUse::ranges)
      return add_subroutine(syntax.items[0]);
    if (syntax.form == Form::call) give_up("calls a subroutine");
    if (!is_continue(syntax)) give_up("is no assignment, IF or counted DO");
  }

  static bool is_continue(const Statement& syntax) {
    Cursor cursor(syntax.at(syntax.span));
    return syntax.form == Form::other_action && cursor.take("continue");
  }

  void add_branch(const Statement& syntax) {
    nest_.has_branches = true;
    if (syntax.name.empty()) return;
    for (const Construct* each = node_->construct;
         each != nullptr && each->first->index >= nest_.first->index; each = each->outer) {
      if (each->first->syntax.name == syntax.name) return;
    }
    give_up("leaves the loop");
  }

  void add_loop(const std::string& variable, const Expr& first, const Expr& last,
                const Expr* stride) {
    const Symbol* symbol = scope().find(variable);
    const Type type = symbol == nullptr ? scope().implicit_type(variable) : symbol->type;
    if (type.category != Category::integer && node_->syntax.form == Form::do_loop)
      give_up("counts with no integer");
    if (conditions_.size() > most_levels) give_up("is nested too deeply");
    const Part name{variable};
    Reference counter{{type, 0}};
    counter.steps.push_back({&name, symbol});
    note_defined(counter);
    loop_ = &nest_.loops.emplace_back(
        Loop{node_, variable, &first, &last, stride, loop_, conditions_.back() != 0});
    conditions_.push_back(0);
  }

  void add_do(const Statement& syntax) {
    const std::vector<Expr>& range = syntax.items;
    if (range.size() < 2) give_up("is a DO without a count");
    for (const Expr& bound : range) add_value(bound, in_header);
    add_loop(range[0].keyword, range[0], range[1], range.size() > 2 ? &range[2] : nullptr);
  }

  void add_concurrent(const Statement& syntax) {
    if (lower(syntax.text.substr(syntax.head.span.end)).find("default") != std::string::npos)
      give_up("has DEFAULT (NONE)");
    for (const Expr& item : syntax.head.items) add_value(item, in_header);
    for (const Expr& item : syntax.head.items) {
      if (item.is(Kind::range)) {
        const std::vector<Expr>& range = item.operands;
        add_loop(item.keyword, range[0], range[1], range[2].is(Kind::absent) ? nullptr : &range[2]);
      } else if (!item.is(Kind::type_spec)) {
        ++conditions_.back();
      }
    }
  }

  void note_defined(const Reference& variable) {
    nest_.defined.insert(root_name(variable));
    if (variable.coindexed() == nullptr) nest_.defined_locally.insert(root_name(variable));
    if (!may_have_alias(variable)) return;
    nest_.defines_alias = true;
    if (variable.type.category == Category::integer || variable.type.is_derived())
      nest_.defines_aliased_integer = true;
  }

  void add_assignment(const Expr& left, const Expr& right) {
    const Reference variable = resolve(left, scope());
    if (!variable.is_variable() || is_risky(variable.type) ||
        variable.type.category == Category::unknown ||
        may_be_defined_assignment(variable, value_of(right, scope()), scope())) {
      give_up("may call a procedure to assign");
    }
    const auto is_array_variable = [&](const Expr& side) {
      const Reference reference = side.is(Kind::designator) ? resolve(side, scope()) : Reference{};
      return reference.is_variable() && reference.rank > 0;
    };
    const std::string_view obstacle = is_array_variable(right) ? one_transfer : "";
    if (variable.is_whole() && variable.steps.back().has("allocatable"))
      nest_.reallocated.insert(root_name(variable));
    note_defined(variable);
    add_designator(variable, obstacle, true);
    add_value(right, obstacle);
  }

  void require_pure(const std::vector<Candidate>& candidates, std::string_view name) {
    const auto is_pure = [](const Candidate& each) { return each.procedure->is_pure(); };
    if (candidates.empty() || !std::ranges::all_of(candidates, is_pure))
      give_up("calls ", name, ", which is not known to be pure");
    nest_.calls_functions = true;
  }

  void add_subroutine(const Expr& designator) {
    const Reference call = resolve(designator, scope(), true);
    const Part& procedure = designator.parts.back();
    require_pure(call.candidates, procedure.name);
    if (!call.steps.empty() || !procedure.arguments) give_up("calls a bound procedure");
    for (const Expr& actual : procedure.arguments->items) {
      add_value(actual, "");
      const Reference passed = actual.is(Kind::designator) ? resolve(actual, scope()) : Reference{};
      for (const Candidate& candidate : call.candidates) {
        const Symbol* dummy = candidate.dummy_for(*procedure.arguments, actual);
        if (dummy != nullptr && (dummy->has("in") || dummy->has("value"))) continue;
        if (dummy == nullptr || dummy->is_indirect() || is_risky(dummy->type))
          give_up("may change an allocation");
        if (!passed.steps.empty()) note_defined(passed);
      }
    }
  }

  // The type of an intrinsic function is not always known, but is derived only if an argument's is.
  [[nodiscard]] bool may_be_derived(const Expr& expr) const {
    const Type type = value_of(expr, scope()).type;
    if (type.category != Category::unknown) return type.is_derived();
    bool may_be = expr.is(Kind::designator) && resolve(expr, scope()).intrinsic.empty();
    for_each_child(expr, [&](const Expr& child) { may_be = may_be || may_be_derived(child); });
    return may_be;
  }

  // A program may give an operator a meaning for operands that have none, such as two logicals.
  void add_operators(const Expr& operation) {
    for (const Expr& operand : operation.operands) {
      if (may_be_derived(operand)) give_up("may call a procedure for an operator");
    }
    for (const std::string& symbol : operation.operators) {
      for (const Symbol* generic : scope().find_generics(text("operator(", symbol, ")"))) {
        for (const Link& specific : generic->specifics) {
          if (specific.procedure() == nullptr) require_pure({}, symbol);
          const Symbol& procedure = specific.procedure()->characteristics();
          if (std::ranges::none_of(procedure.members,
                                   [](const Symbol* s) { return s->type.is_derived(); }))
            require_pure({{&procedure}}, symbol);
        }
      }
    }
  }

  void add_call(const Reference& call, std::string_view obstacle) {
    if (is_coindexed(*call.expr) || is_risky(call.type))
      give_up("has a function of a derived type");
    if (call.intrinsic.empty()) require_pure(call.candidates, call.expr->parts.back().name);
    if (is_coarray_intrinsic(call.intrinsic) &&
        !is_one_of(call.intrinsic, {"this_image", "num_images", "image_index"}))
      give_up("calls ", call.intrinsic);
    const bool inquires = inquires_type(call.intrinsic) || inquires_descriptor(call.intrinsic);
    for_each_child(*call.expr, [&](const Expr& argument) {
      const bool is_passed = call.intrinsic.empty() && is_coindexed(argument);
      const Reference passed = is_passed ? resolve(argument, scope()) : Reference{};
      add_value(argument,
                inquires ? "it is only inquired about"
                : is_passed && (passed.rank != 0 ||
                                (passed.is_whole() && passed.steps.back().symbol->is_indirect()))
                    ? "it is a function's argument"
                    : obstacle);
    });
  }

  void add_designator(const Reference& reference, std::string_view obstacle, bool is_put) {
    // Those in its subscripts come first, as they must be got first.
    for_each_child(*reference.expr, [&](const Expr& child) {
      if (is_one_of(child.keyword, {"stat", "notify"}))
        give_up("has ", child.keyword, "= in an image selector");
      add_value(child, obstacle);
    });
    if (reference.coindexed() == nullptr) {
      nest_.used_locally.insert(root_name(reference));
      return;
    }
    nest_.accesses.push_back(
        {node_, reference, loop_, is_put, conditions_.back() != 0, std::string(obstacle)});
  }

  void add_value(const Expr& expr, std::string_view obstacle) {
    if (expr.is(Kind::designator)) {
      const Reference reference = resolve(expr, scope());
      if (reference.ending == Ending::call) return add_call(reference, obstacle);
      if (reference.ending == Ending::constructor || reference.ending == Ending::unknown)
        give_up("has a structure constructor, or a component that is not known");
      return add_designator(reference, obstacle, false);
    }
    if (expr.is(Kind::operation)) add_operators(expr);
    if (expr.is(Kind::implied_do) || expr.is(Kind::conditional))
      obstacle = "it is in an implied DO or a conditional expression";
    for (const Expr& operand : expr.operands) add_value(operand, obstacle);
  }

  static constexpr std::string_view in_header = "it is in a DO statement";

  Nest& nest_;
  const Source& source_;
  NestUse use_;
  const Node* node_ = nullptr;
  const Loop* loop_ = nullptr;
  std::vector<int> conditions_{0};  // how many are open, outside all loops and in each open one
};

}  // namespace

bool is_under_loop_directive(const Source& source, const Node& first) {
  const Construct* outer = first.construct == nullptr ? nullptr : first.construct->outer;
  if (!is_loop(first.syntax.form) || outer == nullptr) return false;
  for (const Node* inner = &first; outer != nullptr && outer->first->index + 1 == inner->index;
       outer = outer->outer) {
    inner = outer->first;
    for (const std::string_view word : {"collapse", "tile", "ordered"}) {
      if (follows_directive(source, inner->index, word)) return true;
    }
  }
  return false;
}

Nest::Nest(const Source& source, const Program& program, const Node& first)
    : Nest(source, program, first, is_loop(first.syntax.form) ? *first.construct->last : first) {}

Nest::Nest(const Source& source, const Program& program, const Node& first, const Node& last,
           NestUse use)
    : first(&first), last(&last) {
  if (last.index - first.index > most_statements)
    refuse("it has more than ", most_statements, " statements");
  if (is_under_loop_directive(source, first))
    refuse("it belongs to the directive of an outer loop");
  NestReader reader(*this, source, use);
  for (std::size_t index = first.index; index <= last.index; ++index)
    reader.add(program.nodes[index]);
  reader.finish();
}

std::string root_name(const Reference& reference) {
  const std::optional<Reference> selector = selector_of(reference);
  return selector ? root_name(*selector) : reference.steps[0].part->name;
}

bool may_have_alias(const Reference& reference) {
  const std::optional<Reference> selector = selector_of(reference);
  return (selector && may_have_alias(*selector)) ||
         std::ranges::any_of(reference.steps, [](const Step& step) {
           return step.has("pointer") || step.has("target") || step.has("pointee") ||
                  step.has("common") || step.has("equivalence");
         });
}

}  // namespace cafetto::translator
