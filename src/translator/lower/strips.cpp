#include "translator/lower/strips.hpp"

#include "translator/lower/types.hpp"

namespace cafetto::translator {
namespace {

// The lists should still be in the first cache when the strip runs.
constexpr int strip_length = 128;

}  // namespace

StripWriter::StripWriter(Translation& file, const Strips& strips)
    : holds(file.new_name("holds")),
      file_(file),
      strips_(strips),
      begin_(file.new_name("strip")),
      end_(file.new_name("strip_end")),
      from_(file.new_name("from")),
      to_(file.new_name("to")),
      row_(file.new_name("row")) {}

// `index` has the kind of the loop's own.
std::string StripWriter::at(const Expr& expr, const Node& node, const Loop& loop,
                            const std::string& index) const {
  const std::string value = substituted(node.syntax, expr.span, expr, {{loop.variable, index}});
  return lower_made_up_expression(file_, node, value, "a strip");
}

Lines StripWriter::opening(const std::string& first, const std::string& last) const {
  const Loop& outer = *strips_.outer;
  const Loop& inner = *strips_.inner;
  const std::string limit = file_.new_name("strips_end");
  Lines lines{"block", text("integer(8) :: ", joined({begin_, end_, limit})),
              text("integer(@kind(", inner.variable, ")) :: ", from_, ", ", to_),
              "logical(1) :: " + holds};
  if (&inner != &outer) lines.push_back(text("integer(@kind(", outer.variable, ")) :: ", row_));
  extend(lines, {text(limit, " = ", last),
                 text("do ", begin_, " = ", first, ", ", limit, ", ", strip_length),
                 text(end_, " = @min(", begin_, " + ", strip_length - 1, ", ", limit, ")"),
                 holds + " = .true."});
  const Lines strip = bounds();
  if (&inner == &outer) {
    extend(lines, {text(from_, " = ", strip[0]), text(to_, " = ", strip[1])});
    return lines;
  }
  const auto bound = [&](const Expr* expr) {
    return text("@int(", at(*expr, *inner.node, outer, row_), ", @kind(", to_, "))");
  };
  const auto one = text("@int(1, @kind(", to_, "))");
  extend(lines, {text(row_, " = ", strip[0]), text(from_, " = ", bound(inner.first)),
                 text(to_, " = ", from_, " - ", one), text("do ", row_, " = ", joined(strip)),
                 text("if (", bound(inner.first), " - 1 /= ", to_, ") ", holds, " = .false."),
                 text(to_, " = @max(", to_, ", ", bound(inner.last), ")"), "end do",
                 text("if (", to_, " < ", from_, ") ", holds, " = .false.")});
  return lines;
}

Lines StripWriter::bounds() const {
  const std::string kind = text(", @kind(", strips_.outer->variable, "))");
  return {text("@int(", begin_, kind), text("@int(", end_, kind)};
}

std::string StripWriter::first_value(const Expr& expr, const Node& node) const {
  return text("@int(", at(expr, node, *strips_.inner, from_), ", 8)");
}

std::string StripWriter::require_within(const Expr& expr, const Node& node, const std::string& low,
                                        const std::string& high) const {
  const std::string first = at(expr, node, *strips_.inner, from_);
  const std::string last = at(expr, node, *strips_.inner, to_);
  const auto is_within = [&](const std::string& value) {
    return text(low, " <= (", value, ") .and. (", value, ") <= ", high);
  };
  const Type integer{Category::integer};
  return text("if (", holds, ") ", holds, " = ",
              strips_.is_listed(expr, node)
                  ? text("#lie_within(",
                         joined({address_of(integer, first), address_of(integer, last),
                                 text(to_, " + 1_8 - ", from_), element_bytes(first), low, high}),
                         ")")
                  : text(is_within(first), " .and. ", is_within(last)));
}

}  // namespace cafetto::translator
