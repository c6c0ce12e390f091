// Takes each statement to the function that translates it.
#include "translator/lower/allocation.hpp"
#include "translator/lower/assignment.hpp"
#include "translator/lower/branches.hpp"
#include "translator/lower/collectives.hpp"
#include "translator/lower/constructs.hpp"
#include "translator/lower/coordination.hpp"
#include "translator/lower/expressions.hpp"
#include "translator/lower/imports.hpp"
#include "translator/lower/input_output.hpp"
#include "translator/lower/inspectors.hpp"
#include "translator/lower/late_declarations.hpp"
#include "translator/lower/nests.hpp"
#include "translator/lower/reach.hpp"
#include "translator/lower/remarks.hpp"
#include "translator/lower/specifications.hpp"
#include "translator/lower/type_tables.hpp"
#include "translator/parse/expression.hpp"
#include "translator/resolve/intrinsics.hpp"
#include "translator/source/directives.hpp"

namespace cafetto::translator {
namespace {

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
  return false;
}

Replacement lower_action(Translation& file, const Node& node, const Statement& syntax,
                         EditedText& text) {
  Lowering lowering(file, node, syntax, text);
  if (syntax.form == Form::if_statement) return lower_if_statement(lowering);
  const auto captures = [&](std::size_t index) {
    return follows_directive(file.source, index, "capture");
  };
  if (captures(node.index) || (node.index > 0 && captures(node.index - 1)))
    lowering.without_block = "an atomic capture";
  if (lower_into_block(lowering)) return lowering.block.around({});
  lower_branches(lowering);
  if (lowering.block.is_empty()) return std::nullopt;
  if (follows_directive(file.source, node.index, "atomic")) {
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

void lower_first_of_nest(Translation& file, Plans& plans, const Node& node) {
  std::optional<Versions> versions;
  try {
    versions = lower_nest(file, plans.by_first_node.at(&node));
  } catch (const Error& obstacle) {
    plans.withdraw(node, obstacle.what());
  }
  const bool has_loop = is_loop(node.syntax.form);
  if (versions && has_loop) file.enclose(*node.construct, versions->opening, versions->closing);
  lower_node(file, node);
  std::optional<Lines>& instead = file.edits.of(node).instead;
  if (!versions || has_loop || !instead) return;
  prepend(*instead, versions->opening);
  extend(*instead, versions->closing);
}

void finish_scope(Translation& file, const Scope& scope) {
  if (scope.body_end == nullptr) return;
  name_block_with_types(file, scope);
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
                                     const std::string& expression, std::string_view place) {
  Cursor cursor(expression);
  const Expr expr = parse_expression(cursor);
  const Statement syntax{.form = Form::declaration, .text = expression};
  EditedText text(expression);
  rename_environment(node, syntax, text);
  Lowering lowering(file, node, syntax, text);
  lowering.without_block = place;
  return lowering(expr);
}

void lower(Translation& file, Plans& plans) {
  Program& program = file.program;
  for (Scope& scope : program.scopes)
    program.attempt(*scope.first, [&] { complete_scope(file, scope); });
  const auto inspections = choose_inspections(file.source, program, plans);
  for (std::size_t index = 0; index < program.nodes.size(); ++index) {
    const Node& node = program.nodes[index];
    program.attempt(node, [&] {
      if (inspections.contains(&node)) add_inspector(file, inspections.at(&node));
      const bool is_masked = node.syntax.form == Form::where || node.syntax.form == Form::forall;
      if (is_masked && flatten_construct(file, *node.construct)) {
        index = node.construct->last->index;
      } else if (plans.by_first_node.contains(&node)) {
        lower_first_of_nest(file, plans, node);
      } else {
        lower_node(file, node);
      }
    });
  }
  if (!program.diagnostics.empty()) return;
  if (file.is_checked) note_saved_components(file);
  remove_loop_labels(file);
  add_remarks(file, plans);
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
