// Image selectors, and where coindexed objects and coarrays may be defined or associated.
#include "translator/check/rules.hpp"

namespace cafetto::translator {
namespace {

using Ending = Reference::Ending;

void check_notify(const Site& site, const Reference& reference, const Expr& counter) {
  const Statement& syntax = site.syntax;
  if (syntax.form != Form::assignment || reference.expr != syntax.items.data()) {
    refuse("NOTIFY= may appear only in the variable of an assignment");
  }
  site.require(counter, "NOTIFY=", Wanted::notify);
  site.require_coarray(counter, "NOTIFY=");
  site.require_variable(counter, "NOTIFY=");
}

void check_selector(const Site& site, const Reference& reference, const Step& step) {
  const List& selector = *step.part->selector;
  const std::string& name = step.part->name;
  std::size_t count = 0;
  for (; count < selector.items.size() && selector.items[count].keyword.empty(); ++count) {
    site.require(selector.items[count], "a cosubscript of " + name, Wanted::integer);
  }
  require_specifiers(selector, count, "an image selector",
                     {"stat", "team", "team_number", "notify"});
  if (static_cast<int>(count) != step.symbol->corank) {
    refuse(name, " has corank ", step.symbol->corank, ", and needs as many cosubscripts");
  }
  const Expr* team = find_item(selector, "team");
  const Expr* number = find_item(selector, "team_number");
  if (team != nullptr && number != nullptr) refuse("TEAM= and TEAM_NUMBER= exclude each other");
  if (team != nullptr) site.require(*team, "TEAM=", Wanted::team);
  if (number != nullptr) site.require(*number, "TEAM_NUMBER=", Wanted::integer);
  if (const Expr* stat = find_item(selector, "stat")) {
    site.require_result(*stat, "STAT=", Wanted::integer);
  }
  if (const Expr* counter = find_item(selector, "notify")) check_notify(site, reference, *counter);
}

// Only their own statements may change events, locks and notify variables.
void check_defined(const Site& site, const Reference& variable, std::string_view what) {
  if (variable.coindexed() != nullptr) site.require_definable(variable, what);
  if (const std::string type = synchronizing_type(variable.type); !type.empty()) {
    refuse(what, " must not be or hold ", type);
  }
}

void check_assignment(const Site& site) {
  const Expr& value = site.syntax.items[1];
  const Reference variable = resolve(site.syntax.items[0], site.scope());
  if (!variable.is_variable()) {
    return require_uncoindexed(*variable.expr, "what is assigned to, if it is no variable,");
  }
  constexpr std::string_view what = "the variable of an assignment";
  if (variable.coindexed() != nullptr || is_coindexed(value))
    site.require_definable(variable, what);
  if (!variable.type.is_derived() && variable.coindexed() == nullptr && !is_coindexed(value))
    return;
  const Value assigned = site.value(value);
  if (may_be_defined_assignment(variable, assigned, site.scope())) {
    return check_operands(site, "assignment(=)", site.syntax.items);
  }
  check_defined(site, variable, what);
  check_copy_in_pure(site, value);
  if (variable.type.polymorphic && variable.is_coarray()) {
    refuse("intrinsic assignment must not define a polymorphic coarray");
  }
  if (variable.type.polymorphic && variable.type.definition() == nullptr &&
      has_coarray_components(assigned.type)) {
    refuse("an unlimited polymorphic variable must not get a type with a coarray component");
  }
  if (variable.coindexed() == nullptr && !is_coindexed(value)) return;
  if (assigned.rank > 0 && variable.rank != unknown_rank && assigned.rank != variable.rank) {
    refuse("a value of rank ", assigned.rank, " cannot be assigned to a variable of rank ",
           variable.rank);
  }
  if (variable.coindexed() == nullptr) return;
  if (variable.type.polymorphic) {
    refuse("intrinsic assignment must not define a polymorphic coindexed object");
  }
  if (has_ultimate_component(variable.type, "allocatable")) {
    refuse("intrinsic assignment must not define a coindexed object with allocatable components");
  }
}

void check_pointer_assignment(const Site& site) {
  const std::vector<Expr>& sides = site.syntax.items;
  require_uncoindexed(sides[0], "the pointer of a pointer assignment");
  require_uncoindexed(sides[1], "the target of a pointer assignment");
  const Reference pointer = resolve(sides[0], site.scope());
  const std::optional<Reference> target = site.reference(sides[1]);
  if (pointer.ending != Ending::data || !target || target->ending != Ending::data) return;
  if (target->is_coarray() && pointer.is_volatile() != target->is_volatile()) {
    refuse("a pointer to a coarray must be VOLATILE if the coarray is, and only then");
  }
  const Symbol* a = pointer.steps.back().symbol;
  const Symbol* b = target->steps.back().symbol;
  if (a != nullptr && b != nullptr) check_same_coranks(*a, *b);
}

void check_input_item(const Site& site, const Expr& item) {
  if (item.is(Expr::Kind::implied_do)) {
    for (const Expr& inner : item.operands) check_input_item(site, inner);
  } else if (const auto variable = site.reference(item); variable && variable->is_variable()) {
    check_defined(site, *variable, "an input item");
  }
}

void check_locality(const Site& site) {
  for (const Entity& entity : site.syntax.entities) {
    const Symbol* symbol = site.scope().find(entity.name);
    if (entity.target != "shared" && symbol != nullptr && symbol->corank != 0) {
      refuse("the coarray ", entity.name, " may have no locality but SHARED");
    }
  }
}

}  // namespace

void check_coindexed(const Site& site, const Reference& reference, bool is_inquired) {
  const std::vector<Part>& parts = reference.expr->parts;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i].selector) continue;
    if (i >= reference.steps.size() && reference.ending == Ending::unknown) break;
    const Step* step = i < reference.steps.size() ? &reference.steps[i] : nullptr;
    if (step == nullptr || step->symbol == nullptr || step->symbol->corank == 0) {
      refuse(parts[i].name, " has an image selector but is not a coarray",
             site.hint_for(reference));
    }
    if (step != reference.coindexed()) refuse("a designator may have only one image selector");
    check_selector(site, reference, *step);
  }
  site.require_valid_parts(reference);
  const Symbol& last = *reference.steps.back().symbol;
  const Symbol* owner = last.type.definition();
  if (last.role != Symbol::Role::variable ||
      (reference.ending == Ending::call && owner != nullptr &&
       owner->component(parts.back().name) != nullptr)) {
    refuse("a procedure pointer component must not be coindexed");
  }
  if (reference.ending == Ending::call && last.type.polymorphic &&
      &reference.steps.back() != reference.coindexed()) {
    refuse(
        "a type-bound procedure must not be invoked on a polymorphic part of a coindexed object");
  }
  if (is_inquired || reference.ending != Ending::data) return;
  if (const std::string type = image_local_type(reference.type); !type.empty()) {
    refuse("a coindexed object must not be of type ", type);
  }
}

void check_copy_in_pure(const Site& site, const Expr& value) {
  if (!is_coindexed(value) || !site.scope().is_pure()) return;
  const auto is_pointer = [](const Symbol& component) { return component.has("pointer"); };
  if (any_component(site.value(value).type, is_pointer, std::not_fn(is_pointer))) {
    refuse("a pure procedure must not copy a coindexed object with a pointer component");
  }
}

void check_definitions(const Site& site) {
  const Statement& syntax = site.syntax;
  switch (syntax.form) {
    case Form::assignment: return check_assignment(site);
    case Form::pointer_assignment: return check_pointer_assignment(site);
    case Form::do_concurrent: return check_locality(site);
    case Form::read:
      for (const Expr& item : syntax.items) check_input_item(site, item);
      return;
    case Form::nullify:
      for (const Expr& item : syntax.head.items) require_uncoindexed(item, "a pointer of NULLIFY");
      return;
    case Form::associate:
    case Form::select_type:
    case Form::select_rank:
      for (const Expr& item : syntax.head.items) {
        if (is_coindexed(item) && site.reference(item)->is_variable()) {
          refuse("a selector must not be coindexed; put it in parentheses to use its value");
        }
      }
      return;
    default: return;
  }
}

}  // namespace cafetto::translator
