// ALLOCATE, DEALLOCATE and MOVE_ALLOC.
#include "translator/check/rules.hpp"
#include "translator/resolve/declarations.hpp"
#include "translator/resolve/intrinsics.hpp"

namespace cafetto::translator {
namespace {

// Null unless the item names data whose declaration is known.
const Symbol* last_symbol(const Site& site, const Expr& item) {
  const std::optional<Reference> reference = site.reference(item);
  const bool is_data = reference && reference->ending == Reference::Ending::data;
  return is_data ? reference->steps.back().symbol : nullptr;
}

bool holds_coarrays(const Symbol* symbol) {
  return symbol != nullptr && (symbol->corank != 0 || has_coarray_components(symbol->type));
}

void check_new_cobounds(const Site& site, const Expr& object, const Symbol* symbol) {
  const Part& last = object.parts.back();
  if (std::any_of(object.parts.data(), &last,
                  [](const Part& p) { return p.selector.has_value(); })) {
    refuse("an object of ALLOCATE must not be coindexed");
  }
  const int corank = symbol == nullptr ? 0 : symbol->corank;
  if (!last.selector) {
    if (corank != 0) refuse("the coarray ", last.name, " must be allocated with its cobounds");
    return;
  }
  if (corank == 0) {
    refuse(last.name, " is allocated with cobounds but is not a coarray",
           site.hint_for(*site.reference(object)));
  }
  if (!symbol->has("allocatable")) refuse("the coarray ", last.name, " is not allocatable");
  if (last.substring) refuse("the bounds of ", last.name, " must come before its cobounds");
  Symbol shape{.name = last.name};
  set_coshape(shape, *last.selector, site.syntax.text);
  if (shape.cobounds.empty()) refuse("the last upper cobound of ", last.name, " must be *");
  if (shape.corank != corank) {
    refuse(last.name, " has corank ", corank, ", and needs as many cobounds");
  }
  check_cobounds(site, *last.selector, false);
}

// The dynamic type that the statement gives its objects; unknown if it gives none.
Type allocated_type(const Site& site) {
  for (const Expr& item : site.syntax.head.items) {
    if (item.keyword == "source" || item.keyword == "mold") return site.value(item).type;
    if (item.is(Expr::Kind::type_spec) && !item.operands.empty()) {
      return {.category = Category::derived,
              .derived = {item.operands[0].parts[0].name, &site.scope()}};
    }
  }
  return {};
}

void check_new_type(const Site& site, const Symbol& object) {
  const Type type = allocated_type(site);
  if (const std::string name = image_local_type(type); object.corank != 0 && !name.empty()) {
    refuse("the coarray ", object.name, " must not be of type ", name);
  }
  const bool is_copy = find_item(site.syntax.head, "source") != nullptr;
  const std::string held = synchronizing_type(type);
  if (is_copy && !held.empty()) refuse("SOURCE= must not be or hold ", held);
  if (!has_coarray_components(type)) return;
  if (is_copy) refuse("SOURCE= must not have a coarray component");
  if (object.type.polymorphic && object.type.derived.name.empty()) {
    refuse("an unlimited polymorphic variable must not get a type with a coarray component");
  }
}

}  // namespace

void check_allocation(const Site& site) {
  const List& list = site.syntax.head;
  const bool allocates = site.syntax.form == Form::allocate;
  const std::string name = allocates ? "ALLOCATE" : "DEALLOCATE";
  bool synchronizes = false;
  std::size_t count = 0;
  for (const Expr& item : list.items) {
    if (!item.keyword.empty()) continue;
    ++count;
    if (!item.is(Expr::Kind::designator)) continue;
    const Symbol* symbol = last_symbol(site, item);
    if (allocates) {
      check_new_cobounds(site, item, symbol);
      if (symbol != nullptr) check_new_type(site, *symbol);
    } else {
      require_uncoindexed(item, "an object of DEALLOCATE");
    }
    synchronizes = synchronizes || (allocates ? is_coindexed(item) : holds_coarrays(symbol));
  }
  if (!synchronizes) return;
  require_image_control_allowed(site, name + " of a coarray");
  if (!site.syntax.items.empty()) refuse("nothing may follow the list of ", name);
  if (allocates) {
    require_specifiers(list, count, name, {"stat", "errmsg", "source", "mold"});
  } else {
    require_specifiers(list, count, name, {"stat", "errmsg"});
  }
  for (const auto& [keyword, what, wanted] :
       {std::tuple{"stat", "STAT=", Wanted::integer}, {"errmsg", "ERRMSG=", Wanted::character}}) {
    if (const Expr* variable = find_item(list, keyword)) {
      site.require(*variable, what, wanted);
      site.require_variable(*variable, what);
    }
  }
}

void check_move_alloc(const Site& site, const Reference& call) {
  const std::optional<List>& actuals = call.expr->parts[0].arguments;
  if (!actuals) return;
  const auto matters = [&](const Expr& actual) {
    return is_coindexed(actual) || holds_coarrays(last_symbol(site, actual));
  };
  if (std::ranges::none_of(actuals->items, matters)) return;
  BoundArguments arguments = bind_arguments(call, site.scope());
  require_uncoindexed(*arguments["from"], "FROM of MOVE_ALLOC");
  require_uncoindexed(*arguments["to"], "TO of MOVE_ALLOC");
  if (arguments["stat"] != nullptr) {
    site.require_result(*arguments["stat"], "STAT of MOVE_ALLOC", Wanted::integer);
  }
  if (arguments["errmsg"] != nullptr) {
    site.require_result(*arguments["errmsg"], "ERRMSG of MOVE_ALLOC", Wanted::character);
  }
  const Symbol* from = last_symbol(site, *arguments["from"]);
  const Symbol* to = last_symbol(site, *arguments["to"]);
  if (from != nullptr && to != nullptr && from->corank != to->corank) {
    refuse("FROM and TO of MOVE_ALLOC must have the same corank");
  }
  if (holds_coarrays(to)) require_image_control_allowed(site, "MOVE_ALLOC of a coarray");
}

}  // namespace cafetto::translator
