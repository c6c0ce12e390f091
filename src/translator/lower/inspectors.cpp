#include "translator/lower/inspectors.hpp"

#include "translator/lower/access.hpp"
#include "translator/lower/specifications.hpp"
#include "translator/lower/strips.hpp"
#include "translator/parse/expression.hpp"

namespace cafetto::translator {
namespace {

// Its loops count with variables of their own, so that the program's keep their values.
class InspectorWriter {
 public:
  InspectorWriter(Translation& file, const Inspection& inspection)
      : file_(file),
        inspection_(inspection),
        names_(Scope::Kind::association, inspection.nest.first->scope, file.modules),
        state_(file.new_name("prefetcher")),
        label_(file.new_name("inspector")) {}

  Lines opening() && {
    const Nest& nest = inspection_.nest;
    for (std::size_t index = nest.first->index; index <= nest.last->index; ++index) {
      const Node& node = file_.program.nodes[index];
      const bool opens = node.construct != nullptr && node.construct->first == &node;
      if (opens && !inspection_.constructs.contains(node.construct)) {
        index = node.construct->last->index;
      } else {
        add(node);
      }
      end_constructs(file_.program.nodes[index]);
    }
    if (inspection_.strips) extend(code_, StripWriter::closing());
    Lines lines{"block", "type(#prefetcher) :: " + state_};
    extend(lines, declarations_);
    extend(lines, {Block::call_text("#begin_prefetch", {state_}),
                   text("if (", state_, "%is_on) then"), label_ + ": block"});
    extend(lines, code_);
    extend(lines, {"end block " + label_, Block::call_text("#request_prefetched", {state_}),
                   "end if", marker_of(*nest.first)});
    return lines;
  }

  [[nodiscard]] Lines closing() const {
    return {text("if (", state_, "%is_on) ", Block::call_text("#end_prefetch", {state_})),
            "end block"};
  }

 private:
  [[nodiscard]] Node node_like(const Node& node) {
    return {node.index, 0, {}, &names_, node.construct};
  }

  [[nodiscard]] std::string renamed(const Expr& expr, const Node& node) const {
    return substituted(node.syntax, expr.span, expr, counters_);
  }

  std::string value(const Expr& expr, const Node& node) {
    return lower_made_up_expression(file_, node_like(node), renamed(expr, node), "an inspector");
  }

  void add(const Node& node) {
    const Statement& syntax = node.syntax;
    const auto condition = [&] {
      return text("if (", value(syntax.head.items[0], node), ") then");
    };
    code_.push_back(marker_of(node));
    if (syntax.form == Form::do_loop) return add_loop(node);
    if (syntax.form == Form::if_then) return code_.push_back(condition());
    if (syntax.form == Form::else_if) return code_.push_back("else " + condition());
    if (syntax.form == Form::else_block) code_.emplace_back("else");
    for (const RemoteAccess* get : inspection_.gets) {
      if (get->node != &node) continue;
      if (syntax.form == Form::if_statement) code_.push_back(condition());
      add_get(*get);
      if (syntax.form == Form::if_statement) code_.emplace_back("end if");
    }
  }

  void add_loop(const Node& node) {
    const std::string& variable = node.syntax.items[0].keyword;
    const std::string counter = file_.new_name("counter");
    declarations_.push_back(text("integer(@kind(", variable, ")) :: ", counter));
    names_.declare(counter).type = {Category::integer};
    Lines bounds;
    for (const Expr& bound : node.syntax.items) bounds.push_back(value(bound, node));
    if (inspection_.strips && &node == inspection_.nest.first)
      bounds = skip_near_strips(*inspection_.strips, bounds);
    code_.push_back(text("do ", counter, " = ", joined(bounds)));
    counters_[variable] = counter;
  }

  // Returns the bounds within a strip.
  Lines skip_near_strips(const Strips& strips, const Lines& bounds) {
    const StripWriter strip(file_, strips);
    extend(code_, strip.opening(bounds[0], bounds[1]));
    for (const RemoteAccess* get : inspection_.gets) {
      code_.push_back(strip.require_within(get->reference.coindexed()->part->selector->items[0],
                                           *get->node, state_ + "%first_near",
                                           state_ + "%last_near"));
    }
    code_.push_back(text("if (", strip.holds, ") cycle"));
    return strip.bounds();
  }

  void end_constructs(const Node& node) {
    for (const Construct* each = node.construct; each != nullptr && each->last == &node;
         each = each->outer) {
      if (!inspection_.constructs.contains(each)) continue;
      code_.emplace_back(each->form() == Form::do_loop ? "end do" : "end if");
      if (each->form() == Form::do_loop) counters_.erase(each->first->syntax.items[0].keyword);
    }
  }

  // Most elements of a gather tend to be near, and must cost no call. If the lower cobound is not
  // 1, the test may leave out a get or name a near one, which does no harm.
  void add_get(const RemoteAccess& get) {
    const std::vector<Expr>& cosubscripts = get.reference.coindexed()->part->selector->items;
    if (cosubscripts.size() == 1) {
      const std::string image = text("(", value(cosubscripts[0], *get.node), ")");
      code_.push_back(text("if (", image, " < ", state_, "%first_near .or. ", image, " > ", state_,
                           "%last_near) then"));
    }
    const std::string designator = renamed(*get.reference.expr, *get.node);
    Cursor cursor(designator);
    const Expr expr = parse_expression(cursor);
    const Statement syntax{.form = Form::assignment, .text = designator};
    const Node node = node_like(*get.node);
    EditedText edited(designator);
    rename_environment(node, syntax, edited);
    Lowering lowering(file_, node, syntax, edited);
    const Reference reference = lowering.resolve(expr);
    Access access(lowering, reference);
    access.locate("get");
    lowering.block.call("#prefetch", state_, access.place);
    extend(code_, lowering.block.around({}));
    code_.push_back(text("if (.not. ", state_, "%goes_on) exit ", label_));
    if (cosubscripts.size() == 1) code_.emplace_back("end if");
  }

  Translation& file_;
  const Inspection& inspection_;
  Scope names_;
  std::string state_;
  std::string label_;
  Substitutions counters_;
  Lines declarations_;
  Lines code_;
};

}  // namespace

void add_inspector(Translation& file, const Inspection& inspection) {
  const Node& first = *inspection.nest.first;
  const Node& last = *inspection.nest.last;
  InspectorWriter writer(file, inspection);
  const Lines closing = writer.closing();
  Lines opening;
  try {
    opening = std::move(writer).opening();
  } catch (const Error&) {
    return;
  }
  if (is_loop(first.syntax.form)) return file.enclose(*first.construct, opening, closing);
  extend(file.edits.of(first).opening, opening);
  Edit& end = file.edits.of(last);
  extend(last.syntax.form == Form::end_if ? end.closing[last.construct] : end.after, closing);
}

}  // namespace cafetto::translator
