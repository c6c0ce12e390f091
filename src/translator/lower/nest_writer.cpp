#include "translator/lower/nest_writer.hpp"

#include "translator/lower/specifications.hpp"
#include "translator/optimize/dependence.hpp"

namespace cafetto::translator {

NestWriter::NestWriter(Translation& file, const Plan& plan)
    : file(file),
      plan(plan),
      names_(Scope::Kind::association, plan.nest.first->scope, file.modules),
      header_(plan.nest.first->syntax.text),
      outer(file, *plan.nest.first, plan.nest.first->syntax, header_),
      state(outer.block.declare("type(#nest)", "nest")),
      is_fast(outer.block.declare("logical(1)", "is_fast")) {
  rename_environment(outer.node, outer.syntax, header_);
  outer.block.call(file.is_checked ? "#begin_checked_nest" : "#begin_nest", state, is_fast);
}

std::string NestWriter::declare(std::string_view spec, std::string_view hint, const Value& value,
                                std::string_view shape) {
  std::string name = outer.block.declare(spec, hint, shape);
  Symbol& symbol = names_.declare(name);
  symbol.type = value.type;
  symbol.rank = value.rank;
  if (value.rank != 0) symbol.attributes.insert("pointer");
  return name;
}

Lines NestWriter::statement(const Node& node, const std::string& statement) {
  return lower_made_up(file, node_like(node), statement);
}

std::string NestWriter::expression(const Node& node, const std::string& expression) {
  return lower_made_up_expression(file, node_like(node), expression,
                                  "a condition or a DO statement of its fast version");
}

Lines NestWriter::corners(const Expr& expr, const Node& node, const Loop* loop) {
  const std::vector<const Loop*> indices = affine_in(expr, node.syntax, loop, plan.nest).value();
  Lines values;
  for (std::size_t corner = 0; corner < 1U << indices.size(); ++corner) {
    Substitutions ends;
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const Range& range = ranges.at(indices[i]);
      ends[indices[i]->variable] = (corner >> i & 1U) != 0 ? range.high : range.low;
    }
    const std::string value = substituted(node.syntax, expr.span, expr, ends);
    values.push_back(text("@int(", expression(node, value), ", 8)"));
  }
  return values;
}

void NestWriter::find_range(const Loop& loop) {
  Block& block = outer.block;
  const Nest& nest = plan.nest;
  const auto value = [&](const Expr& bound) {
    return loop.node == nest.first ? Lines{outer.wide(bound)}
                                   : corners(bound, *loop.node, loop.outer);
  };
  Range range{integer("least"), integer("most"), integer("trips")};
  const auto& [low, high, trips, bounds] = range;
  block.add("if (", is_fast, ") then");
  Lines firsts = value(*loop.first);
  Lines lasts = value(*loop.last);
  if (firsts.size() == 1 && lasts.size() == 1) {
    range.bounds = {integer("first"), integer("last"),
                    loop.stride == nullptr ? "1" : integer("step")};
    block.add(bounds[0], " = ", firsts[0]);
    block.add(bounds[1], " = ", lasts[0]);
    firsts = {bounds[0]};
    lasts = {bounds[1]};
  }
  if (loop.stride != nullptr && !bounds.empty()) {
    block.add(bounds[2], " = ", value(*loop.stride)[0]);
    block.add(trips, " = 0");
    block.add("if (", bounds[2], " /= 0) ", trips, " = (", bounds[1], " - ", bounds[0], " + ",
              bounds[2], ") / ", bounds[2]);
    lasts = {text(bounds[0], " + (", trips, " - 1) * ", bounds[2])};
  }
  if (loop.stride != nullptr) {  // it may count down
    extend(firsts, lasts);
    lasts = firsts;
  }
  block.add(low, " = ", extreme("min", firsts));
  block.add(high, " = ", extreme("max", lasts));
  if (loop.stride == nullptr || bounds.empty()) block.add(trips, " = ", high, " - ", low, " + 1");
  block.add("if (", trips, " <= 0) ", is_fast, " = .false.");
  block.add("end if");
  ranges[&loop] = range;
}

std::string extreme(std::string_view which, Lines values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values.size() == 1 ? values[0] : text("@", which, "(", joined(values), ")");
}

}  // namespace cafetto::translator
