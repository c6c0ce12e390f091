#include "translator/resolve/intrinsics.hpp"

#include "translator/parse/cursor.hpp"
#include "translator/resolve/modules.hpp"

namespace cafetto::translator {
namespace {

Names words_of(std::string_view list) {
  Names names;
  for_each_word(list,
                [&](Span word) { names.emplace(list.substr(word.begin, word.end - word.begin)); });
  return names;
}

const Names elemental_functions = words_of(
    "abs achar acos acosd acosh acospi adjustl adjustr aimag aint anint asin asind asinh asinpi "
    "atan "
    "atan2 atan2d atan2pi atand atanh atanpi bessel_j0 bessel_j1 bessel_y0 bessel_y1 bge bgt ble "
    "blt "
    "btest ceiling char cmplx conjg cos cosd cosh cospi dble dim dprod dshiftl dshiftr erf erfc "
    "erfc_scaled exp exponent floor fraction gamma hypot iachar iand ibclr ibits ibset ichar ieor "
    "index int ior ishft ishftc is_iostat_end is_iostat_eor leadz len_trim lge lgt lle llt log "
    "log_gamma log10 logical maskl maskr max merge merge_bits min mod modulo nearest nint not "
    "out_of_range popcnt poppar real rrspacing scale scan set_exponent shifta shiftl shiftr sign "
    "sin "
    "sind sinh sinpi spacing sqrt tan tand tanh tanpi trailz verify alog alog10 amax0 amax1 amin0 "
    "amin1 amod cabs ccos cexp clog csin csqrt dabs dacos dasin datan datan2 dcos dcosh ddim dexp "
    "dint dlog dlog10 dmax1 dmin1 dmod dnint dsign dsin dsinh dsqrt dtan dtanh float iabs idim "
    "idint "
    "idnint ifix isign max0 max1 min0 min1 sngl dcmplx dconjg dimag dfloat dreal isnan lshift "
    "rshift "
    "image_status");
const Names shape_keepers = words_of("cshift eoshift unpack bessel_jn bessel_yn");
const Names type_inquiries = words_of(
    "bit_size digits epsilon huge kind maxexponent minexponent new_line precision radix "
    "range rank tiny");
const Names descriptor_inquiries = words_of(
    "allocated associated extends_type_of is_contiguous lbound len same_type_as shape size "
    "sizeof storage_size ubound");
const Names reductions =
    words_of("all any count iall iany iparity maxval minval norm2 parity product sum");
const Names other_intrinsics = words_of(
    "command_argument_count dot_product findloc matmul maxloc minloc move_alloc null pack "
    "present reduce repeat reshape selected_char_kind selected_int_kind selected_real_kind "
    "spread transfer transpose trim");

// The dummy arguments in order. Those behind the bar are optional.
const std::map<std::string_view, std::string_view> signatures{
    {"atomic_add", "atom value|stat"},
    {"atomic_and", "atom value|stat"},
    {"atomic_cas", "atom old compare new|stat"},
    {"atomic_define", "atom value|stat"},
    {"atomic_fetch_add", "atom value old|stat"},
    {"atomic_fetch_and", "atom value old|stat"},
    {"atomic_fetch_or", "atom value old|stat"},
    {"atomic_fetch_xor", "atom value old|stat"},
    {"atomic_or", "atom value|stat"},
    {"atomic_ref", "value atom|stat"},
    {"atomic_xor", "atom value|stat"},
    {"co_broadcast", "a source_image|stat errmsg"},
    {"co_max", "a|result_image stat errmsg"},
    {"co_min", "a|result_image stat errmsg"},
    {"co_reduce", "a operation|result_image stat errmsg"},
    {"co_sum", "a|result_image stat errmsg"},
    {"coshape", "coarray|kind"},
    {"event_query", "event count|stat"},
    {"failed_images", "|team kind"},
    {"get_team", "|level"},
    {"image_index", "coarray sub|team team_number"},
    {"image_status", "image|team"},
    {"lcobound", "coarray|dim kind"},
    {"move_alloc", "from to|stat errmsg"},
    {"num_images", "|team team_number"},
    {"random_init", "repeatable image_distinct|"},
    {"stopped_images", "|team kind"},
    {"team_number", "|team"},
    {"this_image", "|coarray dim team"},
    {"ucobound", "coarray|dim kind"}};

// THIS_IMAGE, NUM_IMAGES and IMAGE_INDEX each have several forms, which an argument's type selects.
std::string dummy_by_type(std::string_view name, const std::string& dummy, const Expr& actual,
                          const Scope& scope) {
  const Type type = value_of(actual, scope).type;
  if (name == "this_image" && type.is_builtin("team_type")) return "team";
  const bool takes_number = is_one_of(name, {"num_images", "image_index"});
  return takes_number && dummy == "team" && !type.is_derived() ? "team_number" : dummy;
}

class Invocation {
 public:
  Invocation(const List& arguments, const std::vector<Value>& values)
      : arguments_(arguments), values_(values) {}

  [[nodiscard]] const Value* find(std::string_view keyword, std::size_t position) const {
    const Expr* item = find_item(arguments_, keyword, position);
    return item == nullptr ? nullptr
                           : &values_[static_cast<std::size_t>(item - arguments_.items.data())];
  }
  [[nodiscard]] Value get(std::string_view keyword, std::size_t position) const {
    return find(keyword, position) == nullptr ? Value{} : *find(keyword, position);
  }

  // Where DIM and MASK share a position, only the first is a scalar integer.
  [[nodiscard]] int rank_with_dim(std::size_t position, int rank_without) const {
    const Value* dim = find("dim", position);
    if (dim == nullptr || dim->rank > 0 || dim->type.category == Category::logical)
      return rank_without;
    const int rank = values_[0].rank;
    return rank == unknown_rank || dim->rank == unknown_rank ? unknown_rank : rank - 1;
  }

  [[nodiscard]] int highest_rank() const {
    const auto highest = std::ranges::max_element(values_, {}, &Value::rank);
    const auto lowest = std::ranges::min_element(values_, {}, &Value::rank);
    return highest->rank > 0 ? highest->rank : lowest->rank;
  }

 private:
  const List& arguments_;
  const std::vector<Value>& values_;
};

int intrinsic_rank(std::string_view name, const Invocation& call) {
  const int first = call.get("array", 0).rank;
  if (elemental_functions.contains(name) || shape_keepers.contains(name))
    return call.highest_rank();
  if (reductions.contains(name)) return call.rank_with_dim(1, 0);
  if (name == "reduce") return call.rank_with_dim(2, 0);
  if (is_one_of(name, {"maxloc", "minloc"})) return call.rank_with_dim(1, 1);
  if (name == "findloc") return call.rank_with_dim(2, 1);
  if (is_one_of(name, {"lbound", "ubound", "lcobound", "ucobound"}))
    return call.find("dim", 1) ? 0 : 1;
  if (is_one_of(name, {"shape", "coshape", "pack", "failed_images", "stopped_images"})) return 1;
  if (name == "transpose") return 2;
  if (name == "spread") return first == unknown_rank ? first : first + 1;
  if (name == "transfer") return call.find("size", 2) ? 1 : std::min(call.get("mold", 1).rank, 1);
  if (name == "matmul") {
    const int a = call.get("matrix_a", 0).rank;
    const int b = call.get("matrix_b", 1).rank;
    return a == unknown_rank || b == unknown_rank ? unknown_rank : a + b - 2;
  }
  if (name == "this_image") {
    const auto is_given = [](const Value* v) { return v && !v->type.is_builtin("team_type"); };
    return is_given(call.find("coarray", 0)) && !is_given(call.find("dim", 1)) ? 1 : 0;
  }
  return name == "null" ? unknown_rank : 0;
}

}  // namespace

bool is_coarray_intrinsic(std::string_view name) {
  return signatures.contains(name) && name != "move_alloc";
}
bool is_elemental_intrinsic(std::string_view name) { return elemental_functions.contains(name); }
bool inquires_type(std::string_view name) { return type_inquiries.contains(name); }
bool inquires_descriptor(std::string_view name) { return descriptor_inquiries.contains(name); }

bool is_intrinsic(std::string_view name) {
  return elemental_functions.contains(name) || shape_keepers.contains(name) ||
         inquires_type(name) || inquires_descriptor(name) || reductions.contains(name) ||
         other_intrinsics.contains(name) || is_coarray_intrinsic(name);
}

int size_of_constructor(const Expr* array, const Scope& scope) {
  const auto is_scalar = [&](const Expr& item) { return value_of(item, scope).rank == 0; };
  const bool is_known = array != nullptr && array->is(Expr::Kind::constructor) &&
                        std::ranges::all_of(array->operands, is_scalar);
  return is_known ? static_cast<int>(array->operands.size()) : unknown_rank;
}

BoundArguments bind_arguments(const Reference& call, const Scope& scope) {
  const std::string name = upper(call.intrinsic);
  const std::string_view signature = signatures.at(call.intrinsic);
  std::vector<std::string> dummies;
  BoundArguments bound;
  for_each_word(signature, [&](Span word) {
    bound[dummies.emplace_back(signature.substr(word.begin, word.end - word.begin))] = nullptr;
  });
  const std::optional<List>& actuals = call.expr->parts[0].arguments;
  for (std::size_t i = 0; actuals && i < actuals->items.size(); ++i) {
    const Expr& actual = actuals->items[i];
    if (i >= dummies.size()) refuse(name, " has too many arguments");
    if (i != 0 && actual.keyword.empty() && !actuals->items[i - 1].keyword.empty()) {
      refuse("an argument of ", name, " without a keyword must not follow one with a keyword");
    }
    const std::string dummy = actual.keyword.empty()
                                  ? dummy_by_type(call.intrinsic, dummies[i], actual, scope)
                                  : actual.keyword;
    if (!bound.contains(dummy)) refuse(name, " has no argument ", upper(dummy));
    if (bound[dummy] != nullptr)
      refuse("the argument ", upper(dummy), " of ", name, " is given twice");
    bound[dummy] = &actual;
  }
  for (const std::string& dummy : words_of(signature.substr(0, signature.find('|')))) {
    if (bound[dummy] == nullptr) refuse(name, " needs the argument ", upper(dummy));
  }
  return bound;
}

Value intrinsic_result(std::string_view name, const List& arguments,
                       const std::vector<Value>& values, const Scope& scope) {
  if (name == "get_team") {
    const Symbol* team = scope.modules.find(redirected_module)->find_type("team_type");
    return {{.category = Category::derived, .derived = {.target = team}}, 0};
  }
  Value result{.rank = name.ends_with("ed_images") ? 1 : 0};
  if (is_coarray_intrinsic(name) ||
      is_one_of(name, {"size", "shape", "lbound", "ubound", "len", "int", "nint"})) {
    result.type.category = Category::integer;
  }
  if (values.empty()) return result;
  const Invocation call(arguments, values);
  if (is_one_of(name,
                {"merge", "cshift", "eoshift", "pack", "unpack", "reshape", "spread", "transpose",
                 "reduce", "sum", "product", "maxval", "minval", "mod", "modulo", "trim"})) {
    result.type = values[0].type;
  }
  if (name == "transfer") result.type = call.get("mold", 1).type;
  result.rank = name == "reshape" ? size_of_constructor(find_item(arguments, "shape", 1), scope)
                                  : intrinsic_rank(name, call);
  return result;
}

}  // namespace cafetto::translator
