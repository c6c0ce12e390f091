#include "translator/lower/nests.hpp"

#include "translator/lower/windows.hpp"

namespace cafetto::translator {
namespace {

// Writes the statements anew, without labels, and with other names for their constructs.
class FastVersion {
 public:
  explicit FastVersion(NestWriter& writer) : writer_(writer), nest_(writer.plan.nest) {
    for (const Window& window : writer.plan.windows) {
      WindowWriter& opened = windows_.emplace_back(writer, window);
      for (const RemoteAccess* access : window.accesses) window_of_[access] = &opened;
    }
  }

  Lines run() && {
    const std::optional<Strips>& strips = writer_.plan.strips;
    strips ? add_strips(*strips) : add_nodes(nest_.first->index, nest_.last->index);
    return std::move(lines_);
  }

 private:
  void add_nodes(std::size_t first, std::size_t last) {
    for (std::size_t index = first; index <= last; ++index) {
      const Node& node = writer_.file.program.nodes[index];
      lines_.push_back(marker_of(node));
      if (node.syntax.form == Form::do_loop) {
        add_loop(*node.construct, loop_bounds(node));
      } else {
        add(node, node.syntax);
        if (opens_construct(node.syntax.form)) add_rest(*node.construct);
      }
      if (opens_construct(node.syntax.form)) index = node.construct->last->index;
    }
  }

  void add_rest(const Construct& construct) {
    add_nodes(construct.first->index + 1, construct.last->index);
    lines_.push_back(text(is_loop(construct.form()) ? "end do" : "end if",
                          name_of(construct.first->syntax, " ", "")));
  }

  void add_strips(const Strips& strips) {
    const StripWriter strip(writer_.file, strips);
    const Lines& bounds = writer_.ranges.at(strips.outer).bounds;
    lines_.push_back(marker_of(*nest_.first));
    extend(lines_, strip.opening(bounds[0], bounds[1]));
    for (const RemoteAccess& access : nest_.accesses) {
      if (is_lookup(access))
        unchecked_[&access] = window_of_[&access]->check_strip(access, strip, lines_);
    }
    lines_.push_back(text("if (", strip.holds, ") then"));
    add_loop(*nest_.first->construct, strip.bounds());
    unchecked_.clear();
    extend(lines_, {marker_of(*nest_.first), "else"});
    add_loop(*nest_.first->construct, strip.bounds());
    lines_.emplace_back("end if");
    extend(lines_, StripWriter::closing());
  }

  void add_loop(const Construct& loop, const Lines& bounds) {
    if (const std::set<std::size_t> stops = stops_in(loop); !stops.empty())
      return add_resumable_loop(loop, bounds, stops);
    const Statement& syntax = loop.first->syntax;
    lines_.push_back(
        text(name_of(syntax, "", ": "), "do ", syntax.items[0].keyword, " = ", joined(bounds)));
    add_rest(loop);
  }

  // The statements with lookups, if the loop is an innermost one and can go on from each of them.
  // The checker would find no ranges in a loop with an EXIT.
  [[nodiscard]] std::set<std::size_t> stops_in(const Construct& loop) const {
    const auto is_inside = [&](const Node* node) {
      return loop.first->index < node->index && node->index <= loop.last->index;
    };
    if (nest_.has_branches || writer_.file.is_checked || !unchecked_.empty() ||
        std::ranges::any_of(nest_.loops, is_inside, &Loop::node))
      return {};
    std::set<std::size_t> stops;
    for (const RemoteAccess& access : nest_.accesses) {
      if (!is_lookup(access) || !is_inside(access.node)) continue;
      if (access.node->construct != &loop) return {};
      stops.insert(access.node->index);
    }
    return stops;
  }

  // A call in the loop would make compilers reload every descriptor in each iteration. So a lookup
  // that misses leaves it, and the rest of that iteration runs outside.
  void add_resumable_loop(const Construct& loop, Lines bounds, const std::set<std::size_t>& stops) {
    const std::string& variable = loop.first->syntax.items[0].keyword;
    const std::string stop = writer_.integer("stop");
    Lines kept;
    for (std::string& bound : bounds) {
      lines_.push_back(text(kept.emplace_back(writer_.integer("bound")), " = ", bound));
      bound = text("@int(", kept.back(), ", @kind(", variable, "))");
    }
    extend(lines_, {"do", stop + " = 0", text("do ", variable, " = ", joined(bounds))});
    stop_ = stop;
    add_rest(loop);
    stop_.clear();
    lines_.push_back(text("if (", stop, " == 0) exit"));
    for (auto first = stops.begin(); first != stops.end(); ++first) {
      const auto next = std::next(first);
      lines_.push_back(text("if (", stop, " <= ", *first, ") then"));
      add_nodes(*first, next == stops.end() ? loop.last->index : *next - 1);
      lines_.emplace_back("end if");
    }
    extend(lines_,
           {text(kept[0], " = ", variable, " + ", kept.size() > 2 ? kept[2] : "1_8"), "end do"});
  }

  [[nodiscard]] bool is_lookup(const RemoteAccess& access) const {
    return writer_.plan.method_of(*access.reference.expr) == Method::lookup;
  }

  // Only branches need them, and without those a construct may be written twice.
  std::string name_of(const Statement& syntax, std::string_view before, std::string_view after) {
    if (syntax.name.empty() || !nest_.has_branches) return {};
    std::string& name = construct_names_[syntax.name];
    if (name.empty()) name = writer_.file.new_name("construct");
    return text(before, name, after);
  }

  // That part of the statement, with windows in it. Adds what must run before it.
  std::string rewritten(const Node& node, Span part, Lines& after) {
    EditedText statement(node.syntax.text);
    for (const RemoteAccess& access : nest_.accesses) {
      const Span span = access.reference.expr->span;
      if (access.node != &node || span.begin < part.begin || span.end > part.end ||
          !window_of_.contains(&access))
        continue;
      WindowWriter& window = *window_of_[&access];
      if (!is_lookup(access)) {
        window.rewrite(access, statement);
      } else if (unchecked_.contains(&access)) {
        statement.replace(span, unchecked_[&access]);
      } else if (stop_.empty()) {
        window.look_up_or_call(access, statement, lines_, after);
      } else {
        window.look_up_or_leave(access, statement, lines_,
                                {text(stop_, " = ", node.index), "exit"});
      }
    }
    return statement.at(part);
  }

  std::string value(const Node& node, const Expr& expr) {
    Lines after;
    return writer_.expression(node, rewritten(node, expr.span, after));
  }

  Lines loop_bounds(const Node& node) {
    const std::vector<Expr>& items = node.syntax.items;
    Lines bounds;
    for (std::size_t i = 0; i < items.size(); ++i) {
      bounds.push_back(&node != nest_.first
                           ? value(node, items[i])
                           : text("@int(", writer_.ranges.at(&nest_.loops[0]).bounds[i], ", @kind(",
                                  items[0].keyword, "))"));
    }
    return bounds;
  }

  std::string concurrent_control(const Node& node) {
    const Statement& syntax = node.syntax;
    EditedText control(syntax.text);
    for (const Expr& item : syntax.head.items) {
      if (!item.is(Expr::Kind::range) && !item.is(Expr::Kind::type_spec))
        control.replace(item.span, value(node, item));
      for (std::size_t i = 0; item.is(Expr::Kind::range) && i < item.operands.size(); ++i) {
        if (!item.operands[i].is(Expr::Kind::absent))
          control.replace(item.operands[i].span, value(node, item.operands[i]));
      }
    }
    return "concurrent " + control.at({syntax.head.span.begin, syntax.span.end});
  }

  void add(const Node& node, const Statement& syntax) {
    const auto add_line = [&](const auto&... parts) { lines_.push_back(text(parts...)); };
    switch (syntax.form) {
      case Form::assignment: {
        Lines after;
        extend(lines_, writer_.statement(node, rewritten(node, syntax.span, after)));
        return extend(lines_, after);
      }
      case Form::if_statement:
        add_line("if (", value(node, syntax.head.items[0]), ") then");
        add(node, *syntax.action);
        return add_line("end if");
      case Form::if_then:
        return add_line(name_of(syntax, "", ": "), "if (", value(node, syntax.head.items[0]),
                        ") then");
      case Form::else_if: return add_line("else if (", value(node, syntax.head.items[0]), ") then");
      case Form::else_block: return add_line("else");
      case Form::do_concurrent:
        return add_line(name_of(syntax, "", ": "), "do ", concurrent_control(node));
      case Form::exit: return add_line("exit", name_of(syntax, " ", ""));
      case Form::cycle: return add_line("cycle", name_of(syntax, " ", ""));
      default: return;
    }
  }

  NestWriter& writer_;
  const Nest& nest_;
  std::deque<WindowWriter> windows_;
  std::map<const RemoteAccess*, WindowWriter*> window_of_;
  std::map<std::string, std::string> construct_names_;
  std::map<const RemoteAccess*, std::string> unchecked_;  // while a checked strip is written
  std::string stop_;  // while a loop is written that its lookups may leave
  Lines lines_;
};

// No loop is empty here.
Lines copy_version(NestWriter& writer) {
  const Nest& nest = writer.plan.nest;
  const Node& node = *nest.accesses[0].node;
  EditedText statement(node.syntax.text);
  Lines lines{marker_of(node)};
  for (const auto& [subscript, loop] : writer.plan.copy) {
    Lines ends;
    for (const std::string& end : writer.corners(*subscript, node, loop))
      lines.push_back(text(ends.emplace_back(writer.integer("end")), " = ", end));
    statement.replace(subscript->span, joined(ends, ":"));
  }
  extend(lines, writer.statement(node, statement.whole()));
  for (const Loop& loop : nest.loops) {
    lines.push_back(text(loop.variable, " = @int(", writer.ranges.at(&loop).high, " + 1, @kind(",
                         loop.variable, "))"));
  }
  return lines;
}

}  // namespace

Versions lower_nest(Translation& file, const Plan& plan) {
  NestWriter writer(file, plan);
  for (const Loop& loop : plan.nest.loops) {
    if (plan.bounded_loops.contains(&loop)) writer.find_range(loop);
  }
  const Lines fast = plan.copy.empty() ? FastVersion(writer).run() : copy_version(writer);
  Block& block = writer.outer.block;
  block.add_after("end if");
  block.add_after(Block::call_text("#end_nest", {writer.state}));
  Versions versions{block.opening(), block.closing()};
  versions.opening.push_back(text("if (", writer.is_fast, ") then"));
  extend(versions.opening, fast);
  extend(versions.opening, {marker_of(*plan.nest.first), "else"});
  return versions;
}

}  // namespace cafetto::translator
