// Which actual arguments may be associated with which dummy arguments.
#include "translator/check/rules.hpp"

namespace cafetto::translator {
namespace {

using Ending = Reference::Ending;
using Kind = Expr::Kind;

bool has_contiguous_subscripts(const Site& site, const List& subscripts) {
  bool is_full = true;  // in all dimensions so far
  for (const Expr& subscript : subscripts.items) {
    if (!subscript.is(Kind::range)) {
      is_full = false;
      continue;
    }
    const std::vector<Expr>& triplet = subscript.operands;
    if (!is_full || (!triplet[2].is(Kind::absent) && site.literal(triplet[2]) != 1)) return false;
    is_full = triplet[0].is(Kind::absent) && triplet[1].is(Kind::absent);
  }
  return true;
}

// For anything else the compiler would pass a copy, which is not a coarray.
bool is_simply_contiguous(const Site& site, const Reference& array) {
  const Step& last = array.steps.back();
  if (array.rank <= 0) return true;
  if (last.rank == 0 || last.substring != nullptr || array.ending != Ending::data) return false;
  if (last.subscripts != nullptr && !has_contiguous_subscripts(site, *last.subscripts))
    return false;
  if (const auto selector = associated_variable(last.symbol)) {
    const Node& declaration = *last.symbol->declaration;
    return is_simply_contiguous({declaration, declaration.syntax}, *selector);
  }
  return !last.has("assumed-shape") || last.has("allocatable") || last.has("contiguous");
}

// A null `actual` is an expression that is no variable.
void check_for_coarray(const Site& site, const Symbol& dummy, const Reference* actual,
                       const std::string& what) {
  if (actual != nullptr && actual->ending == Ending::unknown) return;
  if (actual != nullptr && actual->intrinsic == "null" && dummy.has("optional")) return;
  if (actual == nullptr || !actual->is_coarray()) {
    refuse(
        what, " must be a coarray",
        actual != nullptr && actual->coindexed() != nullptr ? ", without an image selector" : "");
  }
  if (dummy.has("volatile") != actual->is_volatile()) {
    refuse(what, " must be VOLATILE if the dummy coarray is, and only then");
  }
  const bool needs_contiguity =
      dummy.rank > 0 && (dummy.has("contiguous") || !dummy.has("assumed-shape"));
  if (needs_contiguity && !is_simply_contiguous(site, *actual)) {
    refuse(what,
           " must be simply contiguous, or the dummy coarray must have an assumed shape without "
           "CONTIGUOUS");
  }
}

void check_coindexed_actual(const Site& site, const Symbol& dummy, const Reference& actual,
                            const std::string& what) {
  const bool is_read_only = dummy.has("in") || dummy.has("value");
  if (dummy.has("pointer")) refuse(what, " must not be coindexed, as the dummy is a pointer");
  if (dummy.has("allocatable") && !dummy.has("in")) {
    refuse(what, " is coindexed, so the allocatable dummy must be INTENT(IN)");
  }
  if (!is_read_only && has_ultimate_component(actual.type, "allocatable")) {
    refuse(
        what,
        " is coindexed and has allocatable components, so the dummy must be INTENT(IN) or VALUE");
  }
  if (has_ultimate_component(actual.type, "pointer")) {
    refuse(what, " must not be coindexed, as it has a pointer component");
  }
  if (actual.type.polymorphic && dummy.type.polymorphic) {
    refuse(what, " is coindexed and polymorphic, so the dummy must not be polymorphic");
  }
  if (actual.rank == 0 && dummy.rank > 0) {
    refuse(what, " is a coindexed scalar, so the dummy must not be an array");
  }
  const bool may_change = actual.is_volatile() || actual.steps[0].has("asynchronous");
  if (may_change && !dummy.has("value") && (dummy.has("volatile") || dummy.has("asynchronous"))) {
    refuse(what, " is coindexed, so it and the dummy must not both be VOLATILE or ASYNCHRONOUS");
  }
  if (dummy.has("out") || dummy.has("inout")) site.require_definable(actual, what);
}

void check_association(const Site& site, const Symbol& procedure, const Symbol& dummy,
                       const Reference* actual) {
  const std::string what = text("the argument ", dummy.name, " of ", procedure.name);
  if (dummy.corank != 0) check_for_coarray(site, dummy, actual, what);
  if (actual == nullptr || !actual->is_variable()) return;
  const Symbol* last = actual->steps.back().symbol;
  if (last == nullptr) return;
  if (dummy.role != Symbol::Role::variable) return check_same_coranks(dummy, *last);
  if (actual->coindexed() != nullptr) return check_coindexed_actual(site, dummy, *actual, what);
  const bool is_only_read = dummy.corank == 0 && dummy.has("in");
  if (dummy.has("allocatable") && dummy.corank != last->corank && !is_only_read) {
    refuse(what, " is allocatable, so it must have the dummy's corank, ", dummy.corank);
  }
  if (dummy.has("out") && has_coarray_components(actual->type)) {
    refuse(what, " has a coarray component, so the dummy must not be INTENT(OUT)");
  }
  if (const std::string type = dummy.has("out") ? synchronizing_type(actual->type) : "";
      !type.empty()) {
    refuse(what, " is or holds ", type, ", so the dummy must not be INTENT(OUT)");
  }
  if (dummy.has("volatile") != actual->is_volatile() && has_coarray_components(dummy.type)) {
    refuse(what, " has a coarray component, so it must be VOLATILE if the dummy is, and only then");
  }
}

// The object of a type-bound call is `call` without its last part.
void check_candidate(const Site& site, const Candidate& candidate, const std::vector<Expr>& actuals,
                     const Reference* call) {
  const Symbol& procedure = *candidate.procedure;
  if (call != nullptr && !call->steps.empty() &&
      candidate.passed_object < procedure.members.size()) {
    Reference object = *call;
    object.ending = Ending::data;
    object.type = call->object_type;
    object.rank = std::ranges::max(call->steps, {}, &Step::rank).rank;
    check_association(site, procedure, *procedure.members[candidate.passed_object], &object);
  }
  for (const Expr& actual : actuals) {
    const Symbol* dummy = candidate.dummy_for(actuals, actual);
    if (dummy == nullptr || actual.is(Kind::conditional)) continue;
    const std::optional<Reference> reference = site.reference(actual);
    check_association(site, procedure, *dummy, reference ? &*reference : nullptr);
  }
}

// Kinds may select any of the candidates, so one that fits is enough.
void check_candidates(const Site& site, const std::vector<Candidate>& candidates,
                      const std::vector<Expr>& actuals, const Reference* call) {
  for (const Candidate& candidate : candidates) {
    try {
      return check_candidate(site, candidate, actuals, call);
    } catch (const Error&) {
      if (&candidate == &candidates.back()) throw;
    }
  }
}

void check_constructor(const Site& site, const Symbol& type, const std::vector<Expr>& values) {
  const bool has_parent = type.type.is_derived();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Symbol* component = !values[i].keyword.empty() ? type.component(values[i].keyword)
                              : has_parent || i >= type.members.size() ? nullptr
                                                                       : type.members[i];
    check_copy_in_pure(site, values[i]);
    if (component != nullptr && component->has("pointer")) {
      require_uncoindexed(values[i], "the target of the pointer component " + component->name);
    }
  }
}

void check_implicit_interface(const Site& site, const Reference& call,
                              const std::vector<Expr>& actuals, const Program& program) {
  const std::string& name = call.expr->parts[0].name;
  const Symbol* symbol = site.scope().find(name);
  if (symbol != nullptr && symbol->module == "iso_c_binding") {
    const std::size_t position = symbol->name == "c_loc" ? 0 : 1;
    for (const Expr& actual : actuals) {
      const bool is_pointer = actual.keyword.empty()
                                  ? &actual == actuals.data() + position
                                  : actual.keyword == "x" || actual.keyword == "fptr";
      if (is_pointer) require_uncoindexed(actual, "what gets or gives an address");
    }
    return;
  }
  const auto external = program.externals.find(name);
  if (external == program.externals.end() || !site.scope().missing_module().empty() ||
      (symbol != nullptr &&
       (symbol->has("dummy") || symbol->has("pointer") || symbol->has("statement function") ||
        symbol->role == Symbol::Role::generic))) {
    return;
  }
  for (const Symbol* dummy : external->second->members) {
    if (dummy->corank != 0)
      refuse(name, " has a coarray argument, so it needs an explicit interface");
  }
}

}  // namespace

void check_arguments(const Site& site, const Reference& call, const Program& program) {
  static const std::vector<Expr> none;
  const Part& last = call.expr->parts.back();
  const std::vector<Expr>& actuals = last.arguments ? last.arguments->items : none;
  if (call.ending == Ending::constructor) {
    return check_constructor(site, *call.type.definition(),
                             last.substring ? last.substring->items : actuals);
  }
  if (call.candidates.empty() && call.steps.empty()) {
    check_implicit_interface(site, call, actuals, program);
  }
  check_candidates(site, call.candidates, actuals, &call);
}

void check_operands(const Site& site, const std::string& generic,
                    const std::vector<Expr>& operands) {
  check_candidates(site, specifics_for(generic, operands, site.scope()), operands, nullptr);
}

void check_same_coranks(const Symbol& a, const Symbol& b) {
  if (a.role != Symbol::Role::procedure || b.role != Symbol::Role::procedure) return;
  const std::vector<Symbol*>& ours = a.characteristics().members;
  const std::vector<Symbol*>& theirs = b.characteristics().members;
  for (std::size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
    if (ours[i]->corank == theirs[i]->corank) continue;
    refuse("the argument ", ours[i]->name, " of ", a.name, " has corank ", ours[i]->corank,
           ", but corank ", theirs[i]->corank, " in the interface that it must agree with");
  }
}

}  // namespace cafetto::translator
