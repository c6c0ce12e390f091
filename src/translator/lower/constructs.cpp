#include "translator/lower/constructs.hpp"

#include "translator/lower/assignment.hpp"
#include "translator/lower/coordination.hpp"
#include "translator/parse/cursor.hpp"
#include "translator/source/directives.hpp"

namespace cafetto::translator {
namespace {

Replacement lower_do_while(Lowering& lowering) {
  const Statement& syntax = lowering.syntax;
  lower_header(lowering);
  if (lowering.block.is_empty()) return std::nullopt;
  const Construct& loop = *lowering.node.construct;
  lowering.file.edits.of(lowering.node).after =
      lowering.block.around({text("if (.not. ", lowering.text.at(syntax.head.span), ") exit")});
  lowering.text.replace(
      {syntax.label.end != 0 ? syntax.label.end
                             : lower(syntax.text).rfind("while", syntax.head.span.begin),
       syntax.span.end},
      "");
  if (std::string start(trimmed(lowering.text.whole())); loop.label == 0 && start.ends_with(',')) {
    start.pop_back();
    return Lines{start};
  }
  return std::nullopt;
}

}  // namespace

// What the expressions of a construct's header put back must not wait for the construct's end.
void lower_header(Lowering& lowering) {
  // Flang's TRANSFER is slow, but a variable of ours would be missing from a directive's clauses.
  lowering.prefers_expression =
      lowering.file.modules.compiler == Compiler::gfortran ||
      follows_directive(lowering.file.source, lowering.node.index, "default");
  std::vector<const Expr*> values;
  for_each_expression(lowering.syntax, [&](const Expr& expr) {
    const std::string before = lowering.text.at(expr.span);
    if (lowering(expr) != before) values.push_back(&expr);
  });
  if (!lowering.block.has_after()) return;
  for (const Expr* value : values) {
    const std::string name = lowering.block.new_name("value");
    lowering.block.open(text("associate (", name, " => (", lowering(*value), "))"),
                        "end associate");
    lowering.text.replace(value->span, name);
  }
  lowering.block.flush_after();
}

Replacement divide_if(Translation& file, const Node& node, const EditedText& statement,
                      const Block& before) {
  const bool has_condition = node.syntax.form == Form::else_if;
  const std::string test =
      has_condition ? text("if ", statement.at(node.syntax.head.span), " then") : "";
  if (before.is_empty()) {
    if (!file.nested_ifs.contains(node.construct)) return std::nullopt;
    return Lines{has_condition ? "else " + test : "else"};
  }
  Lines closing = before.closing();
  prepend(closing, {"end if"});
  prepend(file.edits.of(*node.construct->last).unlabelled, closing);
  file.nested_ifs.insert(node.construct);
  Lines lines = before.opening();
  prepend(lines, {"else"});
  lines.push_back(test);
  return lines;
}

Replacement lower_construct_statement(Lowering& lowering) {
  const Statement& syntax = lowering.syntax;
  const Construct& construct = *lowering.node.construct;
  switch (syntax.form) {
    case Form::critical: return lower_critical(lowering);
    case Form::end_critical: return lower_end_critical(lowering);
    case Form::change_team: return lower_change_team(lowering);
    case Form::end_team: return lower_end_team(lowering);
    case Form::do_while: return lower_do_while(lowering);
    case Form::else_block:
    case Form::else_if:
      lower_header(lowering);
      return divide_if(lowering.file, lowering.node, lowering.text, lowering.block);
    case Form::do_concurrent:
      lowering.prefers_expression = true;
      for (int loops = begin_concurrent_loops(lowering, syntax.head); loops > 0; --loops)
        lowering.block.end_loop();
      break;
    default: lower_header(lowering);
  }
  if (!lowering.block.is_empty())
    lowering.file.enclose(construct, lowering.block.opening(), lowering.block.closing());
  return std::nullopt;
}

void remove_loop_labels(Translation& file) {
  for (const Construct* loop : file.unlabelled_loops) {
    EditedText& text = file.texts.at(loop->first->index);
    const Statement& syntax = loop->first->syntax;
    Cursor behind(syntax.text);
    behind.at = syntax.label.end;
    const bool is_cut = text.at({syntax.label.end, syntax.span.end}).empty();
    text.replace({syntax.label.begin, !is_cut && behind.take(",") ? behind.at : syntax.label.end},
                 " ");
    file.edits.of(*loop->first).instead = {text.whole()};
  }
}

}  // namespace cafetto::translator
