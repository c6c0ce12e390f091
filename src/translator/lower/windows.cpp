#include "translator/lower/windows.hpp"

#include "translator/lower/access.hpp"
#include "translator/lower/cobounds.hpp"
#include "translator/lower/specifications.hpp"
#include "translator/lower/types.hpp"
#include "translator/parse/expression.hpp"

namespace cafetto::translator {
namespace {

constexpr const char* many_accesses = "1048576_8";

}  // namespace

WindowWriter::WindowWriter(NestWriter& nest, const Window& window)
    : nest_(nest),
      window_(window),
      reference_(window.accesses[0]->reference),
      is_padded_(reference_.steps.back().symbol->rank == 0),
      type_(type_spec(nest.outer, reference_)) {
  for (std::size_t step = reference_.steps.size(); step-- > window.base_step;) {
    for (int index = 0; index < reference_.steps[step].symbol->rank; ++index) {
      Dimension& dimension = dimensions_.emplace_back(Dimension{
          step, static_cast<std::size_t>(index), nest.integer("lbound"), nest.integer("ubound")});
      dimension.low = window.method == Method::lookup ? dimension.lower : nest.integer("low");
      dimension.high = window.method == Method::lookup ? dimension.upper : nest.integer("high");
    }
  }
  Block& block = nest.outer.block;
  const std::string all = block.new_name("memory_type");
  const std::string holder = block.new_name("holder_type");
  block.define({text("type :: ", all), text(type_, " :: at(#memory_elements)"), "end type",
                text("type :: ", holder), text("type(", all, "), pointer :: of => @null()"),
                "end type"});
  memory_ = block.declare(text("type(", holder, ")"), "memory");
  const int rank = window.method == Method::lookup
                       ? 1
                       : static_cast<int>(dimensions_.size()) + (is_padded_ ? 1 : 0);
  pointer_ = nest.declare(type_ + ", pointer, contiguous", "window", {reference_.type, rank},
                          colons(rank));
  block.add(marker_of(*window.accesses[0]->node));
  block.add("if (", nest.is_fast, ") then");
  block.call("#view_memory", memory_, element_bytes(pointer_));
  window.method == Method::window ? open_before_nest() : clear_slots();
  block.add("end if");
}

// Null if the access takes the whole array.
const Expr* WindowWriter::subscript(const RemoteAccess& access, const Dimension& dimension) {
  const List* subscripts = access.reference.steps[dimension.step].subscripts;
  return subscripts == nullptr ? nullptr : &subscripts->items.at(dimension.index);
}

// An estimate, by which the runtime tells whether the window is worth its cost.
std::string WindowWriter::access_count() const {
  const RemoteAccess& access = *window_.accesses[0];
  if (access.reference.rank != 0) return many_accesses;
  Lines factors{text(window_.accesses.size(), "_8")};
  for (const Loop* loop = access.loop; loop != nullptr; loop = loop->outer) {
    if (nest_.ranges.contains(loop)) factors.push_back(nest_.ranges.at(loop).trips);
  }
  return joined(factors, " * ");
}

// The window's first element, as far as the name of `end_step` if that is a step.
std::string WindowWriter::element(std::string array, std::size_t end_step,
                                  const Dimension* at_high) const {
  for (std::size_t step = window_.base_step; step < reference_.steps.size(); ++step) {
    if (step != window_.base_step) array += "%" + reference_.steps[step].part->name;
    if (step == end_step) break;
    Lines subscripts;
    for (const Dimension& dimension : dimensions_) {
      if (dimension.step == step)
        subscripts.push_back(&dimension == at_high ? dimension.high : dimension.low);
    }
    if (!subscripts.empty()) array += text("(", joined(subscripts), ")");
  }
  return array;
}

// Opens an IF construct that runs if the window lies within that step's bounds.
void WindowWriter::measure(Block& block, const std::string& array, std::size_t step) {
  Lines conditions;
  for (const Dimension& dimension : dimensions_) {
    if (dimension.step != step) continue;
    const auto& [its_step, index, lower, upper, low, high] = dimension;
    const Symbol& symbol = *reference_.steps[step].symbol;
    const bool has_no_end =
        symbol.has("assumed-size") && static_cast<int>(index) + 1 == symbol.rank;
    block.add(lower, " = @lbound(", array, ", ", index + 1, ", 8)");
    block.add(upper, " = ",
              has_no_end ? "#memory_elements" : text("@ubound(", array, ", ", index + 1, ", 8)"));
    conditions.push_back(text(low, " <= ", high));
    if (window_.method == Method::lookup) continue;
    Lines values;
    for (const RemoteAccess* access : window_.accesses) {
      const auto add = [&](const Expr* end, const std::string& omitted) {
        extend(values, end == nullptr || end->is(Expr::Kind::absent)
                           ? Lines{omitted}
                           : nest_.corners(*end, *access->node, access->loop));
      };
      const Expr* item = subscript(*access, dimension);
      const bool is_range = item != nullptr && item->is(Expr::Kind::range);
      add(is_range ? item->operands.data() : item, lower);
      add(is_range ? &item->operands[1] : item, upper);
    }
    block.add(low, " = ", extreme("min", values));
    block.add(high, " = ", extreme("max", values));
    conditions.push_back(text(lower, " <= ", low, " .and. ", high, " <= ", upper));
  }
  if (!conditions.empty())
    block.open(text("if (", joined(conditions, " .and. "), ") then"), "end if");
}

// A section takes one call where addresses take four, but see has_exact_descriptor().
void WindowWriter::locate(Block& block, const std::string& place, const std::string& whole) const {
  const std::size_t last = reference_.steps.size() - 1;
  const Step& array = reference_.steps[last];
  if (!is_padded_ && dimensions_.back().step == last && !array.has("pointer") &&
      !array.has("associate") && !array.has("assumed-size")) {
    Lines ranges;
    for (const Dimension& dimension : dimensions_)
      ranges.push_back(text(dimension.low, ":", dimension.high));
    return block.call("#locate", place,
                      text(element(whole, last, nullptr), "(", joined(ranges), ")"));
  }
  const auto address = [&](const Dimension* at_high) {
    return address_of(reference_.type, element(whole, SIZE_MAX, at_high));
  };
  block.call("#locate_element", place, address(nullptr), element_bytes(pointer_));
  if (is_padded_) block.call("#add_range", place, "1_8", "0_8");
  for (const Dimension& dimension : dimensions_)
    block.call("#add_range", place, text(dimension.high, " - ", dimension.low, " + 1"),
               address(&dimension));
}

Lines WindowWriter::open(const RemoteAccess& access, const std::string& path,
                         const std::string& accesses, const Adopt& adopt) {
  Cursor cursor(path);
  const Expr base = parse_expression(cursor);
  const Statement syntax{.form = Form::assignment, .text = path};
  const Node node = nest_.node_like(*access.node);
  EditedText edited(path);
  rename_environment(node, syntax, edited);
  Lowering lowering(nest_.file, node, syntax, edited);
  Block& block = lowering.block;
  Reference array = lowering.resolve(base);
  array.rank = array.steps.back().rank = 0;
  Access finder(lowering, array);
  if (array.coindexed()->has("allocatable"))
    block.open(text("if (@allocated(", coarray_designator(edited, array), ")) then"), "end if");
  block.open(text("if (#may_open(", window_.method == Method::lookup ? many_accesses : accesses,
                  ", ", finder.unchecked_image_arguments(), ")) then"),
             "end if");
  const std::string whole = finder.find_scalar(window_.is_written ? "put" : "get");
  for (std::size_t step = window_.base_step; step < reference_.steps.size(); ++step)
    measure(block, element(whole, step, nullptr), step);
  locate(block, finder.place, whole);
  Lines traits{window_.is_written ? "#written" : "", window_.may_be_own ? "#may_be_own" : "",
               window_.may_be_copied ? "#may_be_copied" : "",
               window_.method == Method::lookup ? "#looked_up"
               : window_.is_conditional         ? "#speculative"
                                                : ""};
  std::erase(traits, "");
  const std::string start = block.declare("integer(8)", "start");
  block.call("#open_window", nest_.state, finder.place,
             traits.empty() ? "0_8" : joined(traits, " + "), accesses, start);
  block.open(text("if (", start, " /= 0) then"), "end if");
  adopt(block, finder.place, start);
  return block.around({});
}

void WindowWriter::open_before_nest() {
  const RemoteAccess& access = *window_.accesses[0];
  const auto point = [&](Block& block, const std::string& place, const std::string& start) {
    Lines bounds;
    const auto add = [&](const std::string& low) {
      bounds.push_back(text(low, ":", low, " + ", place, "%extent(", bounds.size() + 1, ") - 1"));
    };
    if (is_padded_) add("1");
    for (const Dimension& dimension : dimensions_) add(dimension.low);
    block.add(pointer_, "(", joined(bounds), ") => ", memory_, "%of%at(", start, ":)");
    block.add(nest_.is_fast, " = .true.");
  };
  nest_.outer.block.add(nest_.is_fast, " = .false.");
  for (const std::string& line :
       open(access, path_to(access, window_.base_step), access_count(), point))
    nest_.outer.block.add(line);
}

void WindowWriter::rewrite(const RemoteAccess& access, EditedText& statement) const {
  Lines subscripts;
  if (is_padded_) subscripts.emplace_back("1");
  for (const Dimension& dimension : dimensions_) {
    const Expr* item = subscript(access, dimension);
    const auto part = [&](std::size_t index, const std::string& omitted) {
      return item == nullptr || item->operands[index].is(Expr::Kind::absent)
                 ? omitted
                 : statement.at(item->operands[index].span);
    };
    const bool is_range = item == nullptr || item->is(Expr::Kind::range);
    subscripts.push_back(
        is_range ? joined({part(0, dimension.lower), part(1, dimension.upper), part(2, "1")}, ":")
                 : statement.at(item->span));
  }
  statement.replace(access.reference.expr->span, text(pointer_, "(", joined(subscripts), ")"));
}

}  // namespace cafetto::translator
