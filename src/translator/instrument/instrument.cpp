#include "translator/instrument/instrument.hpp"

#include "translator/instrument/inlining.hpp"
#include "translator/instrument/masks.hpp"
#include "translator/instrument/notes.hpp"
#include "translator/instrument/ranges.hpp"
#include "translator/lower/constructs.hpp"
#include "translator/lower/imports.hpp"
#include "translator/source/directives.hpp"

namespace cafetto::translator {
namespace {

// For each statement, whether calls can stand before it.
std::vector<bool> places_for_notes(const Source& source, const Program& program) {
  std::vector<bool> allowed;
  bool is_in_workshare = false;
  for (const Node& node : program.nodes) {
    for (std::size_t line = line_behind_previous(source, node.index);
         line < source.statements[node.index].first_line; ++line) {
      const std::string words = directive_in(source.lines[line], source.form);
      if (has_word(words, {"workshare"})) is_in_workshare = !has_word(words, {"end"});
    }
    const Construct* around = construct_around(node);
    const bool is_masked =
        around != nullptr && (around->form() == Form::where || around->form() == Form::forall);
    allowed.push_back(is_executable(node.syntax.form) && !node.is_statement_function &&
                      !is_masked && !is_in_workshare &&
                      !(node.index > 0 && follows_directive(source, node.index - 1, "capture")));
  }
  return allowed;
}

class Instrumenter {
 public:
  Instrumenter(Translation& file, const Names& coarrays)
      : file_(file),
        coarrays_(coarrays),
        allows_notes_(places_for_notes(file.source, file.program)),
        inlining_(choose_inlining(file.source, file.program, allows_notes_, coarrays)),
        ranges_(file) {}

  void add(const Node& node) {
    const Form form = node.syntax.form;
    if (opens_construct(form)) file_.texts[node.index] = EditedText(node.syntax.text);
    if (allows_notes_[node.index] && !inlining_.procedures.contains(node.scope))
      form >= Form::if_then ? add_to_construct(node) : add_to_action(node);
    ranges_.pass(node);
  }

 private:
  struct Noted {
    Lines before;
    Lines statement;
    Lines after;

    [[nodiscard]] Lines all() const {
      Lines lines = before;
      extend(lines, statement);
      extend(lines, after);
      return lines;
    }
  };

  // For the node's statement or its action.
  Noted noted(const Node& node, const Statement& syntax) {
    Noted result{.statement = {std::string(syntax.at(syntax.span))}};
    if (syntax.form == Form::where_statement) {
      result.statement =
          noted_where_statement(file_, node, syntax, coarrays_).value_or(result.statement);
      return result;
    }
    if (syntax.form == Form::forall_statement) {
      result.before = notes_before_concurrent(file_, node, syntax, coarrays_);
      return result;
    }
    const bool is_sure = &syntax == &node.syntax;
    Uses uses = uses_in(syntax, *node.scope, coarrays_);
    if (is_sure) ranges_.hoist(node, uses, node);
    const auto late = std::ranges::partition(uses, std::not_fn(&VariableUse::is_known_after));
    result.before = notes_for(node, {uses.begin(), late.begin()});
    result.after = notes_for(node, {late.begin(), late.end()});
    if (syntax.form != Form::if_statement) {
      extend(result.before, notes_of_callees(node, is_sure));
    } else if (Lines action = noted(node, *syntax.action).all(); action.size() > 1) {
      prepend(action, {text("if ", syntax.at(syntax.head.span), " then")});
      action.emplace_back("end if");
      result.statement = action;
    }
    return result;
  }

  Lines notes_of_callees(const Node& node, bool is_sure) {
    Lines lines;
    for (auto& [origin, reworded] : inlining_.uses[&node]) {
      if (is_sure) ranges_.hoist(reworded.node, reworded.uses, origin);
      if (!reworded.uses.empty()) lines.push_back(marker_of(origin));
      extend(lines, notes_for(reworded.node, reworded.uses));
    }
    if (!lines.empty()) lines.push_back(marker_of(node));
    return lines;
  }

  void add_to_action(const Node& node) {
    const Noted statement = noted(node, node.syntax);
    if (follows_directive(file_.source, node.index, "atomic")) {
      if (!statement.before.empty()) extend(file_.edits.of(node).opening, statement.before);
      return;
    }
    if (statement.all().size() == 1) return;
    Edit& edit = file_.edits.of(node);
    extend(edit.before, statement.before);
    if (statement.statement.size() > 1) edit.instead = statement.statement;
    extend(edit.after, statement.after);
    if (node.construct != nullptr && node.construct->last == &node)
      file_.end_with_end_do(*node.construct);
  }

  void add_to_construct(const Node& node) {
    const Statement& syntax = node.syntax;
    if (syntax.form == Form::where) return note_where_construct(file_, *node.construct, coarrays_);
    Uses uses = uses_in(syntax, *node.scope, coarrays_);
    if (opens_construct(syntax.form) && syntax.form != Form::do_while)
      ranges_.hoist(node, uses, node);
    const Lines notes = syntax.form == Form::forall || syntax.form == Form::do_concurrent
                            ? notes_before_concurrent(file_, node, syntax, coarrays_)
                            : notes_for(node, uses);
    if (syntax.form == Form::else_if || syntax.form == Form::else_block) {
      const auto is_unread = [](const Node* arm) { return !arm->syntax.complaint.empty(); };
      if (!notes.empty() && std::ranges::any_of(node.construct->dividers, is_unread)) return;
      Block before;
      for (const std::string& line : notes) before.add(line);
      if (Replacement lines = divide_if(file_, node, EditedText(syntax.text), before))
        file_.edits.of(node).instead = std::move(lines);
    } else if (!notes.empty()) {
      if (syntax.form == Form::do_while) extend(file_.edits.of(node).after, notes);
      if (!is_under_loop_directive(file_.source, node)) put_before(file_, node, notes);
    }
  }

  Translation& file_;
  const Names& coarrays_;
  std::vector<bool> allows_notes_;
  Inlining inlining_;
  RangeHoister ranges_;
};

}  // namespace

void instrument(Translation& file, const Names& coarrays) {
  Instrumenter instrumenter(file, coarrays);
  for (const Node& node : file.program.nodes)
    file.program.attempt(node, [&] { instrumenter.add(node); });
  remove_loop_labels(file);
  add_imports(file);
}

}  // namespace cafetto::translator
