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
    for (std::size_t index = nest_.first->index; index <= nest_.last->index; ++index) {
      const Node& node = writer_.file.program.nodes[index];
      lines_.push_back(marker_of(node));
      add(node, node.syntax);
      for (const Construct* ended = node.construct;
           ended != nullptr && ended->last == &node && ended->first->index >= nest_.first->index;
           ended = ended->outer)
        lines_.push_back(text(is_loop(ended->form()) ? "end do" : "end if",
                              name_of(ended->first->syntax, " ", "")));
    }
    return std::move(lines_);
  }

 private:
  std::string name_of(const Statement& syntax, std::string_view before, std::string_view after) {
    if (syntax.name.empty()) return {};
    std::string& name = construct_names_[syntax.name];
    if (name.empty()) name = writer_.file.new_name("construct");
    return text(before, name, after);
  }

  // That part of the statement, with windows in it. Adds what must run before it.
  std::string rewritten(const Node& node, Span part, Lines& after) {
    EditedText statement(node.syntax.text);
    for (const RemoteAccess& access : nest_.accesses) {
      const Span span = access.reference.expr->span;
      if (access.node == &node && span.begin >= part.begin && span.end <= part.end &&
          window_of_.contains(&access))
        window_of_[&access]->rewrite(access, statement, lines_, after);
    }
    return statement.at(part);
  }

  std::string value(const Node& node, const Expr& expr) {
    Lines after;
    return writer_.expression(node, rewritten(node, expr.span, after));
  }

  std::string loop_control(const Node& node) {
    const std::vector<Expr>& items = node.syntax.items;
    Lines bounds;
    for (std::size_t i = 0; i < items.size(); ++i) {
      bounds.push_back(&node != nest_.first
                           ? value(node, items[i])
                           : text("@int(", writer_.ranges.at(&nest_.loops[0]).bounds[i], ", @kind(",
                                  items[0].keyword, "))"));
    }
    return text(items[0].keyword, " = ", joined(bounds));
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
      case Form::do_loop: return add_line(name_of(syntax, "", ": "), "do ", loop_control(node));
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
