#include "translator/instrument/masks.hpp"

#include "translator/instrument/notes.hpp"
#include "translator/lower/where.hpp"

namespace cafetto::translator {
namespace {

using Kind = Expr::Kind;

// What is not is left for the compiler to report.
bool is_valid_in_where(const Statement& syntax) {
  const std::size_t masks = syntax.head.items.size();
  switch (syntax.form) {
    case Form::where_statement: return masks == 1 && syntax.action->form == Form::assignment;
    case Form::where: return masks == 1;
    case Form::elsewhere: return masks <= 1;
    default: return syntax.form == Form::assignment || syntax.form == Form::end_where;
  }
}

WhereFlattener::Finish with_notes(const Names& coarrays, bool& has_notes) {
  return [&](const Node& place, const std::string& statement) {
    const Node node{place.index, 0, parse_statement(statement, {}), place.scope, place.construct};
    Lines lines = notes_for(node, uses_in(node.syntax, *node.scope, coarrays));
    has_notes = has_notes || !lines.empty();
    lines.push_back(statement);
    return lines;
  };
}

class ConcurrentNotes {
 public:
  ConcurrentNotes(Translation& file, const Names& coarrays) : file_(file), coarrays_(coarrays) {}

  Lines of(const Node& node, const Statement& syntax) {
    if (syntax.form == Form::assignment || syntax.form == Form::pointer_assignment)
      return of_assignment(node, syntax);
    const bool has_indices = syntax.form == Form::forall_statement || syntax.form == Form::forall ||
                             syntax.form == Form::do_concurrent;
    const bool is_known = has_indices && !is_any_outdated(syntax.head.items, *node.scope);
    const Lines body = of_body(node, syntax);
    return is_known ? over_indices(node, syntax, body) : Lines{};
  }

 private:
  [[nodiscard]] bool is_outdated(const Expr& expr, const Scope& scope) const {
    return has_side_effects(expr, scope) || any_within(expr, [&](const Expr& each) {
             if (!each.is(Kind::designator) || defined_.empty()) return false;
             const Reference reference = resolve(each, scope);
             if (reference.steps.empty()) return reference.intrinsic.empty();
             return defined_.contains(root_name(reference)) ||
                    (defines_alias_ && may_have_alias(reference));
           });
  }

  [[nodiscard]] bool is_any_outdated(const std::vector<Expr>& items, const Scope& scope) const {
    return std::ranges::any_of(items, [&](const Expr& item) { return is_outdated(item, scope); });
  }

  Lines of_assignment(const Node& node, const Statement& syntax) {
    Uses uses = uses_in(syntax, *node.scope, coarrays_);
    std::erase_if(uses, [&](const VariableUse& use) {
      bool is_lost = use.is_known_after || repointed_.contains(root_name(use.variable));
      for_each_child(*use.variable.expr, [&](const Expr& subscript) {
        is_lost = is_lost || is_outdated(subscript, *node.scope);
      });
      return is_lost;
    });
    if (const Reference variable = resolve(syntax.items[0], *node.scope); !variable.steps.empty()) {
      defined_.insert(root_name(variable));
      defines_alias_ = defines_alias_ || may_have_alias(variable);
      if (syntax.form == Form::pointer_assignment || variable.type.is_derived() ||
          (variable.is_whole() && variable.steps.back().has("allocatable")))
        repointed_.insert(root_name(variable));
    }
    return notes_for(node, uses);
  }

  Lines of_body(const Node& node, const Statement& syntax) {
    if (syntax.action) return of(node, *syntax.action);
    Lines lines;
    if (syntax.form != Form::forall && syntax.form != Form::where) return lines;
    for (std::size_t index = node.index + 1; index < node.construct->last->index; ++index) {
      const Node& inner = file_.program.nodes[index];
      const Lines notes = of(inner, inner.syntax);
      if (!notes.empty()) lines.push_back(marker_of(inner));
      extend(lines, notes);
      if (opens_construct(inner.syntax.form)) index = inner.construct->last->index;
    }
    if (!lines.empty()) lines.push_back(marker_of(node));
    return lines;
  }

  Lines over_indices(const Node& node, const Statement& syntax, Lines body) {
    EditedText header(syntax.text);
    Lines lines;
    for (const Expr& item : syntax.head.items) {
      const Lines notes = notes_for(node, uses_in(item, *node.scope, coarrays_));
      if (item.is(Kind::range) || item.is(Kind::type_spec)) {
        extend(lines, notes);
        continue;
      }
      header.replace(item.span, ".true.");
      if (!body.empty()) {
        prepend(body, {text("if (", syntax.at(item.span), ") then")});
        body.emplace_back("end if");
      }
      prepend(body, notes);
    }
    if (body.empty()) return lines;
    lines.push_back("do concurrent " + header.at(syntax.head.span));
    extend(lines, body);
    lines.emplace_back("end do");
    return lines;
  }

  Translation& file_;
  const Names& coarrays_;
  Names defined_;
  Names repointed_;  // their data may have moved
  bool defines_alias_ = false;
};

}  // namespace

Replacement noted_where_statement(Translation& file, const Node& node, const Statement& syntax,
                                  const Names& coarrays) {
  if (!is_valid_in_where(syntax)) return std::nullopt;
  const int rank = value_of(syntax.action->items[0], *node.scope).rank;
  if (rank <= 0) return std::nullopt;
  bool has_notes = false;
  Lines lines = WhereFlattener(file, rank, with_notes(coarrays, has_notes)).replace(node, syntax);
  return has_notes ? Replacement(std::move(lines)) : std::nullopt;
}

void note_where_construct(Translation& file, const Construct& construct, const Names& coarrays) {
  const int rank = rank_of_where(file.program, construct);
  if (rank == unknown_rank) return;
  bool has_notes = false;
  WhereFlattener flattener(file, rank, with_notes(coarrays, has_notes));
  std::map<std::size_t, Lines> replacements;
  for (std::size_t index = construct.first->index; index <= construct.last->index; ++index) {
    const Node& node = file.program.nodes[index];
    if (!is_valid_in_where(node.syntax)) return;
    replacements[index] = flattener.replace(node, node.syntax);
  }
  if (!has_notes) return;
  for (auto& [index, lines] : replacements) file.edits.statements[index].instead = std::move(lines);
}

Lines notes_before_concurrent(Translation& file, const Node& node, const Statement& syntax,
                              const Names& coarrays) {
  return ConcurrentNotes(file, coarrays).of(node, syntax);
}

}  // namespace cafetto::translator
