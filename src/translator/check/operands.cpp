#include "translator/check/operands.hpp"

#include <charconv>

#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

using Kind = Expr::Kind;

struct WantedType {
  Category category;
  std::string_view name;
};

// In the order of Wanted.
constexpr auto wanted_types = std::to_array<WantedType>({{Category::integer, "integer"},
                                                         {Category::logical, "logical"},
                                                         {Category::character, "character"},
                                                         {Category::derived, "team_type"},
                                                         {Category::derived, "event_type"},
                                                         {Category::derived, "lock_type"},
                                                         {Category::derived, "notify_type"}});

bool may_have_type(const Type& type, const WantedType& wanted) {
  if (type.category == Category::unknown) return true;
  if (type.category != wanted.category) return false;
  const bool is_unknown = type.definition() == nullptr && !type.derived.name.empty();
  return !type.is_derived() || is_unknown || type.is_builtin(wanted.name);
}

bool is_value(const Expr& expr) {
  return expr.kind >= Kind::literal && expr.kind <= Kind::constructor;
}

// Such an index may have another type than the variable of its name outside.
bool is_own_index(const Site& site, const std::string& name) {
  const auto declares = [&](const Statement& header) {
    return (header.form == Form::do_concurrent || header.form == Form::forall ||
            header.form == Form::forall_statement) &&
           find_item(header.head, name) != nullptr;
  };
  for (const Construct* each = site.node.construct; each != nullptr; each = each->outer) {
    if (declares(each->first->syntax)) return true;
  }
  const Statement& syntax = site.node.syntax;
  bool found = declares(syntax) || (syntax.action && declares(*syntax.action));
  const auto counts = [&](const Expr& e) { return e.is(Kind::range) && e.keyword == name; };
  for_each_expression(site.syntax, [&](const Expr& e) { found = found || any_within(e, counts); });
  return found;
}

void require_subscripts(const Site& site, const Step& step) {
  const std::string& name = step.part->name;
  const int rank = step.symbol->rank;
  const std::vector<Expr>& subscripts = step.subscripts->items;
  if (rank != unknown_rank && std::ssize(subscripts) != rank) {
    refuse(name, " has rank ", rank, ", and needs as many subscripts");
  }
  const std::string what = "a subscript of " + name;
  for (const Expr& subscript : subscripts) {
    if (!subscript.keyword.empty()) refuse(what, " must not have a keyword");
    if (!subscript.is(Kind::range)) site.require(subscript, what, Wanted::integer, 0, 1);
    for (const Expr& bound : subscript.operands) {
      if (subscript.is(Kind::range) && !bound.is(Kind::absent)) {
        site.require(bound, "each part of a triplet", Wanted::integer);
      }
    }
    if (subscript.is(Kind::range) && site.literal(subscript.operands[2]) == 0) {
      refuse("a stride must not be zero");
    }
  }
}

void require_substring(const Site& site, const Step& step, const Type& type) {
  const std::string& name = step.part->name;
  if (type.category != Category::character) {
    refuse(name, step.symbol != nullptr && step.symbol->rank != 0
                     ? " takes its subscripts once, before the image selector"
                     : " is neither an array nor a string");
  }
  const std::vector<Expr>& items = step.substring->items;
  const bool has_two = step.subscripts == nullptr && step.part->arguments && step.part->substring;
  if (has_two || items.size() != 1 || !items[0].is(Kind::range) || !items[0].keyword.empty() ||
      !items[0].operands[2].is(Kind::absent)) {
    refuse("a substring of ", name, " needs one range, without a stride");
  }
  for (const Expr& bound : items[0].operands) {
    if (!bound.is(Kind::absent)) site.require(bound, "a substring's bound", Wanted::integer);
  }
}

bool lacks_last_bound(const Step& step) {
  if (!step.has("assumed-size") || step.has("parameter")) return false;
  if (step.subscripts == nullptr) return true;
  const Expr& last = step.subscripts->items.back();
  return last.is(Kind::range) && last.operands[1].is(Kind::absent);
}

}  // namespace

Value Site::value(const Expr& expr) const { return value_of(expr, scope()); }

std::optional<Reference> Site::reference(const Expr& expr) const {
  if (!expr.is(Kind::designator)) return std::nullopt;
  return resolve(expr, scope());
}

std::optional<long> Site::literal(const Expr& expr) const {
  const std::string_view digits = at(expr);
  long number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc{} || end != digits.end()) return std::nullopt;
  return number;
}

void Site::require(const Expr& expr, std::string_view what, Wanted wanted, int lowest,
                   int highest) const {
  const WantedType& type = wanted_types[static_cast<std::size_t>(wanted)];
  const Value found = value(expr);
  const bool has_rank =
      found.rank == unknown_rank || (found.rank >= lowest && found.rank <= highest);
  if (is_value(expr) && has_rank && may_have_type(found.type, type)) return;
  const auto is_index = [&](const Expr& e) {
    return e.is_name() && is_own_index(*this, e.parts[0].name);
  };
  if (is_value(expr) && wanted == Wanted::integer && any_within(expr, is_index)) return;
  const char* shape = highest == 0   ? "a scalar"
                      : lowest == 0  ? "a scalar or a rank-one array"
                      : highest == 1 ? "a rank-one array"
                                     : "an array";
  refuse(what, " must be ", shape, " of type ", upper(type.name));
}

void Site::require_variable(const Expr& expr, std::string_view what) const {
  const std::optional<Reference> variable = reference(expr);
  if (variable && variable->is_variable()) return require_definable(*variable, what);
  if (variable && variable->ending == Reference::Ending::unknown) return;
  const auto gives_pointer = [](const Candidate& candidate) {
    return candidate.procedure->result != nullptr && candidate.procedure->result->has("pointer");
  };
  if (!variable || std::ranges::none_of(variable->candidates, gives_pointer)) {
    refuse(what, " must be a variable");
  }
}

void Site::require_definable(const Reference& variable, std::string_view what) const {
  if (variable.coindexed() != nullptr && scope().is_pure()) {
    refuse("a pure procedure must not define a coindexed object");
  }
  const Symbol* base = variable.steps[0].symbol;
  if (base == nullptr) return;
  if (base->has("parameter") || base->role != Symbol::Role::variable) {
    if (!base->has("pointer")) refuse(what, " must be a variable");
  }
  if (std::ranges::any_of(variable.steps, [](const Step& s) { return s.has("pointer"); })) return;
  if (base->has("in")) refuse(what, " must be definable, but ", base->name, " is INTENT(IN)");
  if (base->has("protected") && !(scope().outermost().name + ".").starts_with(base->module + ".")) {
    refuse(what, " must be definable, but ", base->name, " is PROTECTED");
  }
  if (const auto selector = associated_variable(base)) require_definable(*selector, what);
}

void Site::require_result(const Expr& expr, std::string_view what, Wanted wanted) const {
  require(expr, what, wanted);
  require_uncoindexed(expr, what);
  require_variable(expr, what);
}

void Site::require_coarray(const Expr& expr, std::string_view what) const {
  std::optional<Reference> found = reference(expr);
  require_uncoindexed(expr, what);
  if (!found || !found->is_coarray()) {
    refuse(what, " must be a coarray", found ? hint_for(*found) : "");
  }
}

void Site::require_valid_parts(const Reference& reference) const {
  const std::vector<Part>& parts = reference.expr->parts;
  if (reference.ending == Reference::Ending::unknown) {
    const std::size_t known = std::min(reference.steps.size(), parts.size() - 1);
    refuse("there is no component ", parts[std::max<std::size_t>(known, 1)].name, " in ",
           at(*reference.expr), hint_for(reference));
  }
  const Step* ranked = nullptr;
  for (const Step& step : reference.steps) {
    const std::string& name = step.part->name;
    if (step.subscripts != nullptr) require_subscripts(*this, step);
    if (step.substring != nullptr) {
      require_substring(*this, step,
                        step.symbol != nullptr ? step.symbol->type : reference.object_type);
    }
    if (step.symbol == nullptr) continue;
    if (lacks_last_bound(step)) refuse("the assumed-size array ", name, " needs its last bound");
    if (ranked != nullptr && step.rank > 0) {
      refuse("only one of ", ranked->part->name, " and ", name, " may be an array or a section");
    }
    if (ranked != nullptr && step.symbol->is_indirect()) {
      refuse("the allocatable or pointer component ", name, " must not follow the array ",
             ranked->part->name);
    }
    if (step.rank > 0) ranked = &step;
  }
  const Part& last = parts.back();
  const bool is_plain = reference.ending == Reference::Ending::complex_part ||
                        reference.ending == Reference::Ending::inquiry;
  if (is_plain && last.end != last.name_span.end) refuse("nothing may follow %", last.name);
}

std::string Site::hint_for(const Reference& reference) const {
  const auto is_unknown = [](const Step& step) {
    return step.symbol == nullptr ||
           (step.symbol->type.is_derived() && step.symbol->type.definition() == nullptr);
  };
  const std::string module = scope().missing_module();
  if (module.empty()) return {};
  if (!reference.steps.empty() && std::ranges::none_of(reference.steps, is_unknown)) return {};
  return text("; the module file of ", module, " was not found");
}

void require_uncoindexed(const Expr& expr, std::string_view what) {
  if (is_coindexed(expr)) refuse(what, " must not be coindexed");
}

void require_specifiers(const List& list, std::size_t first, std::string_view owner,
                        std::initializer_list<std::string_view> allowed) {
  Names seen;
  for (std::size_t i = first; i < list.items.size(); ++i) {
    const std::string& keyword = list.items[i].keyword;
    if (keyword.empty()) refuse(owner, " has an item without a keyword where a specifier belongs");
    if (!is_one_of(keyword, allowed)) refuse(owner, " has no specifier ", upper(keyword), "=");
    if (!seen.insert(keyword).second) refuse(upper(keyword), "= must not appear twice");
  }
}

std::string image_local_type(const Type& type) {
  if (type.is_builtin("team_type")) return "TEAM_TYPE";
  const Symbol* definition = type.definition();
  if (definition == nullptr || definition->module != "iso_c_binding") return {};
  return upper(definition->name);
}

std::string synchronizing_type(const Type& type, bool looks_into_coarrays) {
  std::string found;
  const auto is_one = [&](const Type& each) {
    // The module cafetto has a NOTIFY_TYPE for Fortran 2018, which is an ordinary type.
    if (each.definition() == nullptr || each.definition()->module == "cafetto") return false;
    for (const std::string_view name : {"event_type", "lock_type", "notify_type"}) {
      if (each.is_builtin(name)) found = upper(name);
    }
    return !found.empty();
  };
  const auto counts = [&](const Symbol& component) {
    return !component.has("pointer") && (looks_into_coarrays || component.corank == 0);
  };
  if (!is_one(type)) {
    any_component(
        type, [&](const Symbol& c) { return counts(c) && is_one(c.type); }, counts);
  }
  return found;
}

bool has_ultimate_component(const Type& type, std::string_view attribute) {
  return any_component(
      type, [&](const Symbol& c) { return c.has(attribute); },
      [](const Symbol& c) { return !c.is_indirect(); });
}

std::optional<Reference> associated_variable(const Symbol* symbol) {
  if (symbol == nullptr || symbol->selector == nullptr) return std::nullopt;
  return resolve(*symbol->selector, *symbol->declaration->scope);
}

}  // namespace cafetto::translator
