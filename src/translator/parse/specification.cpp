#include "translator/parse/specification.hpp"

#include <array>
#include <utility>

#include "translator/parse/expression.hpp"

namespace cafetto::translator {
namespace {

bool is_colon(const Expr& expr) {
  return expr.is(Expr::Kind::range) && expr.operands[0].is(Expr::Kind::absent);
}

// `*8` or `*(n)`
std::optional<List> take_star_length(Cursor& in) {
  if (!in.take("*") || !in.digits().empty()) return std::nullopt;
  return parse_list(in);
}

bool has_colon(const std::optional<List>& list) {
  return list && std::ranges::any_of(list->items, is_colon);
}

// With `letters_follow`, as in IMPLICIT, the last parentheses are not the type's.
bool take_intrinsic_type(Cursor& in, TypeSpec& type, bool letters_follow) {
  static constexpr std::array<std::pair<std::string_view, Category>, 9> names{
      {{"integer", Category::integer},
       {"byte", Category::integer},
       {"unsigned", Category::unknown},
       {"real", Category::real},
       {"double precision", Category::real},
       {"complex", Category::complex},
       {"double complex", Category::complex},
       {"logical", Category::logical},
       {"character", Category::character}}};
  const auto* found =
      std::ranges::find_if(names, [&](const auto& name) { return in.take(name.first); });
  if (found == names.end()) return false;
  type.category = found->second;
  Cursor ahead = in;
  if (in.peek() == '(' && (!letters_follow || (ahead.skip_group() && ahead.peek() == '('))) {
    type.parameters = parse_list(in);
  } else {
    type.parameters = take_star_length(in);
  }
  type.deferred_length = has_colon(type.parameters);
  return true;
}

bool take_type_spec(Cursor& in, TypeSpec& type, bool letters_follow = false) {
  type.polymorphic = in.take("class (");
  if (!type.polymorphic && !in.take("type (")) return take_intrinsic_type(in, type, letters_follow);
  Cursor ahead = in;
  const std::string word = ahead.name();
  const bool is_intrinsic = is_one_of(
      word, {"integer", "real", "double", "doubleprecision", "complex", "logical", "character"});
  if (!is_intrinsic || !take_intrinsic_type(in, type, false)) {
    const bool is_star = in.take("*");
    type.category = is_star && !type.polymorphic ? Category::assumed : Category::derived;
    if (!is_star) type.name = in.expect_name();
    if (in.peek() == '(') type.parameters = parse_list(in);
  }
  in.expect(")");
  return true;
}

// A name, "operator(+)" or the like.
std::string take_generic_name(Cursor& in) {
  std::string name = in.expect_name();
  if (!is_one_of(name, {"operator", "assignment", "read", "write"}) || in.peek() != '(')
    return name;
  const std::size_t begin = in.next();
  in.skip_group();
  name += lower(in.text.substr(begin, in.at - begin));
  std::erase(name, ' ');
  return name;
}

Attribute take_attribute(Cursor& in, std::size_t begin, std::string name) {
  Attribute attribute{std::move(name), {begin}};
  if (attribute.name == "intent") {
    in.expect("(");
    attribute.name = in.take("in out") ? "inout" : in.expect_name();
    in.expect(")");
  } else if (in.peek() == '(' || in.peek() == '[') {
    attribute.arguments = parse_list(in);
  }
  attribute.span.end = in.at;
  return attribute;
}

void take_attributes(Cursor& in, Statement& statement) {
  Cursor ahead = in;
  ahead.skip_to(":");
  if (!ahead.sees("::")) {
    in.take(",");
    return;
  }
  for (std::size_t begin = in.next(); in.take(","); begin = in.next()) {
    statement.attributes.push_back(take_attribute(in, begin, in.expect_name()));
  }
  in.expect("::");
}

Entity take_entity(Cursor& in) {
  Entity entity{.span = {in.next()}};
  if (in.take("/")) {  // a common block, as SAVE and BIND name them
    in.name();
    in.expect("/");
    entity.span.end = in.at;
    return entity;
  }
  entity.name = in.expect_name();
  if (in.peek() == '(') entity.shape = parse_list(in);
  if (in.peek() == '[') entity.coshape = parse_list(in);
  if (std::optional<List> length = take_star_length(in)) {
    entity.deferred_length = has_colon(length);
    entity.values = std::move(length->items);
  }
  if (in.take("=>") || in.take("=")) {
    entity.initialized = true;
    const Expr& value = entity.values.emplace_back(parse_expression(in));
    if (value.is_name()) entity.target = value.parts[0].name;
  } else if (in.take("/")) {
    entity.initialized = true;
    in.skip_to("/");
    in.expect("/");
  }
  entity.span.end = in.at;
  return entity;
}

void take_entities(Cursor& in, Statement& statement) {
  if (in.at_end()) return;
  do {
    statement.entities.push_back(take_entity(in));
  } while (in.take(","));
  in.expect_end();
}

// Names and generic specifications, each perhaps with `=> target`.
void take_names(Cursor& in, Statement& statement) {
  while (!in.at_end()) {
    Entity& entity = statement.entities.emplace_back(Entity{.span = {in.next()}});
    entity.name = take_generic_name(in);
    if (in.take("=>")) entity.target = take_generic_name(in);
    entity.span.end = in.at;
    if (!in.at_end()) in.expect(",");
  }
}

void parse_use(Cursor& in, Statement& statement) {
  take_attributes(in, statement);
  statement.name = in.expect_name();
  if (in.take(", only :")) {
    statement.attributes.push_back({"only"});
  } else {
    in.take(",");
  }
  take_names(in, statement);
}

// Each entity is a range of letters, from its name to its target. A further type is the action.
void parse_implicit(Cursor& in, Statement& statement) {
  if (in.take("none")) {
    Cursor ahead = in;
    if (!ahead.take("( external )")) statement.attributes.push_back({"none"});
    return;
  }
  if (!take_type_spec(in, statement.type, true)) in.fail("a type");
  in.expect("(");
  do {
    Entity& letters = statement.entities.emplace_back(Entity{in.expect_name()});
    letters.target = in.take("-") ? in.expect_name() : letters.name;
  } while (in.take(","));
  in.expect(")");
  if (!in.take(",")) return;
  statement.action = std::make_unique<Statement>(Statement{Form::implicit, statement.text});
  parse_implicit(in, *statement.action);
}

// COMMON and NAMELIST: entities, with names between slashes among them.
void parse_groups(Cursor& in, Statement& statement) {
  while (!in.at_end()) {
    if (in.take("/")) {
      in.name();
      in.expect("/");
    }
    Entity& entity = statement.entities.emplace_back(Entity{in.expect_name()});
    if (in.peek() == '(') entity.shape = parse_list(in);
    if (in.peek() == '[') entity.coshape = parse_list(in);
    in.take(",");
  }
}

// The objects become items; the values are skipped.
void parse_data(Cursor& in, Statement& statement) {
  while (!in.at_end()) {
    if (in.peek() == '(') {
      Cursor loop(in.text);
      loop.at = in.at;
      in.skip_group();
      loop.text = in.text.substr(0, in.at);
      statement.items.push_back(parse_expression(loop));
    } else {
      statement.items.push_back(parse_designator(in));
    }
    if (in.take("/")) {
      in.skip_to("/");
      in.expect("/");
    }
    in.take(",");
  }
}

// DEC's TYPE statement, with a format that is not a name.
bool is_printing(Cursor in) {
  return in.take("type") && (in.peek() == '*' || is_digit(in.peek()) || is_quote(in.peek()));
}

// DEC's RECORD statement. Its first type stands for all.
void parse_record(Cursor& in, Statement& statement) {
  in.expect("/");
  statement.type = {.category = Category::derived, .name = in.expect_name()};
  in.expect("/");
  parse_groups(in, statement);
}

bool parse_attribute_statement(Cursor& in, Statement& statement) {
  for (const std::string_view name :
       {"allocatable", "asynchronous", "automatic", "bind",      "codimension",
        "contiguous",  "dimension",    "external",  "intent",    "intrinsic",
        "optional",    "pointer",      "private",   "protected", "public",
        "save",        "static",       "target",    "value",     "volatile"}) {
    if (!in.take(name)) continue;
    if (name == "pointer" && in.peek() == '(') {  // Cray's, whose targets may have a shape
      statement.form = Form::attribute;
      statement.attributes.push_back({"pointee"});
      while (in.take("(") || in.take(", (")) {
        in.expect_name();
        in.expect(",");
        statement.entities.push_back(take_entity(in));
        in.expect(")");
      }
      return true;
    }
    statement.form = Form::attribute;
    statement.attributes.push_back(take_attribute(in, 0, std::string(name)));
    in.take("::");
    (name == "public" || name == "private" ? take_names : take_entities)(in, statement);
    return true;
  }
  return false;
}

void take_dummies(Cursor& in, Statement& statement) {
  statement.name = in.expect_name();
  take_star_length(in);
  if (in.take("(") && !in.take(")")) {
    do {
      statement.entities.push_back({in.take("*") ? "*" : in.expect_name()});
    } while (in.take(","));
    in.expect(")");
  }
  while (!in.at_end()) {
    if (in.take("result (")) {
      statement.ancestor = in.expect_name();
      in.expect(")");
    } else {
      in.expect("bind");
      statement.attributes.push_back(take_attribute(in, 0, "bind"));
    }
  }
}

bool parse_procedure_heading(Cursor& in, Statement& statement) {
  const auto take_prefix = [&] {
    for (const char* word :
         {"pure", "impure", "simple", "elemental", "recursive", "non_recursive", "module"}) {
      if (in.take(word)) return !statement.attributes.emplace_back(Attribute{word}).name.empty();
    }
    return statement.type.category == Category::unknown && take_type_spec(in, statement.type);
  };
  while (take_prefix()) continue;
  const bool is_function = in.take("function");
  if (!is_function && !in.take("subroutine")) return false;
  if (is_function) {  // and not the array `functions(10)`
    Cursor ahead = in;
    if (ahead.name().empty()) return false;
    take_star_length(ahead);
    if (!ahead.take("(") || is_digit(ahead.peek())) return false;
  }
  statement.form = is_function ? Form::function : Form::subroutine;
  take_dummies(in, statement);
  return true;
}

}  // namespace

bool parse_unit_heading(Cursor cursor, const ParseContext& context, Statement& statement) {
  if (context.outside_units) {
    if (cursor.take("submodule (")) {
      statement.ancestor = cursor.expect_name();
      if (cursor.take(":")) statement.ancestor += "." + cursor.expect_name();
      cursor.expect(")");
      statement.form = Form::submodule;
    } else if (cursor.take("module")) {
      statement.form = Form::module;
    } else if (cursor.take("program")) {
      statement.form = Form::program;
    } else if (cursor.take("block data")) {
      statement.form = Form::block_data;
    }
  } else if (!context.in_interface && cursor.take("module procedure")) {
    statement.form = Form::separate_procedure;
  }
  if (statement.form != Form::unknown) {
    statement.name = cursor.name();
    return true;
  }
  Statement heading{.text = statement.text, .span = statement.span};
  if (cursor.sees("module procedure") || !parse_procedure_heading(cursor, heading)) return false;
  statement = std::move(heading);
  return true;
}

bool parse_specification(Cursor cursor, Statement& statement) {
  Cursor& in = cursor;
  const auto begins = [&](std::string_view keyword, Form form) {
    if (!in.take(keyword)) return false;
    statement.form = form;
    return true;
  };
  if (take_type_spec(in, statement.type) || in.take("enumerator")) {
    statement.form = Form::declaration;
    if (statement.type.category == Category::unknown && !Cursor(in.text).sees("unsigned")) {
      statement.type.category = Category::integer;
    }
    take_attributes(in, statement);
    take_entities(in, statement);
  } else if (is_printing(in)) {
    return false;
  } else if (begins("structure", Form::type_definition)) {
    statement.name = in.take("/") ? in.expect_name() : "structure";
  } else if (in.sees("record /") && begins("record", Form::declaration)) {
    parse_record(in, statement);
  } else if (begins("type", Form::type_definition)) {
    take_attributes(in, statement);
    statement.name = in.expect_name();
    if (in.peek() == '(') statement.head = parse_list(in);
    in.expect_end();
  } else if (begins("use", Form::use)) {
    parse_use(in, statement);
  } else if (begins("import", Form::import)) {
    if (in.take(", none") || in.take(", all")) return true;
    if (!in.take(", only :")) in.take("::");
    take_names(in, statement);
  } else if (begins("implicit", Form::implicit)) {
    parse_implicit(in, statement);
  } else if (begins("procedure", Form::procedure) || begins("module procedure", Form::procedure)) {
    if (in.take("(")) {
      Cursor ahead = in;
      statement.type.name = ahead.name();
      if (ahead.peek() != ')' || is_one_of(statement.type.name, {"real", "integer", "logical"})) {
        statement.type.name.clear();
        take_type_spec(in, statement.type);
      }
      in.skip_to(")");
      in.expect(")");
    }
    take_attributes(in, statement);
    take_entities(in, statement);
  } else if (begins("generic", Form::generic)) {
    take_attributes(in, statement);
    statement.name = take_generic_name(in);
    in.expect("=>");
    take_names(in, statement);
  } else if (begins("abstract interface", Form::interface) ||
             begins("interface", Form::interface)) {
    if (!in.at_end()) statement.name = take_generic_name(in);
  } else if (begins("entry", Form::entry)) {
    take_dummies(in, statement);
  } else if (begins("common", Form::common) || begins("namelist", Form::namelist)) {
    parse_groups(in, statement);
  } else if (begins("equivalence", Form::equivalence)) {
    statement.items = parse_items(in);
  } else if (begins("data", Form::data)) {
    parse_data(in, statement);
  } else if (begins("parameter", Form::attribute)) {
    statement.attributes.push_back({"parameter"});
    statement.head = in.peek() == '(' ? parse_list(in) : List{.items = parse_items(in)};
    for (const Expr& item : statement.head.items) statement.entities.push_back({item.keyword});
  } else if (begins("final", Form::final)) {
    in.take("::");
    take_names(in, statement);
  } else {
    return begins("contains", Form::contains) || begins("format (", Form::format) ||
           begins("sequence", Form::other_specification) ||
           begins("enum", Form::other_specification) ||
           begins("union", Form::other_specification) || begins("map", Form::other_specification) ||
           parse_attribute_statement(in, statement);
  }
  return true;
}

}  // namespace cafetto::translator
