// The arguments of the intrinsic procedures about images: inquiries, collectives and atomics.
#include "translator/resolve/intrinsics.hpp"

#include "translator/check/rules.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

class IntrinsicCall {
 public:
  IntrinsicCall(const Site& site, const Reference& call)
      : site_(site), name_(call.intrinsic), arguments_(bind_arguments(call, site.scope())) {}

  void check() {
    for (const auto& [dummy, actual] : arguments_) {
      if (actual != nullptr) check_by_name(dummy, *actual);
    }
    if (given("team") != nullptr && given("team_number") != nullptr) {
      refuse("TEAM and TEAM_NUMBER of ", upper(name_), " exclude each other");
    }
    if (name_.starts_with("co_")) check_collective();
    if (name_.starts_with("atomic_")) check_atomic();
    if (given("coarray") != nullptr) {
      check_about_coarray(*given("coarray"));
    } else if (given("dim") != nullptr) {
      refuse(what("dim"), " needs COARRAY");
    }
  }

 private:
  [[nodiscard]] const Expr* given(std::string_view dummy) const {
    const auto found = arguments_.find(dummy);
    return found == arguments_.end() ? nullptr : found->second;
  }
  [[nodiscard]] std::string what(std::string_view dummy) const {
    return text(upper(dummy), " of ", upper(name_));
  }

  // These mean the same in all procedures that have them.
  void check_by_name(const std::string& dummy, const Expr& actual) {
    const std::string role = what(dummy);
    if (is_one_of(dummy, {"source_image", "result_image", "dim", "kind", "level", "team_number"})) {
      site_.require(actual, role, Wanted::integer);
    } else if (dummy == "repeatable" || dummy == "image_distinct") {
      site_.require(actual, role, Wanted::logical);
    } else if (dummy == "image") {
      const int rank = std::max(site_.value(actual).rank, 0);
      site_.require(actual, role, Wanted::integer, rank, rank);
    } else if (dummy == "team") {
      site_.require(actual, role, Wanted::team);
    } else if (dummy == "stat" || dummy == "errmsg") {
      site_.require_result(actual, role, dummy == "stat" ? Wanted::integer : Wanted::character);
    } else if (dummy == "count") {
      site_.require(actual, role, Wanted::integer);
      site_.require_variable(actual, role);
    } else if (dummy == "event") {
      require_uncoindexed(actual, role);
      require_shared(site_, actual, role, Wanted::event);
    }
  }

  void check_about_coarray(const Expr& argument) {
    site_.require_coarray(argument, what("coarray"));
    const Reference coarray = resolve(argument, site_.scope());
    if (!coarray.is_whole()) site_.require_valid_parts(coarray);
    const int corank = coarray.coarray()->symbol->corank;
    if (const Expr* dim = given("dim")) {
      const long number = site_.literal(*dim).value_or(1);
      if (number < 1 || number > corank)
        refuse(what("dim"), " must be from 1 to the corank, ", corank);
      const Symbol* symbol = dim->is_name() ? site_.scope().find(dim->parts[0].name) : nullptr;
      if (symbol != nullptr && symbol->has("optional")) {
        refuse(what("dim"), " must not be an optional dummy argument");
      }
    }
    if (const Expr* sub = given("sub")) {
      site_.require(*sub, what("sub"), Wanted::integer, 1, 1);
      if (const int size = size_of_constructor(sub, site_.scope()); size >= 0 && size != corank) {
        refuse(what("sub"), " must have as many elements as the corank, ", corank);
      }
    }
  }

  void check_collective() {
    const Expr& data = *given("a");
    require_uncoindexed(data, what("a"));
    site_.require_variable(data, what("a"));
    const Reference variable = *site_.reference(data);
    if (variable.ending != Reference::Ending::call) site_.require_valid_parts(variable);
    for (const Step& step : variable.steps) {
      if (step.has_vector && step.rank > 0) refuse(what("a"), " must not have a vector subscript");
    }
    const Category category = variable.type.category;
    const bool is_number = category == Category::unknown || category == Category::integer ||
                           category == Category::real;
    if (name_ == "co_sum" && !is_number && category != Category::complex) {
      refuse(what("a"), " must be numeric");
    }
    if (is_one_of(name_, {"co_min", "co_max"}) && !is_number && category != Category::character) {
      refuse(what("a"), " must be of type INTEGER, REAL or CHARACTER");
    }
    if (has_coarray_components(variable.type))
      refuse(what("a"), " must not have a coarray component");
    if (const std::string type = synchronizing_type(variable.type); !type.empty()) {
      refuse(what("a"), " must not be or hold ", type);
    }
    if (name_ != "co_reduce") return;
    if (variable.type.polymorphic) refuse(what("a"), " must not be polymorphic");
    check_operation(*given("operation"), variable.type);
  }

  void check_operation(const Expr& operation, const Type& type) {
    const std::string role = what("operation");
    const std::optional<Reference> named = site_.reference(operation);
    if (named && named->ending != Reference::Ending::data && !named->is_variable()) return;
    const Symbol* symbol = named ? named->steps.back().symbol : nullptr;
    if (named && symbol == nullptr && !site_.scope().missing_module().empty()) return;
    if (symbol != nullptr && symbol->role == Symbol::Role::generic) {
      symbol = site_.scope().find(symbol->name + "()");
      if (symbol == nullptr) return;
    }
    if (symbol != nullptr && symbol->has("intrinsic")) return;
    const Symbol* function = symbol == nullptr ? nullptr : &symbol->characteristics();
    if (function == nullptr || function->result == nullptr || !function->is_pure() ||
        function->members.size() != 2) {
      refuse(role, " must be a pure function with two arguments");
    }
    if (function->has("elemental")) refuse(role, " must not be elemental");
    const auto is_like_data = [&](const Symbol& each) {
      const Symbol* own = each.type.definition();
      if (own != nullptr && own->has("parameterized"))
        own = nullptr;  // gfortran renames its instances
      return each.rank == 0 && !each.type.polymorphic &&
             (type.category == Category::unknown || each.type.category == Category::unknown ||
              each.type.category == type.category) &&
             (own == nullptr || type.definition() == nullptr ||
              is_same_type(*own, *type.definition()));
    };
    if (!is_like_data(*function->result)) {
      refuse("the result of ", role, " must be a scalar of the type of A, and not polymorphic");
    }
    for (const Symbol* dummy : function->members) {
      if (dummy->role != Symbol::Role::variable || !is_like_data(*dummy)) {
        refuse("the arguments of ", role, " must be scalars of the type of A, and not polymorphic");
      }
      if (dummy->is_indirect() || dummy->has("optional") || dummy->corank != 0) {
        refuse("the arguments of ", role,
               " must not be allocatable, pointers, optional or coarrays");
      }
    }
    for (const std::string_view attribute : {"asynchronous", "target", "value"}) {
      if (function->members[0]->has(attribute) != function->members[1]->has(attribute)) {
        refuse("both arguments of ", role, " must have the ", upper(attribute),
               " attribute, or neither");
      }
    }
  }

  void check_atomic() {
    const Expr& atom = *given("atom");
    const std::optional<Reference> variable = site_.reference(atom);
    if (!variable || !variable->is_variable() || (!is_coindexed(atom) && !variable->is_coarray())) {
      refuse(what("atom"), " must be a coarray or a coindexed object",
             variable ? site_.hint_for(*variable) : "");
    }
    site_.require_valid_parts(*variable);
    const bool is_logical = variable->type.category == Category::logical &&
                            is_one_of(name_, {"atomic_define", "atomic_ref", "atomic_cas"});
    const bool reads = name_ == "atomic_ref";
    for (const std::string_view dummy : {"atom", "value", "old", "compare", "new"}) {
      if (given(dummy) == nullptr) continue;
      site_.require(*given(dummy), what(dummy), is_logical ? Wanted::logical : Wanted::integer);
      if (dummy == "old" || dummy == (reads ? "value" : "atom")) {
        site_.require_variable(*given(dummy), what(dummy));
      }
    }
  }

  const Site& site_;
  std::string name_;
  BoundArguments arguments_;
};

}  // namespace

void check_intrinsic(const Site& site, const Reference& call, bool is_called) {
  const std::string& name = call.intrinsic;
  if (name == "move_alloc" && is_called) return check_move_alloc(site, call);
  const auto require_local = [&](std::string_view keyword, std::size_t position) {
    const std::optional<List>& actuals = call.expr->parts[0].arguments;
    const Expr* actual = actuals ? find_item(*actuals, keyword, position) : nullptr;
    if (actual != nullptr) require_uncoindexed(*actual, text(upper(keyword), " of ", upper(name)));
  };
  if (name == "associated") require_local("target", 1);
  if (name == "null") require_local("mold", 0);
  if (!is_coarray_intrinsic(name)) return;
  const bool is_collective = name.starts_with("co_");
  const bool is_subroutine = is_collective || name.starts_with("atomic_") ||
                             is_one_of(name, {"event_query", "random_init"});
  if (is_subroutine != is_called) {
    refuse(upper(name),
           is_subroutine ? " is a subroutine, not a function" : " is a function, not a subroutine");
  }
  if (call.expr->parts[0].substring) refuse("nothing may follow the arguments of ", upper(name));
  if (is_subroutine) {
    (is_collective ? require_image_control_allowed : require_impure_allowed)(site, upper(name));
  }
  IntrinsicCall(site, call).check();
}

}  // namespace cafetto::translator
