// What may be a coarray or hold one, and how it is declared.
#include "translator/check/rules.hpp"
#include "translator/resolve/intrinsics.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

using Role = Symbol::Role;

bool is_saved(const Symbol& symbol, const Scope& scope) {
  return scope.kind == Scope::Kind::module || scope.kind == Scope::Kind::main_program ||
         scope.saves_all || symbol.has("save") || symbol.has("static") || symbol.has("initialized");
}

// What holds for a coarray, and for an object with one among its components.
void check_holder(const Symbol& symbol, const std::string& what) {
  if (symbol.has("pointer") || symbol.has("pointee")) refuse(what, " must not be a pointer");
  if (symbol.has("result")) refuse(what, " must not be a function's result");
  if (symbol.has("parameter")) refuse(what, " must not be a named constant");
  if (symbol.has("value")) refuse(what, " must not have the VALUE attribute");
  if (symbol.has("out") && (symbol.corank == 0 || symbol.has("allocatable"))) {
    refuse(what, " must not be INTENT(OUT), which would deallocate a coarray");
  }
}

void check_coarray(const Symbol& symbol, const Scope& scope) {
  const std::string what = "the coarray " + symbol.name;
  if (symbol.role != Role::variable) refuse(what, " must not be a procedure");
  check_holder(symbol, what);
  if (symbol.has("common")) refuse(what, " must not be in a common block");
  if (symbol.has("bind")) refuse(what, " must not have the BIND attribute");
  if (symbol.rank == unknown_rank) refuse(what, " must not have an assumed rank");
  if (symbol.type.category == Category::assumed) refuse(what, " must not have an assumed type");
  if (symbol.rank + symbol.corank > max_dimensions) {
    refuse("the rank and the corank of ", symbol.name, " add up to more than ", max_dimensions);
  }
  if (const std::string type = image_local_type(symbol.type); !type.empty()) {
    refuse(what, " must not be of type ", type);
  }
  if (has_coarray_components(symbol.type)) refuse(what, " must not have a coarray component");
  if (symbol.has("allocatable")) {
    if (!symbol.cobounds.empty()) refuse(what, " is allocatable, so its cobounds must be colons");
  } else if (symbol.has("component")) {
    refuse(what, " is a component, so it must be allocatable");
  } else if (symbol.cobounds.empty()) {
    refuse(what, " has colons as its cobounds, so it must be allocatable");
  } else if (!symbol.has("dummy") && !is_saved(symbol, scope)) {
    refuse(what, " must be allocatable, saved or a dummy argument");
  }
  if (!symbol.has("dummy") || scope.procedure == nullptr) return;
  if (scope.procedure->has("elemental")) refuse(what, " must not belong to an elemental procedure");
  if (scope.procedure->has("bind")) refuse(what, " must not belong to a BIND(C) procedure");
}

void check_synchronizing_variable(const Symbol& symbol) {
  const std::string type = synchronizing_type(symbol.type);
  if (type.empty()) return;
  if (symbol.has("out"))
    refuse(symbol.name, " is or holds ", type, ", so it must not be INTENT(OUT)");
  if (symbol.role != Role::variable)
    refuse("the function ", symbol.name, " must not return ", type);
  const bool points_to_holder = symbol.has("pointer") &&
                                symbol.type.definition()->module != "iso_fortran_env" &&
                                symbol.type.definition()->module != "cafetto_api";
  if (symbol.corank == 0 && !points_to_holder && !synchronizing_type(symbol.type, false).empty()) {
    refuse(symbol.name, " is or holds ", type, ", so it must be a coarray");
  }
}

// A polymorphic object must show by its declared type what it may hold.
void check_extension(const Symbol& type) {
  const Symbol* parent = type.type.definition();
  if (parent == nullptr) return;
  const Type own{.category = Category::derived, .derived = {.target = &type}};
  if (has_coarray_components(own) && !has_coarray_components(type.type)) {
    refuse(type.name, " may have a coarray component only if its parent ", parent->name,
           " has one");
  }
  const std::string held = synchronizing_type(own);
  if (!held.empty() && synchronizing_type(type.type).empty()) {
    refuse(type.name, " may hold ", held, " only if its parent ", parent->name,
           " holds an event, a lock or a notify variable");
  }
  for (const Symbol* binding : type.bindings) {
    const Symbol* overridden = parent->binding(binding->name);
    if (overridden != nullptr) check_same_coranks(*binding, *overridden);
  }
}

void require_no_coarray_dummies(const Link& link, std::string_view what) {
  if (link.procedure() == nullptr) return;
  for (const Symbol* dummy : link.procedure()->characteristics().members) {
    if (dummy->corank != 0)
      refuse("the argument ", dummy->name, " of ", what, " must not be a coarray");
  }
}

// Whether it reads a variable or asks about images, which no constant expression does.
bool is_not_constant(const Site& site, const Expr& expr) {
  const std::optional<Reference> reference = site.reference(expr);
  if (reference && reference->is_variable()) {
    const Symbol* base = reference->steps[0].symbol;
    if (base != nullptr && !base->has("parameter")) return true;
  } else if (reference) {
    const std::string& name = reference->intrinsic;
    if (reference->ending == Reference::Ending::inquiry || inquires_type(name) ||
        inquires_descriptor(name) || is_one_of(name, {"lcobound", "ucobound", "coshape"})) {
      return false;
    }
    if (is_coarray_intrinsic(name) || !reference->candidates.empty()) return true;
  }
  bool found = false;
  if (expr.is(Expr::Kind::implied_do) || expr.is(Expr::Kind::type_spec)) return false;
  for_each_child(expr, [&](const Expr& child) { found = found || is_not_constant(site, child); });
  return found;
}

// The compiler may never see a cobound, and so cannot miss a declaration there.
void require_declared(const Site& site, const Expr& bound) {
  if (bound.is(Expr::Kind::implied_do) || bound.is(Expr::Kind::type_spec)) return;
  for_each_child(bound, [&](const Expr& child) { require_declared(site, child); });
  if (!bound.is_name() || !site.scope().missing_module().empty()) return;
  const std::string& name = bound.parts[0].name;
  if (site.scope().find(name) == nullptr &&
      site.scope().implicit_type(name).category == Category::unknown) {
    refuse(name, " is not declared");
  }
}

void check_entity(const Site& site, const Entity& entity) {
  const Statement& syntax = site.syntax;
  const Attribute* codimension = syntax.attribute("codimension");
  const Symbol* symbol = site.node.type != nullptr ? nullptr : site.scope().find(entity.name);
  const bool is_fixed = symbol != nullptr && !symbol->has("dummy");
  if (entity.coshape) {
    const auto takes_cobounds = [](const Attribute& each) {
      return is_one_of(each.name, {"codimension", "allocatable", "target", "dimension"});
    };
    if (syntax.form == Form::namelist ||
        (syntax.form == Form::attribute &&
         !std::ranges::all_of(syntax.attributes, takes_cobounds))) {
      refuse("this statement cannot declare the cobounds of ", entity.name);
    }
    check_cobounds(site, *entity.coshape, is_fixed);
  } else if (codimension != nullptr && syntax.form != Form::attribute) {
    check_cobounds(site, *codimension->arguments, is_fixed);
  }
  if (codimension != nullptr && syntax.form == Form::attribute &&
      (!entity.coshape || entity.shape || !entity.values.empty())) {
    refuse("a CODIMENSION statement takes names with cobounds, and nothing else");
  }
  const auto asks_image = [&](const Expr& expr) {
    const std::optional<Reference> reference = site.reference(expr);
    return reference && (is_coindexed(expr) || is_coarray_intrinsic(reference->intrinsic));
  };
  if (entity.initialized && !entity.values.empty() &&
      any_within(entity.values.back(), asks_image) && is_not_constant(site, entity.values.back())) {
    refuse("the initial value of ", entity.name, " must not depend on the images");
  }
  const bool is_foreign = symbol != nullptr && !site.scope().names.contains(entity.name);
  if (is_foreign && syntax.attribute("volatile") != nullptr &&
      (symbol->corank != 0 || has_coarray_components(symbol->type))) {
    refuse(entity.name, " is or holds a coarray, so only its own scope may make it VOLATILE");
  }
}

// The objects of DATA and EQUIVALENCE.
void check_storage_object(const Site& site, const Expr& object) {
  for (const Expr& inner : object.operands) check_storage_object(site, inner);
  const bool is_data = site.syntax.form == Form::data;
  require_uncoindexed(object, is_data ? "an object of DATA" : "an object of EQUIVALENCE");
  const std::optional<Reference> reference = site.reference(object);
  if (!is_data && reference && reference->coarray() != nullptr) {
    refuse("the coarray ", reference->coarray()->part->name, " must not appear in EQUIVALENCE");
  }
}

}  // namespace

void check_symbol(const Symbol& symbol, const Scope& scope, const Node& declaration) {
  if (symbol.has("associate")) {
    if (symbol.rank + symbol.corank <= max_dimensions) return;
    refuse("the rank and the corank of ", symbol.name, " add up to more than ", max_dimensions);
  }
  if (symbol.has("parent") || declaration.syntax.form == Form::separate_procedure) return;
  if (symbol.corank != 0) check_coarray(symbol, scope);
  if (symbol.role == Role::type) check_extension(symbol);
  if (symbol.name.starts_with("read(") || symbol.name.starts_with("write(")) {
    for (const Link& specific : symbol.specifics) {
      require_no_coarray_dummies(specific, "a procedure for input or output");
    }
  }
  if (symbol.role == Role::type || !symbol.type.is_derived()) return;
  if (has_coarray_components(symbol.type)) {
    check_holder(symbol, symbol.name + " has a coarray component, so it");
  }
  if (!symbol.has("component")) check_synchronizing_variable(symbol);
}

void check_specification(const Site& site) {
  const Statement& syntax = site.syntax;
  const Scope& scope = site.scope();
  if (const Attribute* codimension = syntax.attribute("codimension")) {
    const bool is_statement = syntax.form == Form::attribute;
    const std::optional<List>& cobounds = codimension->arguments;
    if (is_statement ? cobounds || syntax.entities.empty()
                     : syntax.form != Form::declaration || !cobounds ||
                           syntax.text[cobounds->span.begin] != '[') {
      refuse("CODIMENSION belongs to variables and components, with their cobounds in brackets");
    }
    if (std::ranges::count(syntax.attributes, "codimension", &Attribute::name) > 1) {
      refuse("CODIMENSION must not appear twice");
    }
  }
  for (const Entity& entity : syntax.entities) {
    if (syntax.form == Form::final) {
      require_no_coarray_dummies({entity.name, &scope}, "a final subroutine");
    } else if (syntax.form != Form::use && syntax.form != Form::implicit) {
      check_entity(site, entity);
    }
  }
  if (syntax.form == Form::data || syntax.form == Form::equivalence) {
    for (const Expr& object : syntax.items) check_storage_object(site, object);
  }
  if (syntax.attribute("module") != nullptr && scope.kind == Scope::Kind::procedure) {
    for (const Scope* parent = scope.host; parent != nullptr; parent = parent->host) {
      const Symbol* declared = Link{syntax.name, parent}.procedure();
      if (declared != nullptr) check_same_coranks(*scope.procedure, *declared);
    }
  }
}

void check_cobounds(const Site& site, const List& coshape, bool must_be_constant) {
  const auto check_bound = [&](const Expr& bound) {
    if (bound.is(Expr::Kind::absent) || bound.is(Expr::Kind::star)) return;
    site.require(bound, "a cobound", Wanted::integer);
    require_declared(site, bound);
    if (must_be_constant && is_not_constant(site, bound)) {
      refuse("the cobounds of a saved coarray must be constant");
    }
  };
  for (const Expr& bounds : coshape.items) {
    if (!bounds.keyword.empty()) refuse("a cobound must not have a keyword");
    const bool is_range = bounds.is(Expr::Kind::range);
    if (is_range) check_bound(bounds.operands[0]);
    const Expr& upper = is_range ? bounds.operands[1] : bounds;
    check_bound(upper);
    const std::optional<long> first = is_range ? site.literal(bounds.operands[0]) : 1;
    const std::optional<long> last = site.literal(upper);
    if (first && last && *last < *first) refuse("an upper cobound must not be below the lower one");
  }
}

}  // namespace cafetto::translator
