#include "translator/lower/windows.hpp"

#include "translator/lower/access.hpp"
#include "translator/lower/cobounds.hpp"
#include "translator/lower/specifications.hpp"
#include "translator/lower/types.hpp"
#include "translator/parse/expression.hpp"

namespace cafetto::translator {
namespace {

// The words of a slot, from 1. Each dimension has a lower bound, an upper bound and a stride.
constexpr std::size_t image_word = 1;
constexpr std::size_t misses_word = 2;
constexpr std::size_t origin_word = 3;
constexpr std::size_t bounds_word(std::size_t dimension) { return 4 + 3 * dimension; }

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
  if (window.method == Method::window) {
    open_before_nest();
  } else {
    const std::string words = text(bounds_word(dimensions_.size()) - 1);
    const std::string count = window.has_fixed_image ? "1_8" : "#slot_count";
    slots_ = block.declare("integer(8)", "slots", text("(", words, ", 0:", count, " - 1)"));

    block.call("#clear_slots", slots_, words + "_8", count);
    block.add(pointer_, " => ", memory_, "%of%at");
  }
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

template <class Adopt>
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
  const auto address = [&](const Dimension* at_high) {
    return address_of(reference_.type, element(whole, SIZE_MAX, at_high));
  };
  block.call("#locate_element", finder.place, address(nullptr), element_bytes(pointer_));
  if (is_padded_) block.call("#add_range", finder.place, "1_8", "0_8");
  for (const Dimension& dimension : dimensions_)
    block.call("#add_range", finder.place, text(dimension.high, " - ", dimension.low, " + 1"),
               address(&dimension));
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

Lines WindowWriter::fill_slot(const RemoteAccess& access, const std::string& path) {
  const auto fill = [&](Block& block, const std::string& place, const std::string& start) {
    const std::string stride = block.integer(is_padded_ ? place + "%extent(1)" : "1", "stride");
    for (std::size_t i = 0; i < dimensions_.size(); ++i) {
      const Dimension& dimension = dimensions_[i];
      block.add(slots_, "(", bounds_word(i), ":", bounds_word(i) + 2, ", ", slot_, ") = [",
                joined({dimension.low, dimension.high, stride}), "]");
      block.add(start, " = ", start, " - ", dimension.low, " * ", stride);
      block.add(stride, " = ", stride, " * ", place, "%extent(", i + (is_padded_ ? 2 : 1), ")");
    }
    block.add(slot_word(origin_word), " = ", start);
  };
  Lines lines{"block", "logical(1) :: cafetto_is_due",
              Block::call_text("#count_miss", {slot_word(image_word), image_, "cafetto_is_due"}),
              "if (cafetto_is_due) then"};
  extend(lines, open(access, path, slot_word(misses_word), fill));
  extend(lines, {"end if", "end block"});
  return lines;
}

void WindowWriter::rewrite_lookup(const RemoteAccess& access, EditedText& statement, Lines& before,
                                  Lines& after) {
  const Node& node = *access.node;
  const Reference& reference = access.reference;
  const auto evaluate = [&](const std::string& variable, const Expr& value) {
    extend(before, nest_.statement(node, text(variable, " = ", statement.at(value.span))));
    statement.replace(value.span, variable);
  };
  if (!window_.has_fixed_image) {
    slot_ = nest_.integer("slot");
    image_ = nest_.integer("image");
    evaluate(image_, reference.coindexed()->part->selector->items[0]);
    before.push_back(text(slot_, " = @iand(", image_, ", #slot_count - 1)"));
  }
  Lines conditions{text(slot_word(image_word), " == ", image_)};
  if (dimensions_.empty()) conditions.push_back(slot_word(origin_word) + " /= 0");
  std::string index = slot_word(origin_word);
  for (std::size_t i = 0; i < dimensions_.size(); ++i) {
    const std::string value = nest_.integer("subscript");
    evaluate(value, *subscript(access, dimensions_[i]));
    conditions.push_back(text(value, " >= ", slot_word(bounds_word(i)), " .and. ", value,
                              " <= ", slot_word(bounds_word(i) + 1)));
    index += text(" + ", value, i == 0 && !is_padded_ ? "" : " * " + slot_word(bounds_word(i) + 2));
  }
  const std::string value = nest_.declare(type_, "element", {reference.type, 0});
  const auto assignment = [&](const std::string& remote) {
    return access.is_put ? text(remote, " = ", value) : text(value, " = ", remote);
  };
  Lines& lines = access.is_put ? after : before;
  extend(lines, {text("if (", joined(conditions, " .and. "), ") then"),
                 assignment(text(pointer_, "(", index, ")")), "else"});
  // Fortran cannot say that a branch is rare. GCC thinks so of one behind several tests for
  // equality, and only then keeps the loop's sums in registers.
  if (!access.is_put)
    lines.push_back(
        text(value, reference.type.category == Category::logical ? " = .false." : " = 0"));
  for (int zero = 1; zero <= 3; ++zero)
    lines.push_back(text("if (", nest_.state, "%zeros(", zero, ") == 0) then"));
  extend(lines, nest_.statement(node, assignment(statement.at(reference.expr->span))));
  const Part& base = *reference.steps[window_.base_step].part;
  extend(lines, fill_slot(access, statement.at({reference.expr->span.begin, base.name_span.end}) +
                                      (base.selector ? statement.at(base.selector->span) : "")));
  extend(lines, Lines(4, "end if"));
  statement.replace(reference.expr->span, value);
}

void WindowWriter::rewrite(const RemoteAccess& access, EditedText& statement, Lines& before,
                           Lines& after) {
  if (window_.method == Method::lookup) return rewrite_lookup(access, statement, before, after);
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
