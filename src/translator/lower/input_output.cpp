#include "translator/lower/input_output.hpp"

#include <ranges>

#include "translator/lower/transfers.hpp"
#include "translator/lower/types.hpp"

namespace cafetto::translator {
namespace {

// An input item's subscripts may use what earlier items have read, and are then not known before
// the statement. The whole array is got instead, and what the statement changes in it is put. If
// even an image is not known, each scalar is put when the next one's subscripts are evaluated.
class InputList {
 public:
  explicit InputList(Lowering& lowering) : lowering_(lowering) {
    for (const Expr& item : lowering.syntax.items) {
      note_defined(item);
      any_within(item, [&](const Expr& each) {
        for (const Part& part : each.parts)
          puts_one_by_one_ = puts_one_by_one_ || uses_input(part.selector);
        return false;
      });
    }
    defined_.clear();
    if (puts_one_by_one_) lowering.block.add_after("call #end_input()");
  }

  void add(const Expr& item) {
    if (puts_one_by_one_ && (item.is(Expr::Kind::implied_do) ||
                             (is_coindexed(item) && is_plain_scalar(lowering_.resolve(item))))) {
      add_one_by_one(item);
    } else if (any_within(item, is_coindexed) && is_late(item)) {
      add_late(item);
    } else {
      lowering_(item, Use::modified_argument);
    }
    note_defined(item);
  }

 private:
  [[nodiscard]] bool uses_input(const Expr& expr) const {
    return any_within(expr, [&](const Expr& e) {
      return !e.parts.empty() && defined_.contains(e.parts[0].name);
    });
  }

  [[nodiscard]] bool uses_input(const std::optional<List>& list) const {
    return list &&
           std::ranges::any_of(list->items, [&](const Expr& item) { return uses_input(item); });
  }

  // Inside a loop, an item also follows those of the iteration before.
  [[nodiscard]] bool is_late(const Expr& item) const {
    if (!item.is(Expr::Kind::implied_do)) {
      return std::ranges::any_of(item.parts, [&](const Part& part) {
        return uses_input(part.arguments) || uses_input(part.selector) ||
               uses_input(part.substring);
      });
    }
    InputList inside = *this;
    inside.note_defined(item);
    return uses_input(item.operands.back()) ||
           std::any_of(item.operands.begin(), item.operands.end() - 1,
                       [&](const Expr& each) { return inside.is_late(each); });
  }

  void note_defined(const Expr& item) {
    if (!item.parts.empty()) defined_.insert(item.parts[0].name);
    for (const Expr& operand : item.operands) {
      if (!operand.is(Expr::Kind::range)) note_defined(operand);
    }
  }

  void add_one_by_one(const Expr& item) {
    if (item.is(Expr::Kind::implied_do)) return add_late(item);
    const Reference reference = lowering_.resolve(item);
    for_each_child(item, [&](const Expr& child) {
      if (any_within(child, is_coindexed) && uses_input(child)) refuse_item();
    });
    Access access(lowering_, reference);
    const std::string value = lowering_.block.keep(type_spec(lowering_, reference), "value", "(1)");
    lowering_.text.replace(item.span,
                           text(value, "(#next_input(", value, ", ", access.counterpart(), ", ",
                                element_bytes(value), ", ", access.scalar_arguments(), "))"));
  }

  void add_late(const Expr& item) {
    if (item.is(Expr::Kind::implied_do)) {
      const Expr& range = item.operands.back();
      if (any_within(range, is_coindexed) && uses_input(range)) refuse_item();
      lowering_(range);
      defined_.insert(range.keyword);
      note_defined(item);
      for (std::size_t i = 0; i + 1 < item.operands.size(); ++i) add(item.operands[i]);
      return;
    }
    Expr& whole = lowering_.made_up.emplace_back(item);
    const auto late = std::ranges::find_if(whole.parts, [&](const Part& part) {
      return uses_input(part.arguments) || uses_input(part.substring);
    });
    const auto selected = std::ranges::find_if(
        whole.parts, [](const Part& part) { return part.selector.has_value(); });
    if (selected == whole.parts.end() || late == whole.parts.end() || late < selected ||
        uses_input(selected->selector))
      refuse_item();
    const Part& cut = item.parts[static_cast<std::size_t>(late - whole.parts.begin())];
    if (uses_input(late->arguments)) late->arguments.reset();
    late->substring.reset();
    whole.parts.erase(late + 1, whole.parts.end());
    const Reference array = lowering_.resolve(whole);
    if (has_allocatable_components(array.type) || array.steps.back().has("assumed-size") ||
        std::ranges::any_of(lowering_.resolve(item).steps | std::views::drop(array.steps.size()),
                            [](const Step& s) { return s.has("pointer"); })) {
      refuse_item();
    }
    whole.span.end = whole.parts.back().arguments ? cut.arguments->span.end : cut.name_span.end;
    const std::string value = get_for_statement(lowering_, array, Use::modified_argument);
    if (cut.selector) lowering_.text.replace(cut.selector->span, "");
    lowering_.text.replace(whole.span, value);
  }

  [[noreturn]] static void refuse_item() {
    refuse(
        "Cafetto cannot translate this input item, since earlier ones decide where it is; read it "
        "into "
        "a local variable first");
  }

  Lowering& lowering_;
  Names defined_;
  bool puts_one_by_one_ = false;
};

}  // namespace

void lower_input_output(Lowering& lowering) {
  const Statement& syntax = lowering.syntax;
  for (const Expr& item : syntax.head.items) lowering(item, Use::modified_argument);
  const auto has_coindexed = [](const Expr& item) { return any_within(item, is_coindexed); };
  // The temporaries end with the statement. A transfer may always be done at once.
  const Expr* asynchronous = find_item(syntax.head, "asynchronous");
  if (asynchronous != nullptr && std::ranges::any_of(syntax.items, has_coindexed)) {
    const Expr* unit = find_item(syntax.head, "unit", 0);
    if (unit != nullptr) lowering.block.add_after("wait (", lowering(*unit), ")");
  }
  if (syntax.form == Form::read) {
    InputList inputs(lowering);
    for (const Expr& item : syntax.items) inputs.add(item);
  } else {
    for (const Expr& item : syntax.items) lowering(item);
  }
}

}  // namespace cafetto::translator
