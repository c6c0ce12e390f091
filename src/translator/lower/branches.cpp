#include "translator/lower/branches.hpp"

#include "translator/lower/allocation.hpp"

namespace cafetto::translator {
namespace {

// Leaves the constructs from the innermost out to the last one that `is_left`.
template <class Test>
Lines leave_constructs(const Lowering& lowering, const Test& is_left) {
  const Scope* outermost = nullptr;
  for (const Construct* each = lowering.node.construct; each != nullptr && is_left(*each);
       each = each->outer) {
    if (each->form() == Form::block) outermost = each->scope;
  }
  return outermost == nullptr ? Lines{} : leave_scopes(lowering.file, lowering.scope, *outermost);
}

Lines leave_for_label(const Lowering& lowering, int label) {
  const Node* target = lowering.file.program.labelled(lowering.scope, label);
  return leave_constructs(lowering, [&](const Construct& each) {
    return target == nullptr || target->index <= each.first->index ||
           target->index > each.last->index;
  });
}

Lines leave_for_exit_or_cycle(const Lowering& lowering) {
  const std::string& name = lowering.syntax.name;
  bool has_reached = false;
  return leave_constructs(lowering, [&](const Construct& each) {
    return !std::exchange(
        has_reached,
        has_reached || (name.empty() ? is_loop(each.form()) : each.first->syntax.name == name));
  });
}

// The statement goes to a label of ours instead, behind which the code runs.
void add_detours(Lowering& lowering) {
  const Statement& syntax = lowering.syntax;
  const Lines after = lowering.block.after();
  int onward = 0;
  for (const Span span : branch_labels(syntax)) {
    const int label = label_value(syntax.at(span));
    Lines code = after;
    extend(code, leave_for_label(lowering, label));
    if (code.empty()) continue;
    if (onward == 0)
      lowering.block.add_after("go to ", onward = lowering.file.new_label(lowering.scope));
    const int detour = lowering.file.new_label(lowering.scope);
    lowering.text.replace(span, text(detour));
    lowering.block.add_after(detour, " continue");
    for (const std::string& line : code) lowering.block.add_after(line);
    lowering.block.add_after("go to ", label);
  }
  if (onward != 0) lowering.block.add_after(onward, " continue");
}

}  // namespace

void lower_branches(Lowering& lowering) {
  const Statement& syntax = lowering.syntax;
  Lines before;
  if (syntax.form == Form::return_statement) {
    before = leave_scopes(lowering.file, lowering.scope, lowering.scope.unit());
  } else if (syntax.form == Form::exit || syntax.form == Form::cycle) {
    before = leave_for_exit_or_cycle(lowering);
  } else if (syntax.form == Form::go_to && syntax.label.end != 0) {
    before = leave_for_label(lowering, label_value(syntax.at(syntax.label)));
  } else if (syntax.form == Form::go_to && syntax.items.empty() && syntax.head.items.empty()) {
    if (!leave_for_label(lowering, 0).empty())
      refuse("an assigned GO TO must not stand in a BLOCK with a local coarray");
  } else {
    add_detours(lowering);
  }
  for (const std::string& line : before) lowering.block.add(line);
}

}  // namespace cafetto::translator
