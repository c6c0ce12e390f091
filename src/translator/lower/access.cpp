#include "translator/lower/access.hpp"

#include <ranges>
#include <utility>

#include "translator/lower/cobounds.hpp"
#include "translator/lower/types.hpp"

namespace cafetto::translator {
namespace {

using Kind = Expr::Kind;

bool is_cosubscript(const Expr& item) { return item.keyword.empty(); }

}  // namespace

bool follows_descriptors(const Reference& reference) {
  const Step* selected = reference.coindexed();
  return selected != nullptr &&
         std::any_of(selected + 1, reference.steps.data() + reference.steps.size(),
                     [](const Step& step) { return step.symbol->is_indirect(); });
}

bool is_numeric_scalar(const Reference& reference) {
  return reference.is_variable() && reference.rank == 0 && reference.type.is_numeric_or_logical() &&
         std::ranges::all_of(reference.coindexed()->part->selector->items, is_cosubscript);
}

bool is_plain_scalar(const Reference& reference) {
  return is_numeric_scalar(reference) && !follows_descriptors(reference) &&
         !has_bound_procedures(reference.coindexed()->symbol->type);
}

// gfortran misplaces a section of a pointer whose target is a component of an array.
bool has_exact_descriptor(const Reference& reference) {
  if (reference.ending != Reference::Ending::data || !reference.type.is_numeric_or_logical())
    return false;
  const Step& last = reference.steps.back();
  return reference.rank != unknown_rank && last.rank == reference.rank && !last.has_vector &&
         (last.rank == 0 || (!last.has("pointer") && !last.has("associate")));
}

Access::Access(Lowering& lowering, const Reference& reference)
    : lowering_(lowering),
      block_(lowering.block),
      reference_(reference),
      selected_(reference.coindexed() == nullptr
                    ? reference.steps.size() - 1
                    : static_cast<std::size_t>(reference.coindexed() - reference.steps.data())) {
  for (const Step& step : reference.steps) {
    if (step.rank == unknown_rank) {
      refuse("the rank of ", step.part->name,
             " or of one of its subscripts is not known here; "
             "assign the subscript to a variable first");
    }
    for (const std::optional<List>* list :
         {&step.part->arguments, &step.part->selector, &step.part->substring}) {
      for (std::size_t i = 0; *list && i < (*list)->items.size(); ++i) {
        if ((*list)->items[i].keyword != "notify") lowering((*list)->items[i]);
      }
    }
  }
}

std::string Access::counterpart() const {
  const Span whole{reference_.expr->span.begin, reference_.ending == Reference::Ending::call
                                                    ? reference_.steps.back().part->end
                                                    : reference_.expr->span.end};
  if (reference_.coindexed() == nullptr) return lowering_.text.at(whole);
  const Span selector = reference_.coindexed()->part->selector->span;
  return lowering_.text.at({whole.begin, selector.begin}) +
         lowering_.text.at({selector.end, whole.end});
}

std::string Access::image_arguments(bool by_address, bool checks) {
  const Symbol& coarray = *reference_.coindexed()->symbol;
  Lines cosubscripts;
  for (const Expr& item : reference_.coindexed()->part->selector->items) {
    if (is_cosubscript(item)) cosubscripts.push_back(lowering_.wide(item));
  }
  std::string variable = coarray_designator(lowering_.text, reference_);
  std::string image = cosubscripts[0];
  std::string bytes = total_bytes(variable, {coarray.type, coarray.rank});
  if (coarray.has("allocatable") && coarray.corank == 1) {
    bytes = "#allocatable";
  } else if (coarray.corank > 1) {
    image = text(checks ? "#image(" : "#image_index(", cobound_arguments(lowering_, reference_),
                 ", [", joined(cosubscripts), checks ? "])" : "], #num_images())");
  } else if (const std::string lower = cobounds_of(lowering_, reference_)[0]; lower != "1_8") {
    image = text(image, " - ", lower, " + 1");
  }
  if (coarray.has("associate") || (coarray.has("dummy") && !coarray.has("allocatable"))) {
    return text(image, by_address ? ", 0_8" : ", [0]", ", #unknown_size");
  }
  return joined({image, by_address ? address_of(coarray.type, variable) : variable, bytes});
}

// Evaluated once, and before any view is taken, since a function in it may take others.
std::string Access::stable(const Expr& expr) {
  if (expr.is(Kind::absent)) return {};
  const bool is_simple = expr.is_name() || expr.is(Kind::literal);
  return is_simple ? lowering_(expr) : block_.integer(lowering_(expr));
}

void Access::evaluate_subscripts() {
  for (const Step& step : reference_.steps) {
    std::vector<Subscript>& subscripts = subscripts_.emplace_back();
    if (step.subscripts == nullptr)
      subscripts.resize(static_cast<std::size_t>(step.rank), {.stride = "1"});
    for (std::size_t dim = 0; step.subscripts != nullptr && dim < step.subscripts->items.size();
         ++dim) {
      const Expr& item = step.subscripts->items[dim];
      Subscript& subscript = subscripts.emplace_back();
      if (item.is(Kind::range)) {
        subscript = {stable(item.operands[0]), stable(item.operands[1]), stable(item.operands[2])};
        if (subscript.stride.empty()) subscript.stride = "1";
      } else if (step.has_vector && value_of(item, lowering_.scope).rank != 0) {
        subscript.vector = block_.declare("integer(8), allocatable", "vector", "(:)");
        block_.add("allocate (", subscript.vector, ", source=[@int(", lowering_(item), ", 8)])");
        subscript.first = subscript.vector + "(1)";
        subscript.extent = text("@size(", subscript.vector, ", kind=8)");
      } else {
        subscript.first = stable(item);
      }
    }
  }
  if (const List* range = reference_.steps.back().substring) {
    substring_ = {stable(range->items[0].operands[0]), stable(range->items[0].operands[1])};
  }
}

void Access::select(std::string_view purpose, bool may_wait) {
  if (place.empty())
    place = keeps_place ? block_.keep("type(#place)", "place")
                        : block_.declare("type(#place)", "place");
  if (reference_.coindexed() == nullptr) return block_.call("#select_own", place);
  const List& selector = *reference_.coindexed()->part->selector;
  if (may_wait && !lowering_.file.is_checked &&
      std::ranges::all_of(selector.items, is_cosubscript) &&
      !has_bound_procedures(reference_.coindexed()->symbol->type)) {
    unselected_ = purpose;
    return;
  }
  Lines arguments{place, text("#for_", purpose), image_arguments(true)};
  if (const Expr* team = find_item(selector, "team"))
    arguments.push_back("team=" + lowering_(*team));
  if (const Expr* number = find_item(selector, "team_number"))
    arguments.push_back("team_number=" + lowering_.wide(*number));
  const Expr* stat = find_item(selector, "stat");
  if (stat != nullptr) {
    stat_ = block_.declare("integer(4)", "stat");
    arguments.push_back("stat=" + stat_);
  }
  block_.add(Block::call_text("#select", arguments));
  if (stat == nullptr) return;
  stat_assignment_ = text(lowering_(*stat), " = @int(", stat_, ", @kind(", lowering_(*stat), "))");
  block_.add(stat_assignment_);
}

void Access::update_stat() const {
  if (stat_.empty()) return;
  block_.call("#update_stat", place, stat_);
  block_.add(stat_assignment_);
}

// Subscript `dim` of step `from` is `value`; all others are their first.
std::string Access::element(std::string designator, std::size_t from, std::size_t dim,
                            const std::string& value) const {
  for (std::size_t step = from; step < reference_.steps.size(); ++step) {
    if (step != from) designator += text("%", reference_.steps[step].part->name);
    Lines values;
    for (const Subscript& subscript : subscripts_[step]) {
      values.push_back(step == from && values.size() == dim ? value : subscript.first);
    }
    if (!values.empty()) designator += text("(", joined(values), ")");
  }
  if (reference_.steps.back().substring != nullptr)
    designator += text("(", substring_[0], ":", substring_[1], ")");
  if (reference_.ending == Reference::Ending::complex_part)
    designator += "%" + reference_.expr->parts.back().name;
  return designator;
}

std::string Access::presence(std::size_t step, const std::string& component) const {
  return text(reference_.steps[step].has("pointer") ? "@associated(" : "@allocated(", component,
              ")");
}

// The runtime checks only what lies in the coarray itself.
void Access::check_subscript(std::size_t step, const std::string& array, std::size_t dim,
                             const std::string& value) {
  if (step <= selected_ || !reference_.steps[step].symbol->is_indirect()) return;
  const std::string lower = text("@lbound(", array, ", ", dim + 1, ", 8)");
  const std::string upper = text("@ubound(", array, ", ", dim + 1, ", 8)");
  block_.add("if (", value, " < ", lower, " .or. ", value, " > ", upper, ") ",
             Block::call_text("#fault_subscript", {place, text("@int(", value, ", 8)"),
                                                   text(dim + 1, "_8"), lower, upper}));
}

std::string Access::take_view(const std::string& structure, std::size_t step, bool lasting) {
  const Type& type = reference_.steps[step - 1].symbol->type;
  const Symbol& component = *reference_.steps[step].symbol;
  const std::string holder = block_.new_name("view_type");
  const bool is_abstract = type.definition()->has("abstract");
  block_.define({text("type :: ", holder),
                 text(is_abstract ? "class(" : "type(", type_name(lowering_, reference_, step),
                      "), pointer :: of => @null()"),
                 "end type"});
  const std::string spec = text("type(", holder, ")");
  const std::string view = lasting ? block_.keep(spec, "view") : block_.declare(spec, "view");
  const std::string bytes = element_bytes(is_abstract ? structure : view + "%of");
  std::string storage;
  if (lasting || component.type.polymorphic) {
    storage = block_.keep("integer(1), allocatable", "storage", "(:)");
    block_.add("allocate (", storage, "(", bytes, "))");
  }
  if (lowering_.file.is_checked && reference_.coindexed() != nullptr)
    block_.call("#note_view", place, association_arguments(type, component, structure));
  const std::string purpose = std::exchange(unselected_, {});
  if (!purpose.empty() && storage.empty() && !has_bound_procedures(type)) {
    block_.call("#select_view", place, "#for_" + purpose, image_arguments(false), structure, bytes,
                view);
    return view_ = view + "%of";
  }
  if (!purpose.empty()) select(purpose);
  block_.call(component.type.polymorphic ? "#view_polymorphic" : "#view", place,
              scalar_address(type, structure), bytes, view, storage);
  return view_ = view + "%of";
}

std::string Access::follow(bool lasting, bool checks_last) {
  const std::vector<Step>& steps = reference_.steps;
  const auto ranked = std::ranges::find_if(steps, [](const Step& step) { return step.rank != 0; });
  reached_ = std::min(static_cast<std::size_t>(ranked - steps.begin()), steps.size() - 1);
  std::string designator = steps[0].part->name;
  for (std::size_t step = 1; step <= reached_; ++step) {
    Lines values;
    for (const Subscript& subscript : subscripts_[step - 1]) {
      check_subscript(step - 1, designator, values.size(), subscript.first);
      values.push_back(subscript.first);
    }
    if (!values.empty()) designator += text("(", joined(values), ")");
    const Symbol& component = *steps[step].symbol;
    const bool is_followed = step > selected_ && component.is_indirect();
    if (is_followed) designator = take_view(designator, step, lasting);
    designator += text("%", component.name);
    if (!is_followed || (step + 1 == steps.size() && !checks_last)) continue;
    block_.add("if (.not. ", presence(step, designator), ") call #fault_unallocated(", place, ")");
    if (component.type.polymorphic)
      block_.call("#follow", place, address_of(component.type, designator));
  }
  return designator;
}

// Completes the triplets, and works out the length and the lower bounds.
void Access::measure(const std::string& array, std::size_t step) {
  if (!length.empty()) {
    std::string whole = array;
    for (std::size_t later = step + 1; later < reference_.steps.size(); ++later) {
      Lines values;
      for (const Subscript& subscript : subscripts_[later]) values.push_back(subscript.first);
      whole += text("%", reference_.steps[later].part->name,
                    values.empty() ? "" : text("(", joined(values), ")"));
    }
    block_.add(length, " = ", substring_[1].empty() ? text("@len(", whole, ", 8)") : substring_[1]);
    if (!substring_[0].empty()) block_.add(length, " = ", length, " - ", substring_[0], " + 1");
    if (reference_.steps.back().substring != nullptr)
      block_.add(length, " = @max(", length, ", 0_8)");
  }
  for (std::size_t dim = 0; dim < subscripts_[step].size(); ++dim) {
    Subscript& range = subscripts_[step][dim];
    if (range.stride.empty()) continue;
    const auto bound = [&](std::string_view which) {
      return text("@", which, "(", array, ", ", dim + 1, ", 8)");
    };
    range.first = block_.integer(range.first.empty() ? bound("lbound") : range.first);
    const std::string last = range.last.empty() ? bound("ubound") : range.last;
    const std::string span = text(last, " - ", range.first, " + ", range.stride);
    range.extent = block_.integer(
        text("@max(", range.stride == "1" ? span : text("(", span, ") / ", range.stride), ", 0_8)"),
        "extent");
    range.last = block_.integer(text(range.first, " + (", range.extent, " - 1)",
                                     range.stride == "1" ? "" : " * " + range.stride));
    if (!lower_bounds.empty()) block_.add(lower_bounds[dim], " = ", range.first);
  }
}

// A stride is the distance between two addresses, so no compiler gets to make a copy.
void Access::describe_elements(const std::string& array, std::size_t step,
                               const std::string& bytes) {
  const std::vector<Subscript>& subscripts = subscripts_[step];
  const auto address = [&](std::size_t dim, const std::string& value) {
    check_subscript(step, array, dim, value);
    return scalar_address(reference_.type, element(array, step, dim, value));
  };
  Lines extents;
  for (const Subscript& subscript : subscripts) {
    if (!subscript.extent.empty()) extents.push_back(subscript.extent);
  }
  if (!extents.empty()) block_.add("if (", joined(extents, " > 0 .and. "), " > 0) then");
  for (std::size_t dim = 0; dim < subscripts.size(); ++dim)
    check_subscript(step, array, dim, subscripts[dim].first);
  first_element = element(array, step);
  block_.call("#locate_element", place, scalar_address(reference_.type, first_element),
              bytes.empty() ? element_bytes(first_element) : bytes);
  for (std::size_t dim = 0; dim < subscripts.size(); ++dim) {
    const Subscript& subscript = subscripts[dim];
    if (!subscript.stride.empty()) {
      const std::string last = address(dim, subscript.last);
      block_.call("#add_range", place, subscript.extent, last);
      strides.push_back(text("(", last, " - ", scalar_address(reference_.type, first_element),
                             ") / @max(", subscript.extent, " - 1, 1_8)"));
    }
    if (subscript.vector.empty()) continue;
    const std::string list = block_.keep("integer(8), allocatable", "addresses", "(:)");
    const std::string counter = block_.declare("integer(8)", "counter");
    block_.add("allocate (", list, "(", subscript.extent, "))");
    block_.add("do ", counter, " = 1, ", subscript.extent);
    block_.add(list, "(", counter, ") = ", address(dim, text(subscript.vector, "(", counter, ")")));
    block_.add("end do");
    block_.call("#add_list", place, subscript.extent, list);
  }
  if (extents.empty()) return;
  block_.add("else");
  block_.call("#locate_element", place, "0_8", bytes.empty() ? "1_8" : bytes);
  for (const std::string& extent : extents) block_.call("#add_range", place, extent, "0_8");
  block_.add("end if");
}

void Access::describe_nothing(const std::string& bytes) {
  block_.call("#locate_element", place, "0_8", bytes);
  for (int dim = 0; dim < reference_.rank; ++dim) block_.call("#add_range", place, "0_8", "0_8");
}

void Access::locate(std::string_view purpose, const std::string& bytes, bool if_present) {
  const bool follows = follows_descriptors(reference_);
  const bool is_whole_array = reference_.rank > 0 && reference_.steps.back().rank > 0 &&
                              reference_.steps.back().subscripts == nullptr &&
                              reference_.steps.back().substring == nullptr &&
                              reference_.ending != Reference::Ending::complex_part;
  if (!follows && !is_whole_array && has_exact_descriptor(reference_)) {
    select(purpose, true);
    if (unselected_.empty()) return block_.call("#locate", place, counterpart());
    return block_.call("#select_section", place, "#for_" + unselected_, image_arguments(false),
                       counterpart());
  }
  evaluate_subscripts();
  std::string size = bytes;
  if (reference_.type.category == Category::character) {
    length = block_.integer("0", "length");
    size = text(length, " * @kind(", type_probe(lowering_, reference_), ")");
  }
  for (int dim = 0; is_whole_array && dim < reference_.rank; ++dim)
    lower_bounds.push_back(block_.integer("1", "lower"));
  select(purpose, follows);
  // A failed image has no descriptors to read.
  const bool may_fail = follows && !stat_.empty();
  if (may_fail) block_.add("if (", stat_, " == 0) then");
  const std::string array = follow(false, !if_present || may_fail);
  if (if_present && !may_fail) block_.add("if (", presence(reached_, array), ") then");
  measure(array, reached_);
  describe_elements(array, reached_, size);
  if (!may_fail) return;
  block_.add("else");
  describe_nothing("0_8");
  block_.add("end if");
  if (!block_.in_loop()) lowering_.conditions.push_back(stat_ + " == 0");
  if (if_present) block_.add("if (", stat_, " == 0) then");
}

std::string Access::find_scalar(std::string_view purpose) {
  if (reference_.coindexed() == nullptr) return counterpart();
  if (!follows_descriptors(reference_)) {
    select(purpose);
    return counterpart();
  }
  evaluate_subscripts();
  select(purpose, true);
  const std::string array = follow(false, true);
  for (std::size_t dim = 0; dim < subscripts_[reached_].size(); ++dim) {
    check_subscript(reached_, array, dim, subscripts_[reached_][dim].first);
  }
  return element(array, reached_);
}

std::string Access::view_for_inquiry() {
  evaluate_subscripts();
  select("get");
  follow(true, !reference_.is_whole());
  const auto is_indirect = [](const Step& step) { return step.symbol->is_indirect(); };
  const Step& last = *std::ranges::find_if(reference_.steps | std::views::reverse, is_indirect);
  return text(view_, "%",
              lowering_.text.at({last.part->name_span.begin, reference_.expr->span.end}));
}

std::string Access::bounds() const {
  Lines bounds;
  for (std::size_t dim = 0; dim < static_cast<std::size_t>(reference_.rank); ++dim) {
    const std::string extent = text(place, "%extent(", dim + 1, ")");
    bounds.push_back(lower_bounds.empty()
                         ? extent
                         : text(lower_bounds[dim], ":", lower_bounds[dim], " + ", extent, " - 1"));
  }
  return bounds.empty() ? "" : text("(", joined(bounds), ")");
}

std::string Access::element_count() const {
  Lines extents;
  for (int dim = 1; dim <= reference_.rank; ++dim)
    extents.push_back(text(place, "%extent(", dim, ")"));
  return extents.empty() ? "1_8" : joined(extents, " * ");
}

}  // namespace cafetto::translator
