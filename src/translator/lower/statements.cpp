// Takes each statement to the function that translates it, and fits the result into its constructs.
#include "translator/lower/allocation.hpp"
#include "translator/lower/assignment.hpp"
#include "translator/lower/collectives.hpp"
#include "translator/lower/coordination.hpp"
#include "translator/lower/expressions.hpp"
#include "translator/lower/imports.hpp"
#include "translator/lower/input_output.hpp"
#include "translator/lower/late_declarations.hpp"
#include "translator/lower/specifications.hpp"
#include "translator/parse/expression.hpp"
#include "translator/resolve/intrinsics.hpp"

namespace cafetto::translator {
namespace {

// What replaces a statement; nothing if changing its text is enough.
using Replacement = std::optional<Lines>;

Replacement lower_action(Translation& file, const Node& node, const Statement& syntax,
                         EditedText& text);

bool lower_call(Lowering& lowering) {
  const Reference call = resolve(lowering.syntax.items[0], lowering.scope, true);
  const std::string& name = call.intrinsic;
  if (name == "move_alloc" && lower_move_alloc(lowering, call)) return true;
  if (!is_coarray_intrinsic(name)) {
    rewrite_call(lowering, call);
    return false;
  }
  const auto lower = name.starts_with("co_")       ? lower_collective
                     : name.starts_with("atomic_") ? lower_atomic
                     : name == "event_query"       ? lower_event_query
                                                   : lower_random_init;
  lower(lowering, call);
  return true;
}

bool is_loop(const Construct& construct) {
  return construct.form() >= Form::do_loop && construct.form() <= Form::do_concurrent;
}

bool has_label(const Program& program, const Construct& construct, int label) {
  const auto first = program.nodes.begin() + static_cast<std::ptrdiff_t>(construct.first->index);
  const auto last = program.nodes.begin() + static_cast<std::ptrdiff_t>(construct.last->index);
  return std::any_of(first + 1, last + 1, [&](const Node& node) { return node.label == label; });
}

// Before RETURN, EXIT, CYCLE and GO TO.
Lines leave_for_branch(Lowering& lowering) {
  const Statement& syntax = lowering.syntax;
  Lines all = leave_scopes(lowering.file, lowering.scope, lowering.scope.unit());
  if (all.empty() || syntax.form == Form::return_statement) return all;
  if (syntax.form == Form::go_to && syntax.label.end == 0) return {};
  const Scope* outermost = nullptr;
  for (const Construct* each = lowering.node.construct; each != nullptr; each = each->outer) {
    if (syntax.form == Form::go_to &&
        has_label(lowering.file.program, *each, std::stoi(std::string(syntax.at(syntax.label)))))
      break;
    if (each->form() == Form::block) outermost = each->scope;
    if (syntax.form != Form::go_to &&
        (syntax.name.empty() ? is_loop(*each) : each->first->syntax.name == syntax.name))
      break;
  }
  return outermost == nullptr ? Lines{} : leave_scopes(lowering.file, lowering.scope, *outermost);
}

// What the expressions of a construct's header put back must not wait for the construct's end.
void lower_header(Lowering& lowering) {
  // Flang's TRANSFER is slow, but a variable of ours would be missing from a directive's clauses.
  lowering.prefers_expression = lowering.file.modules.compiler == Compiler::gfortran ||
                                follows_directive(lowering.file.source, lowering.node, "default");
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

Replacement lower_if_statement(Lowering& lowering) {
  const Statement& syntax = lowering.syntax;
  lower_header(lowering);
  const Replacement action =
      lower_action(lowering.file, lowering.node, *syntax.action, lowering.text);
  const std::string condition = lowering.text.at(syntax.head.span);
  if (!action)
    return lowering.block.is_empty() ? Replacement{}
                                     : lowering.block.around({lowering.text.at(syntax.span)});
  if (action->size() == 1)
    return lowering.block.around({text("if ", condition, " ", action->front())});
  Lines lines{text("if ", condition, " then")};
  extend(lines, *action);
  lines.emplace_back("end if");
  return lowering.block.around(lines);
}

// Returns true if the block holds all that the statement does.
bool lower_into_block(Lowering& lowering) {
  const Form form = lowering.syntax.form;
  if (form >= Form::sync_all && form <= Form::fail_image) {
    lower_image_control(lowering);
    return true;
  }
  switch (form) {
    case Form::assignment: return lower_assignment(lowering);
    case Form::call: return lower_call(lowering);
    case Form::where_statement:
    case Form::forall_statement: return lower_masked_assignment(lowering);
    case Form::read:
    case Form::write:
    case Form::file_operation: lower_input_output(lowering); return false;
    default: break;
  }
  if ((form == Form::allocate && lower_allocate(lowering)) ||
      (form == Form::deallocate && lower_deallocate(lowering)))
    return true;
  for_each_expression(lowering.syntax, [&](const Expr& expr) {
    lowering(expr, expr.keyword == "stat" || expr.keyword == "errmsg" ? Use::modified_argument
                                                                      : Use::read);
  });
  if (form >= Form::return_statement && form <= Form::cycle) {
    for (const std::string& line : leave_for_branch(lowering)) lowering.block.add(line);
  }
  return false;
}

Replacement lower_action(Translation& file, const Node& node, const Statement& syntax,
                         EditedText& text) {
  Lowering lowering(file, node, syntax, text);
  if (syntax.form == Form::if_statement) return lower_if_statement(lowering);
  const auto captures = [&](std::size_t index) {
    return follows_directive(file.source, file.program.nodes[index], "capture");
  };
  if (captures(node.index) || (node.index > 0 && captures(node.index - 1)))
    lowering.without_block = "an atomic capture";
  if (lower_into_block(lowering)) return lowering.block.around({});
  if (lowering.block.is_empty()) return std::nullopt;
  if (follows_directive(file.source, node, "atomic")) {
    extend(file.edits.of(node).opening, lowering.block.opening());
    extend(file.edits.of(node).after, lowering.block.closing());
    return std::nullopt;
  }
  if (syntax.form == Form::assignment) {
    for (const std::string& condition : lowering.conditions)
      lowering.block.open(cafetto::text("if (", condition, ") then"), "end if");
  }
  return lowering.block.around({text.at(syntax.span)});
}

// The rest of the IF construct becomes one of its own, inside an ELSE block.
Replacement lower_else_if(Lowering& lowering) {
  lower_header(lowering);
  if (lowering.block.is_empty()) return std::nullopt;
  const Construct& construct = *lowering.node.construct;
  Lines closing = lowering.block.closing();
  prepend(closing, {"end if"});
  prepend(lowering.file.edits.of(*construct.last).unlabelled, closing);
  lowering.file.nested_ifs.insert(&construct);
  Lines lines = lowering.block.opening();
  prepend(lines, {"else"});
  lines.push_back(text("if ", lowering.text.at(lowering.syntax.head.span), " then"));
  return lines;
}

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

Replacement lower_construct_statement(Lowering& lowering) {
  const Statement& syntax = lowering.syntax;
  const Construct& construct = *lowering.node.construct;
  const bool is_nested = lowering.file.nested_ifs.contains(&construct);
  switch (syntax.form) {
    case Form::critical: return lower_critical(lowering);
    case Form::end_critical: return lower_end_critical(lowering);
    case Form::change_team: return lower_change_team(lowering);
    case Form::end_team: return lower_end_team(lowering);
    case Form::do_while: return lower_do_while(lowering);
    case Form::else_block: return is_nested ? Replacement{{"else"}} : std::nullopt;
    case Form::else_if: {
      Replacement lines = lower_else_if(lowering);
      return lines || !is_nested
                 ? lines
                 : Lines{text("else if ", lowering.text.at(syntax.head.span), " then")};
    }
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

bool is_in_masked_construct(const Node& node) {
  return node.construct != nullptr &&
         (node.construct->form() == Form::where || node.construct->form() == Form::forall);
}

void lower_node(Translation& file, const Node& node) {
  const Statement& syntax = node.syntax;
  EditedText text(syntax.text);
  rename_environment(node, syntax, text);
  Lowering lowering(file, node, syntax, text);
  Replacement replacement;
  if (!is_executable(syntax.form)) {
    replacement = move_late_declaration(lowering) ? Lines{} : lower_specification(lowering);
  } else if (node.is_statement_function || is_in_masked_construct(node)) {
    lowering.without_block =
        node.is_statement_function ? "a statement function" : "a WHERE or FORALL construct";
    for (const Statement* each = &syntax; each != nullptr; each = each->action.get()) {
      for_each_expression(*each, [&](const Expr& expr) { lowering(expr); });
    }
  } else if (syntax.form >= Form::if_then) {
    replacement = lower_construct_statement(lowering);
    if (opens_construct(syntax.form)) file.texts[node.index] = text;
  } else {
    replacement = lower_action(file, node, syntax, text);
    const bool ends_loop = node.construct != nullptr && node.construct->last == &node;
    if (replacement && ends_loop) file.end_with_end_do(*node.construct);
  }
  if (replacement || text.is_changed())
    file.edits.of(node).instead = replacement.value_or(Lines{text.whole()});
}

// Their DO statements have been translated by now, but for the label.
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

void finish_scope(Translation& file, const Scope& scope) {
  if (scope.body_end == nullptr) return;
  const Lines marks = leave_scopes(file, scope, scope);
  if (!marks.empty()) extend(file.edits.of(*scope.body_end).before, marks);
  if (scope.kind == Scope::Kind::main_program)
    file.edits.of(*scope.body_end).before.emplace_back("call #end_program()");
  // gfortran would take a procedure that calls only pure ones for pure itself.
  if (file.impure_procedures.contains(&scope) && scope.kind == Scope::Kind::procedure &&
      !scope.is_pure()) {
    file.edits.of(*scope.body_end).before.emplace_back("if (.false.) call #impure()");
  }
}

}  // namespace

Lines lower_made_up(Translation& file, const Node& node, const std::string& statement) {
  const Statement syntax = parse_statement(statement, {});
  if (!syntax.complaint.empty()) refuse(syntax.complaint);
  EditedText text(statement);
  rename_environment(node, syntax, text);
  const Replacement replacement = lower_action(file, node, syntax, text);
  return replacement.value_or(Lines{text.whole()});
}

std::string lower_made_up_expression(Translation& file, const Node& node,
                                     const std::string& expression) {
  Cursor cursor(expression);
  const Expr expr = parse_expression(cursor);
  const Statement syntax{.form = Form::declaration, .text = expression};
  EditedText text(expression);
  rename_environment(node, syntax, text);
  Lowering lowering(file, node, syntax, text);
  lowering.without_block = "a cobound";
  return lowering(expr);
}

void lower(Translation& file) {
  Program& program = file.program;
  for (Scope& scope : program.scopes)
    program.attempt(*scope.first, [&] { complete_scope(file, scope); });
  for (std::size_t index = 0; index < program.nodes.size(); ++index) {
    const Node& node = program.nodes[index];
    program.attempt(node, [&] {
      const bool is_masked = node.syntax.form == Form::where || node.syntax.form == Form::forall;
      if (is_masked && flatten_construct(file, *node.construct)) {
        index = node.construct->last->index;
      } else {
        lower_node(file, node);
      }
    });
  }
  if (!program.diagnostics.empty()) return;
  remove_loop_labels(file);
  const auto uses_coarrays = [&](const Scope& scope) {
    return std::ranges::any_of(scope.used_modules, [&](const std::string& name) {
      return file.modules.knows_coarrays(name, false);
    });
  };
  if (file.edits.statements.empty() && std::ranges::none_of(program.scopes, uses_coarrays)) return;
  for (const Scope& scope : program.scopes) finish_scope(file, scope);
  add_imports(file);
}

}  // namespace cafetto::translator
