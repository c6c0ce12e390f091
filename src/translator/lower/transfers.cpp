#include "translator/lower/transfers.hpp"

#include "translator/lower/access.hpp"
#include "translator/lower/deep_copy.hpp"
#include "translator/lower/types.hpp"

namespace cafetto::translator {
namespace {

// Assigning to this does not change the temporary's shape or length.
std::string without_reallocation(const std::string& temporary, const Value& value) {
  if (value.rank == 0 && value.type.category == Category::character) return temporary + "(:)";
  return temporary + colons(value.rank);
}

void note_side_effect(Lowering& lowering) {
  lowering.file.impure_procedures.insert(&lowering.scope.unit());
}

bool may_change(const Reference& reference) {
  return reference.is_volatile() ||
         std::ranges::any_of(reference.steps, [](const Step& s) { return s.has("asynchronous"); });
}

std::string get_scalar(Lowering& lowering, const Reference& reference) {
  Access access(lowering, reference);
  const std::string element = access.counterpart();
  // The expression repeats the subscripts, and a compiler may move it out of a loop that polls.
  const auto calls_procedure = [&](const Expr& each) {
    const Reference inner = each.is(Expr::Kind::designator) ? lowering.resolve(each) : Reference{};
    return inner.ending == Reference::Ending::call && inner.intrinsic.empty();
  };
  const bool wants_expression = (lowering.prefers_expression || lowering.block.in_loop()) &&
                                !reference.is_volatile() &&
                                !any_within(*reference.expr, calls_procedure);
  if (wants_expression || !lowering.without_block.empty()) {
    return text("@transfer(#", may_change(reference) ? "volatile_" : "", "value(", element, ", ",
                element_bytes(element), ", ", access.scalar_arguments(), "), ", element, ")");
  }
  std::string value = lowering.block.keep(type_spec(lowering, reference), "value");
  lowering.block.call(may_change(reference) ? "#get_volatile" : "#get_scalar", value, element,
                      element_bytes(value), access.scalar_arguments());
  return value;
}

// The value lives in plain storage, so that no final procedure runs on a copy of another's object.
std::string get_unfinalized(Lowering& lowering, const Reference& reference, const Access& access,
                            std::string& original) {
  Block& block = lowering.block;
  const std::string description = has_allocatable_components(reference.type)
                                      ? describe_elements(lowering, reference, access)
                                      : "";
  std::string value =
      block.keep(type_spec(lowering, reference) + ", pointer", "value", colons(reference.rank));
  const std::string storage = block.keep("integer(1), allocatable", "storage", "(:)");
  const std::string bytes = block.declare("integer(8)", "bytes");
  block.call("#fetch", access.place, bytes, description);
  block.add("allocate (", storage, "(", bytes, " + 1))");
  block.call("#deliver", access.place, storage);
  access.update_stat();
  block.call(c_binding(lowering, "c_f_pointer"),
             text(c_binding(lowering, "c_loc"), "(", storage, ")"), value,
             reference.rank == 0 ? "" : text(access.place, "%extent(:", reference.rank, ")"));
  if (!access.lower_bounds.empty())
    block.add(value, "(", joined(access.lower_bounds, ":, "), ":) => ", value);
  if (!original.empty()) block.add("allocate (", original, ", source=", storage, ")");
  return value;
}

std::string kinds(Lowering& lowering, const Reference& to, const Reference& from) {
  const auto kind = [&](const Reference& side) {
    return text("@int(@kind(", type_probe(lowering, side), "), 8)");
  };
  return joined({category_name(to.type), kind(to), kind(from)});
}

// Whether the copy engine can make the assignment by itself.
bool is_plain_copy(const Reference& to, const Reference& from) {
  return to.is_variable() && from.is_variable() && to.rank > 0 &&
         (from.rank == to.rank || from.rank == 0) && to.type.is_numeric_or_logical() &&
         to.type.category == from.type.category;
}

bool put_directly(Lowering& lowering, const Reference& variable, Access& target,
                  const Expr& value) {
  if (!value.is(Expr::Kind::designator)) return false;
  const Reference source = lowering.resolve(value);
  if (!is_plain_copy(variable, source)) return false;
  if (source.coindexed() != nullptr) {
    Access origin(lowering, source);
    origin.locate("get");
    target.locate("put");
    lowering.block.call("#copy", target.place, origin.place, kinds(lowering, variable, source));
    origin.update_stat();
    return true;
  }
  if (!has_exact_descriptor(source)) return false;
  const std::string from = lowering(value);
  target.locate("put");
  lowering.block.call("#put", target.place, from, kinds(lowering, variable, source));
  return true;
}

void put_through_temporary(Lowering& lowering, const Reference& variable, Access& target,
                           const Expr& value) {
  Block& block = lowering.block;
  const bool is_scalar = variable.rank == 0 || value_of(value, lowering.scope).rank == 0;
  const std::string from = lowering(value);
  target.locate("put");
  const std::string temporary = allocate_temporary(lowering, variable, target, is_scalar);
  if (!lowering.conditions.empty())
    block.add("if (", joined(lowering.conditions, " .and. "), ") then");
  block.add(without_reallocation(temporary, {variable.type, is_scalar ? 0 : variable.rank}), " = ",
            from);
  block.call("#put_packed", target.place, address_of(variable.type, temporary),
             is_scalar ? "1_8" : target.element_count());
  if (!lowering.conditions.empty()) block.add("end if");
}

// Such an assignment may read the variable, through a procedure.
bool reads_variable(Lowering& lowering, const Reference& variable, const Expr& value) {
  const auto is_bound = [](const Symbol& c) {
    return !c.has("pointer") && has_bound_procedures(c.type);
  };
  return may_be_defined_assignment(variable, value_of(value, lowering.scope), lowering.scope) ||
         is_finalizable(variable.type) ||
         any_component(variable.type, is_bound, [](const Symbol& c) { return !c.has("pointer"); });
}

void notify(Lowering& lowering, const Reference& variable, const std::string& place) {
  const Expr* counter = find_item(*variable.coindexed()->part->selector, "notify");
  if (counter == nullptr) return;
  const std::string address = address_of(lowering.resolve(*counter).type, lowering(*counter));
  lowering.block.add_after(Block::call_text("#notify_place", {place, address}));
}

}  // namespace

std::string allocate_temporary(Lowering& lowering, const Reference& reference, const Access& access,
                               bool as_scalar, bool is_allocatable) {
  Block& block = lowering.block;
  const int rank = as_scalar ? 0 : reference.rank;
  // gfortran cannot initialize a scalar allocatable component of fixed length.
  const std::string length = rank == 0 && is_allocatable ? ":" : fixed_length(lowering, reference);
  const std::string spec = type_spec(lowering, reference, length);
  if (rank == 0 && !is_allocatable && (reference.type.is_numeric_or_logical() || length != ":"))
    return block.keep(spec, "value");
  std::string value = block.keep(spec + ", allocatable", "value", colons(rank));
  const std::string typed = access.length.empty() || length != ":"
                                ? ""
                                : type_spec(lowering, reference, access.length) + " :: ";
  block.add("allocate (", typed, value, as_scalar ? "" : access.bounds(),
            reference.type.polymorphic ? ", mold=" + access.first_element : "", ")");
  return value;
}

std::string describe_elements(Lowering& lowering, const Reference& reference,
                              const Access& access) {
  std::string description = lowering.block.declare("type(#type)", "description");
  const std::string call =
      describe_for_copying(lowering, description, reference, access.first_element);
  lowering.block.add(reference.rank == 0 ? "" : text("if (", access.element_count(), " > 0) "),
                     call);
  return description;
}

std::string get_for_statement(Lowering& lowering, const Reference& written, Use use) {
  if (written.is_volatile()) note_side_effect(lowering);
  // A procedure's object is the data, and a polymorphic argument is passed as its declared type.
  Reference reference = written;
  if (reference.ending == Reference::Ending::call) {
    reference.type = reference.object_type;
    reference.rank = std::ranges::max(reference.steps, {}, &Step::rank).rank;
  }
  const bool is_sliced =
      reference.type.polymorphic && use != Use::read && reference.type.definition() != nullptr;
  if (is_sliced) reference.type.polymorphic = false;
  const bool is_deep = reference.type.polymorphic || has_allocatable_components(reference.type);
  const bool puts_back = use >= Use::modified_argument && !is_deep && !lowering.scope.is_pure();
  if (!puts_back && is_plain_scalar(reference)) return get_scalar(lowering, reference);
  lowering.require_block("a coindexed array, string, structure or component");

  Block& block = lowering.block;
  if (!puts_back && !lowering.may_be_absent.contains(reference.expr) &&
      is_numeric_scalar(reference) && !may_change(reference)) {
    Access access(lowering, reference);
    const std::string element = access.find_scalar("get");
    std::string value = block.keep(type_spec(lowering, reference), "value");
    block.call("#get_element", access.place, value, element, element_bytes(value));
    access.update_stat();
    return value;
  }
  const bool is_unfinalized =
      is_finalizable(reference.type) && !reference.type.polymorphic && !lowering.is_pure();
  const bool may_be_absent = lowering.may_be_absent.contains(reference.expr) &&
                             reference.is_whole() && reference.steps.back().symbol->is_indirect() &&
                             follows_descriptors(reference) && !is_unfinalized;
  std::string bytes;
  if (is_sliced)
    bytes = element_bytes(block.declare(type_spec(lowering, reference) + ", pointer", "mold"));
  Access access(lowering, reference);
  access.keeps_place = puts_back;
  access.locate("get", bytes, may_be_absent);
  std::string original = puts_back ? block.keep("integer(1), allocatable", "original", "(:)") : "";
  std::string value;
  if (is_unfinalized) {
    value = get_unfinalized(lowering, reference, access, original);
  } else {
    value = allocate_temporary(lowering, reference, access, false, may_be_absent);
    if (puts_back) block.add("allocate (", original, "(", total_bytes(value, reference), "))");
    if (is_sliced)
      access.first_element =
          reference.rank == 0 ? value : text(value, "(", joined(Lines(reference.rank, "1")), ")");
    if (is_deep) {
      block.call("#get_objects", access.place, describe_elements(lowering, reference, access),
                 address_of(reference.type, value));
    } else {
      block.call("#get_packed", access.place, address_of(reference.type, value), original);
    }
    access.update_stat();
  }
  if (may_be_absent) block.add("end if");
  if (puts_back) {
    note_side_effect(lowering);
    block.add_after(may_be_absent ? text("if (@allocated(", value, ")) ") : "",
                    Block::call_text("#put_changes",
                                     {access.place, address_of(reference.type, value), original}));
    if (use == Use::defined) notify(lowering, reference, access.place);
  }
  return use == Use::defined ? without_reallocation(value, reference) : value;
}

void lower_put(Lowering& lowering, const Reference& variable, const Expr& value) {
  Block& block = lowering.block;
  note_side_effect(lowering);
  if (reads_variable(lowering, variable, value)) {
    const std::string from = lowering(value);
    return block.add(lowering(*variable.expr, Use::defined), " = ", from);
  }
  Access target(lowering, variable);
  if (is_numeric_scalar(variable)) {
    const std::string temporary = block.declare(type_spec(lowering, variable), "value");
    block.add(temporary, " = ", lowering(value));
    if (is_plain_scalar(variable)) {
      return block.call("#put_scalar", target.counterpart(), temporary, element_bytes(temporary),
                        target.scalar_arguments());
    }
    const std::string element = target.find_scalar("put");
    return block.call("#put_element", target.place, element, temporary, element_bytes(temporary));
  }
  if (!put_directly(lowering, variable, target, value))
    put_through_temporary(lowering, variable, target, value);
  notify(lowering, variable, target.place);
}

bool lower_direct_get(Lowering& lowering, const Reference& variable, const Expr& value) {
  if (!value.is(Expr::Kind::designator) || !is_coindexed(value)) return false;
  const Reference source = lowering.resolve(value);
  if (!is_plain_copy(variable, source) || source.rank == 0 || !has_exact_descriptor(variable) ||
      may_be_defined_assignment(variable, source, lowering.scope)) {
    return false;
  }
  Block& block = lowering.block;
  const std::string to = lowering(*variable.expr);
  Access origin(lowering, source);
  origin.locate("get");
  for (const std::string& condition : lowering.conditions)
    block.open(text("if (", condition, ") then"), "end if");
  const Step& last = variable.steps.back();
  if (variable.is_whole() && last.has("allocatable") && last.symbol->corank == 0) {
    // The data may be the variable's own, so its memory must outlast the get.
    const std::string former = block.declare(type_spec(lowering, variable) + ", allocatable",
                                             "former", colons(variable.rank));
    block.add("if (@allocated(", to, ")) then");
    block.add("if (@any(@shape(", to, ", 8) /= ", origin.place, "%extent(:", variable.rank,
              "))) call @move_alloc(", to, ", ", former, ")");
    block.add("end if");
    block.add("if (.not. @allocated(", to, ")) allocate (", to, origin.bounds(), ")");
  }
  block.call("#get", origin.place, to, kinds(lowering, variable, source));
  origin.update_stat();
  return true;
}

}  // namespace cafetto::translator
