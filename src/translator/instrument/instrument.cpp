#include "translator/instrument/instrument.hpp"

#include <ranges>
#include <utility>

#include "translator/instrument/notes.hpp"
#include "translator/lower/constructs.hpp"
#include "translator/lower/imports.hpp"
#include "translator/optimize/dependence.hpp"
#include "translator/source/directives.hpp"

namespace cafetto::translator {
namespace {

using Uses = std::vector<VariableUse>;
using Loops = std::vector<const Loop*>;

bool is_counted(const Construct& construct) {
  const std::vector<Expr>& head = construct.first->syntax.head.items;
  const auto is_mask = [](const Expr& e) {
    return !e.is(Expr::Kind::range) && !e.is(Expr::Kind::type_spec);
  };
  return construct.form() == Form::do_loop ||
         (construct.form() == Form::do_concurrent && std::ranges::none_of(head, is_mask));
}

const Construct* construct_around(const Node& node) {
  const Construct* construct = node.construct;
  return construct != nullptr && construct->first == &node ? construct->outer : construct;
}

// Whether its addresses are affine in the loops, and can be worked out before them.
bool has_range(const VariableUse& use, const Node& node, const Nest& nest, const Loops& loops) {
  const Reference& variable = use.variable;
  if (use.kind > VariableUse::Kind::write || use.is_known_after || !use.implied_dos.empty() ||
      nest.reallocated.contains(root_name(variable)) ||
      std::cmp_greater(loops.size() + static_cast<std::size_t>(variable.rank), max_dimensions))
    return false;
  const auto is_fixed = [&](const Expr& expr) { return is_invariant(expr, nest); };
  const auto is_affine = [&](const Expr& expr) {
    return expr.is(Expr::Kind::range)
               ? is_fixed(expr)
               : affine_in(expr, node.syntax, loops.back(), nest).has_value();
  };
  bool may_vary = true;  // no descriptor is read behind this step
  for (const Step& step : variable.steps | std::views::reverse) {
    if (step.has_vector ||
        (step.substring && !std::ranges::all_of(step.substring->items, is_fixed)))
      return false;
    for (std::size_t i = 0; step.subscripts != nullptr && i < step.subscripts->items.size(); ++i) {
      const Expr& subscript = step.subscripts->items[i];
      if (!(may_vary ? is_affine(subscript) : is_fixed(subscript))) return false;
    }
    may_vary = may_vary && !step.symbol->is_indirect();
  }
  return true;
}

class Instrumenter {
 public:
  Instrumenter(Translation& file, const Names& coarrays) : file_(file), coarrays_(coarrays) {}

  void add(const Node& node) {
    const Statement& syntax = node.syntax;
    if (opens_construct(syntax.form)) file_.texts[node.index] = EditedText(syntax.text);
    if (!allows_calls(node)) return;
    Uses uses = uses_in(syntax, *node.scope, coarrays_);
    if (syntax.form < Form::else_if && syntax.form != Form::do_while) hoist(node, uses);
    if (syntax.form >= Form::if_then) return add_to_construct(node, notes_for(node, uses));
    Lines before = notes_around(node, uses, false);
    Lines after = notes_around(node, uses, true);
    if (follows_directive(file_.source, node.index, "atomic")) {
      if (!before.empty()) extend(file_.edits.of(node).opening, before);
      return;
    }
    Lines statement{std::string(syntax.text)};
    if (syntax.form == Form::if_statement) statement = with_action(node);
    if (before.empty() && after.empty() && statement.size() == 1) return;
    extend(before, statement);
    extend(before, after);
    file_.edits.of(node).instead = before;
    if (node.construct != nullptr && node.construct->last == &node)
      file_.end_with_end_do(*node.construct);
  }

 private:
  bool allows_calls(const Node& node) {
    const Source& source = file_.source;
    for (std::size_t line = line_behind_previous(source, node.index);
         line < source.statements[node.index].first_line; ++line) {
      const std::string words = directive_in(source.lines[line], source.form);
      if (has_word(words, {"workshare"})) is_in_workshare_ = !has_word(words, {"end"});
    }
    const Construct* around = construct_around(node);
    const bool is_masked =
        around != nullptr && (around->form() == Form::where || around->form() == Form::forall);
    return is_executable(node.syntax.form) && !node.is_statement_function && !is_masked &&
           !is_in_workshare_ &&
           !(node.index > 0 && follows_directive(source, node.index - 1, "capture"));
  }

  static Lines notes_around(const Node& node, Uses uses, bool after) {
    std::erase_if(uses, [&](const VariableUse& use) { return use.is_known_after != after; });
    return notes_for(node, uses);
  }

  Lines with_action(const Node& node) {
    const Statement& syntax = node.syntax;
    const Uses uses = uses_in(*syntax.action, *node.scope, coarrays_);
    if (uses.empty()) return {std::string(syntax.text)};
    Lines lines{text("if ", syntax.at(syntax.head.span), " then")};
    extend(lines, notes_around(node, uses, false));
    lines.emplace_back(syntax.at(syntax.action->span));
    extend(lines, notes_around(node, uses, true));
    lines.emplace_back("end if");
    return lines;
  }

  // The condition of an ELSE IF counts only when it holds, for no statement can precede it.
  void add_to_construct(const Node& node, const Lines& notes) {
    if (notes.empty()) return;
    const Form form = node.syntax.form;
    if (form == Form::else_if || form == Form::do_while) extend(file_.edits.of(node).after, notes);
    if (form != Form::else_if && !is_under_loop_directive(file_.source, node))
      put_before(node, notes);
  }

  void put_before(const Node& first, const Lines& lines) {
    Edit& edit = file_.edits.of(first);
    extend(is_loop(first.syntax.form) && first.label == 0 ? edit.opening : edit.before, lines);
  }

  // Null if the loop holds something that may end a segment or skip a statement.
  const Nest* nest_of(const Construct& loop) {
    const auto [entry, is_new] = nests_.try_emplace(&loop);
    try {
      if (is_new)
        entry->second.emplace(file_.source, file_.program, *loop.first, *loop.last,
                              NestUse::ranges);
    } catch (const Error&) {
      return nullptr;
    }
    return entry->second && !entry->second->has_branches ? &*entry->second : nullptr;
  }

  // Empty if the bounds of one depend on the nest.
  static Loops loops_of(const Nest& nest, const std::set<const Node*>& headers) {
    const auto is_fixed = [&](const Expr* bound) {
      return bound == nullptr || is_invariant(*bound, nest);
    };
    Loops loops;
    for (const Loop& loop : nest.loops) {
      if (!headers.contains(loop.node)) continue;
      if (loop.node != nest.first &&
          !(is_fixed(loop.first) && is_fixed(loop.last) && is_fixed(loop.stride)))
        return {};
      loops.push_back(&loop);
    }
    return loops;
  }

  // Takes out the uses that loops around the statement can report, each the outermost that can.
  void hoist(const Node& node, Uses& uses) {
    std::vector<const Construct*> chain;
    std::set<const Node*> headers;
    for (const Construct* each = construct_around(node); each != nullptr && is_counted(*each);
         each = each->outer) {
      chain.push_back(each);
      headers.insert(each->first);
    }
    for (const Construct* outermost : chain | std::views::reverse) {
      const Nest* nest = uses.empty() ? nullptr : nest_of(*outermost);
      const Loops loops = nest == nullptr ? Loops{} : loops_of(*nest, headers);
      if (loops.empty()) continue;
      Uses ranged;
      std::erase_if(uses, [&](const VariableUse& use) {
        const bool is_taken = has_range(use, node, *nest, loops);
        if (is_taken) ranged.push_back(use);
        return is_taken;
      });
      if (ranged.empty()) continue;
      put_before(*outermost->first, {marker_of(node)});
      put_before(*outermost->first, notes_for(node, ranged, loops));
      put_before(*outermost->first, {marker_of(*outermost->first)});
    }
  }

  Translation& file_;
  const Names& coarrays_;
  std::map<const Construct*, std::optional<Nest>> nests_;
  bool is_in_workshare_ = false;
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
