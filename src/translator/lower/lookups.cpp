// The windows of accesses whose image or subscripts are not known before the nest. Each opens on
// first use, and is kept in a table of slots.
#include "translator/lower/windows.hpp"

namespace cafetto::translator {
namespace {

// The words of a slot, from 1. Each dimension has a lower bound, an upper bound and a stride.
constexpr std::size_t image_word = 1;
constexpr std::size_t misses_word = 2;
constexpr std::size_t origin_word = 3;
constexpr std::size_t bounds_word(std::size_t dimension) { return 4 + 3 * dimension; }

}  // namespace

void WindowWriter::clear_slots() {
  Block& block = nest_.outer.block;
  const std::string words = text(bounds_word(dimensions_.size()) - 1);
  const std::string count = window_.has_fixed_image ? "1_8" : "#slot_count";
  slots_ = block.declare("integer(8)", "slots", text("(", words, ", 0:", count, " - 1)"));
  block.call("#clear_slots", slots_, words + "_8", count);
  block.add(pointer_, " => ", memory_, "%of%at");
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

// Returns the condition that it is the image's.
std::string WindowWriter::choose_slot(const std::string& image, Lines& lines) {
  if (!window_.has_fixed_image) {
    image_ = image;
    slot_ = nest_.integer("slot");
    lines.push_back(text(slot_, " = @iand(", image_, ", #slot_count - 1)"));
  }
  return text(slot_word(image_word), " == ", image_,
              dimensions_.empty() ? text(" .and. ", slot_word(origin_word), " /= 0") : "");
}

WindowWriter::Lookup WindowWriter::look_up(const RemoteAccess& access, EditedText& statement,
                                           Lines& before) {
  const auto evaluate = [&](std::string_view hint, const Expr& value) {
    std::string variable = nest_.integer(hint);
    extend(before, nest_.statement(*access.node, text(variable, " = ", statement.at(value.span))));
    statement.replace(value.span, variable);
    return variable;
  };
  const Expr& cosubscript = access.reference.coindexed()->part->selector->items[0];
  Lines conditions{
      choose_slot(window_.has_fixed_image ? "" : evaluate("image", cosubscript), before)};
  std::string index = slot_word(origin_word);
  for (std::size_t i = 0; i < dimensions_.size(); ++i) {
    const std::string value = evaluate("subscript", *subscript(access, dimensions_[i]));
    conditions.push_back(text(value, " >= ", slot_word(bounds_word(i)), " .and. ", value,
                              " <= ", slot_word(bounds_word(i) + 1)));
    index += text(" + ", value, i == 0 && !is_padded_ ? "" : " * " + slot_word(bounds_word(i) + 2));
  }
  return {joined(conditions, " .and. "), text(pointer_, "(", index, ")")};
}

void WindowWriter::look_up_or_leave(const RemoteAccess& access, EditedText& statement,
                                    Lines& before, const Lines& leaving) {
  const auto [is_found, element] = look_up(access, statement, before);
  before.push_back(text("if (.not. (", is_found, ")) then"));
  extend(before, leaving);
  before.emplace_back("end if");
  statement.replace(access.reference.expr->span, element);
}

void WindowWriter::look_up_or_call(const RemoteAccess& access, EditedText& statement, Lines& before,
                                   Lines& after) {
  const Reference& reference = access.reference;
  const auto [is_found, element] = look_up(access, statement, before);
  const std::string value = nest_.declare(type_, "element", {reference.type, 0});
  const auto assignment = [&](const std::string& remote) {
    return access.is_put ? text(remote, " = ", value) : text(value, " = ", remote);
  };
  Lines& lines = access.is_put ? after : before;
  extend(lines, {text("if (", is_found, ") then"), assignment(element), "else"});
  // Fortran cannot say that a branch is rare. GCC thinks so of one behind several tests for
  // equality, and only then keeps the loop's sums in registers.
  if (!access.is_put)
    lines.push_back(
        text(value, reference.type.category == Category::logical ? " = .false." : " = 0"));
  for (int zero = 1; zero <= 3; ++zero)
    lines.push_back(text("if (", nest_.state, "%zeros(", zero, ") == 0) then"));
  extend(lines, nest_.statement(*access.node, assignment(statement.at(reference.expr->span))));
  const Part& base = *reference.steps[window_.base_step].part;
  extend(lines, fill_slot(access, statement.at({reference.expr->span.begin, base.name_span.end}) +
                                      (base.selector ? statement.at(base.selector->span) : "")));
  extend(lines, Lines(4, "end if"));
  statement.replace(reference.expr->span, value);
}

std::string WindowWriter::check_strip(const RemoteAccess& access, const StripWriter& strip,
                                      Lines& lines) {
  const Node& node = *access.node;
  const auto kept = [&](std::string_view hint, const std::string& value) {
    std::string variable = nest_.integer(hint);
    lines.push_back(text(variable, " = ", value));
    return variable;
  };
  const Expr& cosubscript = access.reference.coindexed()->part->selector->items[0];
  const std::string image = window_.has_fixed_image ? "" : kept("image", "0");
  if (!image.empty())
    lines.push_back(
        text("if (", strip.holds, ") ", image, " = ", strip.first_value(cosubscript, node)));
  const std::string is_its_slot = choose_slot(image, lines);
  lines.push_back(text("if (.not. (", is_its_slot, ")) ", strip.holds, " = .false."));
  if (!image.empty()) lines.push_back(strip.require_within(cosubscript, node, image, image));
  std::string index = kept("origin", slot_word(origin_word));
  for (std::size_t i = 0; i < dimensions_.size(); ++i) {
    const Expr& value = *subscript(access, dimensions_[i]);
    lines.push_back(strip.require_within(value, node, slot_word(bounds_word(i)),
                                         slot_word(bounds_word(i) + 1)));
    index +=
        text(" + (", node.syntax.at(value.span), ")",
             i == 0 && !is_padded_ ? "" : " * " + kept("pitch", slot_word(bounds_word(i) + 2)));
  }
  return text(pointer_, "(", index, ")");
}

}  // namespace cafetto::translator
