#include "translator/lower/expressions.hpp"

#include "translator/lower/access.hpp"
#include "translator/lower/dummy_coarrays.hpp"
#include "translator/lower/inquiries.hpp"
#include "translator/lower/transfers.hpp"
#include "translator/resolve/intrinsics.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

using Ending = Reference::Ending;
using Kind = Expr::Kind;

bool may_need_rewriting(const Expr& expr) {
  return is_coindexed(expr) || (expr.parts.size() == 1 && expr.parts[0].arguments &&
                                is_coarray_intrinsic(expr.parts[0].name));
}

bool is_read_only(const Symbol* dummy) {
  return dummy != nullptr && (dummy->has("in") || dummy->has("value"));
}

Use use_of_argument(const Lowering& lowering, const Reference& call, const List& arguments,
                    const Expr& actual) {
  if (call.ending == Ending::constructor) return Use::argument;
  if (!call.intrinsic.empty() && lowering.syntax.form != Form::call) return Use::read;
  const auto only_reads = [&](const Candidate& candidate) {
    return is_read_only(candidate.dummy_for(arguments, actual));
  };
  const bool is_known =
      !call.candidates.empty() && std::ranges::all_of(call.candidates, only_reads);
  return is_known || !lowering.without_block.empty() ? Use::argument : Use::modified_argument;
}

Use use_of_object(const Reference& call) {
  const auto only_reads = [](const Candidate& candidate) {
    const std::vector<Symbol*>& dummies = candidate.procedure->members;
    return candidate.passed_object >= dummies.size() ||
           is_read_only(dummies[candidate.passed_object]);
  };
  return !call.candidates.empty() && std::ranges::all_of(call.candidates, only_reads)
             ? Use::argument
             : Use::modified_argument;
}

// The value is not needed, so at most the descriptors on the way to it are read.
void rewrite_inquired(Lowering& lowering, const Reference& reference, bool needs_descriptor) {
  Access access(lowering, reference);
  const bool is_remote = needs_descriptor && follows_descriptors(reference);
  if (is_remote) lowering.require_block("an inquiry about a component on another image");
  lowering.text.replace(reference.expr->span,
                        is_remote ? access.view_for_inquiry() : access.counterpart());
  lowering.rewritten.insert(reference.expr);
}

// A compiler may evaluate a section with a vector subscript in order to inquire about it.
bool can_be_inquired(const Reference& reference) {
  return reference.is_variable() && (!follows_descriptors(reference) ||
                                     std::ranges::none_of(reference.steps, &Step::has_vector));
}

void rewrite_inquiry_arguments(Lowering& lowering, const Reference& call, const List& arguments) {
  for (const Expr& argument : arguments.items) {
    const bool is_option =
        is_one_of(argument.keyword, {"dim", "kind"}) ||
        (argument.keyword.empty() && &argument != arguments.items.data() &&
         !is_one_of(call.intrinsic, {"associated", "same_type_as", "extends_type_of"}));
    if (is_option || !is_coindexed(argument)) continue;
    const Reference inquired = lowering.resolve(argument);
    if (can_be_inquired(inquired))
      rewrite_inquired(lowering, inquired, inquires_descriptor(call.intrinsic));
  }
}

void rewrite_designator(Lowering& lowering, const Expr& expr, Use use) {
  const Reference reference = lowering.resolve(expr);
  if (is_coarray_intrinsic(reference.intrinsic))
    return lowering.text.replace(expr.span, lower_inquiry(lowering, reference));
  if (reference.ending == Ending::call || reference.ending == Ending::constructor)
    return rewrite_call(lowering, reference);
  if (!is_coindexed(expr)) return for_each_child(expr, [&](const Expr& child) { lowering(child); });
  if (reference.ending == Ending::inquiry)
    return rewrite_inquired(lowering, reference, expr.parts.back().name == "len");
  lowering.text.replace(expr.span, get_for_statement(lowering, reference, use));
}

// Only the chosen branch's data is got. The operands are a condition and a value, and so on, and
// then the last value.
void rewrite_conditional(Lowering& lowering, const Expr& expr, Use use) {
  Block& block = lowering.block;
  const std::vector<Expr>& operands = expr.operands;
  const auto add_on_both_sides = [&](const std::string& line) {
    block.add(line);
    block.add_after(line);
  };
  const std::size_t conditions = lowering.conditions.size();
  for (std::size_t i = 0; i + 1 < operands.size(); i += 2) {
    const std::string holds = block.keep("logical", "holds");
    block.add(holds, " = ", lowering(operands[i]));
    lowering.text.replace(operands[i].span, holds);
    add_on_both_sides(text("if (", holds, ") then"));
    lowering(operands[i + 1], use);
    add_on_both_sides("else");
  }
  lowering(operands.back(), use);
  for (std::size_t i = 0; i < operands.size() / 2; ++i) add_on_both_sides("end if");
  lowering.conditions.resize(conditions);
}

}  // namespace

void begin_loop(Lowering& lowering, const Expr& range) {
  const Symbol* index = lowering.scope.find(range.keyword);
  const bool is_declared = index != nullptr && index->type.category == Category::integer;
  const std::string lower = lowering(range.operands[0]);
  const std::string upper = lowering(range.operands[1]);
  const std::string stride = range.operands[2].is(Kind::absent) ? "1" : lowering(range.operands[2]);
  lowering.block.begin_loop(range.keyword, text("@kind(", is_declared ? range.keyword : "1", ")"),
                            lower, upper, stride);
}

void rewrite_call(Lowering& lowering, const Reference& call) {
  const Expr& expr = *call.expr;
  if (is_coindexed(expr)) {
    // The dynamic type is the same on all images, and nothing else of the object is needed.
    const auto passes_object = [](const Candidate& each) {
      return each.passed_object != std::string::npos;
    };
    const bool is_needed = call.candidates.empty() || follows_descriptors(call) ||
                           std::ranges::any_of(call.candidates, passes_object);
    const std::string object = is_needed ? get_for_statement(lowering, call, use_of_object(call))
                                         : Access(lowering, call).counterpart();
    lowering.text.replace({expr.span.begin, call.steps.back().part->end}, object);
  }
  if (const std::optional<List>& arguments = expr.parts.back().arguments) {
    if (inquires_type(call.intrinsic) || inquires_descriptor(call.intrinsic))
      rewrite_inquiry_arguments(lowering, call, *arguments);
    for (const Expr& actual : arguments->items) {
      const auto any_dummy = [&](const auto& test) {
        return std::ranges::any_of(call.candidates, [&](const Candidate& candidate) {
          const Symbol* dummy = candidate.dummy_for(*arguments, actual);
          return dummy != nullptr && test(*dummy);
        });
      };
      if (call.ending == Ending::constructor ||
          any_dummy([](const Symbol& d) { return d.has("optional") || d.has("allocatable"); })) {
        lowering.may_be_absent.insert(&actual);
      }
      lowering(actual, use_of_argument(lowering, call, *arguments, actual));
      if (any_dummy([](const Symbol& d) { return d.corank != 0; })) pass_in_place(lowering, actual);
    }
  }
  for_each_child(expr, [&](const Expr& child) { lowering(child); });
}

void rewrite_expression(Lowering& lowering, const Expr& expr, Use use) {
  // A function's argument may also be a component of a coarray section.
  const auto matters = [](const Expr& each) {
    return may_need_rewriting(each) || (each.parts.size() > 1);
  };
  if (!any_within(expr, matters)) return;
  if (expr.is(Kind::designator)) return rewrite_designator(lowering, expr, use);
  if (expr.is(Kind::implied_do)) {
    begin_loop(lowering, expr.operands.back());
    for (std::size_t i = 0; i + 1 < expr.operands.size(); ++i) lowering(expr.operands[i], use);
    return lowering.block.end_loop();
  }
  if (expr.is(Kind::conditional) && lowering.without_block.empty() &&
      needs_block(expr, lowering.scope))
    return rewrite_conditional(lowering, expr, use);
  for (const Expr& operand : expr.operands) lowering(operand);
}

bool needs_block(const Expr& expr, const Scope& scope) {
  return any_within(expr, [&](const Expr& each) {
    if (each.is(Kind::conditional)) return any_within(each, may_need_rewriting);
    if (!may_need_rewriting(each)) return false;
    const Reference reference = resolve(each, scope);
    return is_coindexed(each) ? !is_plain_scalar(reference)
                              : reference.intrinsic.ends_with("ed_images");
  });
}

}  // namespace cafetto::translator
