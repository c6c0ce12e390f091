// The syntax of one statement. It is as coarse as the translation allows: the compiler sees every
// statement again, and so reports what is wrong apart from coarrays. All names are in lower case.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cafetto::translator {

// Part of a statement's text.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Expr;

// What stands between parentheses or brackets. The span includes them.
struct List {
  Span span;
  std::vector<Expr> items;
};

// name(arguments)[selector](substring)
struct Part {
  std::string name;
  Span name_span;
  std::optional<List> arguments;  // or subscripts, or a scalar's substring range
  std::optional<List> selector;
  std::optional<List> substring;
  std::size_t end = 0;
};

enum class Category { unknown, integer, real, complex, logical, character, derived, assumed };

struct Expr {
  enum class Kind {
    absent,  // an omitted bound
    star,    // `*`, or an alternate return
    dots,    // `..`
    literal,
    designator,   // or a function reference, or a structure constructor
    operation,    // operands in order; precedence does not matter here
    parentheses,  // around one expression, or the two of a complex constant
    conditional,
    constructor,
    implied_do,  // the values, then a range with the variable as its keyword
    range,       // lower, upper and stride
    type_spec,   // before `::`
  };

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  // A name and nothing else.
  [[nodiscard]] bool is_name() const {
    return parts.size() == 1 && parts[0].end == parts[0].name_span.end;
  }

  Kind kind = Kind::absent;
  Category category = Category::unknown;  // of a literal
  Span span;                              // without the keyword
  std::string keyword;                    // before `=` or `=>` in a list
  std::vector<Part> parts;
  std::vector<Expr> operands;
  std::vector<std::string> operators;
};

struct TypeSpec {
  Category category = Category::unknown;
  bool polymorphic = false;
  std::string name;  // of a derived type or an interface; empty for class(*)
  std::optional<List> parameters;
  bool deferred_length = false;
};

struct Attribute {
  std::string name;
  Span span;  // with the comma before it
  std::optional<List> arguments;
};

// One of the names that a statement declares or lists.
struct Entity {
  std::string name;    // or a generic specification such as "operator(+)"
  std::string target;  // behind `=>` in a USE or a binding; in DO CONCURRENT, its locality
  Span span;
  std::optional<List> shape;
  std::optional<List> coshape;
  std::vector<Expr> values;  // its length and initial value
  bool initialized = false;
  bool deferred_length = false;
};

// clang-format off
enum class Form {
  unknown,
  // Program units and scopes
  program, module, submodule, block_data, subroutine, function, separate_procedure, entry, contains,
  end, interface, end_interface, type_definition, end_type,
  // Specifications
  use, import, implicit, declaration, attribute, procedure, generic, final, common, equivalence,
  data, namelist, other_specification, format,
  // From here on all are executable.
  assignment, pointer_assignment, call, if_statement, where_statement, forall_statement, allocate,
  deallocate, nullify, read, write, file_operation, stop, return_statement, go_to, exit, cycle,
  other_action,
  // Image control
  sync_all, sync_images, sync_memory, sync_team, form_team, event_post, event_wait, notify_wait,
  lock, unlock, fail_image,
  // What opens a construct
  if_then, do_loop, do_while, do_concurrent, select_case, select_type, select_rank, associate, block,
  where, forall, critical, change_team,
  // What divides one
  else_if, else_block, elsewhere, case_guard, type_guard, rank_guard,
  // What closes one
  end_if, end_do, end_select, end_associate, end_block, end_where, end_forall, end_critical,
  end_team,
};
// clang-format on

constexpr bool is_executable(Form form) { return form >= Form::assignment; }
constexpr bool opens_construct(Form form) {
  return form >= Form::if_then && form <= Form::change_team;
}
constexpr bool is_loop(Form form) { return form >= Form::do_loop && form <= Form::do_concurrent; }
constexpr bool closes_construct(Form form) { return form >= Form::end_if; }

struct Statement {
  [[nodiscard]] std::string_view at(Span part) const {
    return text.substr(part.begin, part.end - part.begin);
  }
  [[nodiscard]] const Attribute* attribute(std::string_view wanted) const {
    for (const Attribute& each : attributes) {
      if (each.name == wanted) return &each;
    }
    return nullptr;
  }

  Form form = Form::unknown;
  std::string_view text;
  Span span;                // all of the text, unless this is another statement's action
  std::string name;         // of the unit, type, module or construct that it opens, closes or names
  std::string ancestor;     // a submodule's parent as "module.submodule"; a function's result
  List head;                // the list behind the keyword
  std::vector<Expr> items;  // what follows that; both sides of an assignment; a DO loop's range
  std::unique_ptr<Statement> action;  // of IF, WHERE and FORALL statements
  Span label;                         // that a DO statement or a GO TO refers to
  std::vector<Span> targets;          // the labels that a GO TO or an arithmetic IF may branch to
  TypeSpec type;
  std::vector<Attribute> attributes;  // also a procedure's prefix, and a USE statement's "only"
  std::vector<Entity> entities;       // also dummy arguments
  std::string complaint;              // why the form is unknown
};

// Where the statement stands, as far as that decides what it is.
struct ParseContext {
  bool procedure_may_begin = false;
  bool outside_units = false;
  bool in_interface = false;
};

Statement parse_statement(std::string_view text, const ParseContext& context);

// The labels that the statement, but not its action, may branch to.
std::vector<Span> branch_labels(const Statement& statement);
int label_value(std::string_view digits);

// Calls `visit` with each expression that the statement holds directly, but not with its action's.
template <class Visit>
void for_each_expression(const Statement& statement, const Visit& visit) {
  const auto visit_list = [&](const std::optional<List>& list) {
    if (!list) return;
    for (const Expr& item : list->items) visit(item);
  };
  for (const Expr& item : statement.head.items) visit(item);
  for (const Expr& item : statement.items) visit(item);
  visit_list(statement.type.parameters);
  for (const Attribute& attribute : statement.attributes) visit_list(attribute.arguments);
  for (const Entity& entity : statement.entities) {
    visit_list(entity.shape);
    visit_list(entity.coshape);
    for (const Expr& value : entity.values) visit(value);
  }
}

// Calls `visit` with each expression directly inside this one.
template <class Visit>
void for_each_child(const Expr& expr, const Visit& visit) {
  for (const Expr& operand : expr.operands) visit(operand);
  for (const Part& part : expr.parts) {
    for (const std::optional<List>* list : {&part.arguments, &part.selector, &part.substring}) {
      if (!*list) continue;
      for (const Expr& item : (*list)->items) visit(item);
    }
  }
}

// Whether the test holds for the expression or for one inside it.
template <class Test>
bool any_within(const Expr& expr, const Test& test) {
  bool found = test(expr);
  for_each_child(expr, [&](const Expr& child) { found = found || any_within(child, test); });
  return found;
}

inline bool is_coindexed(const Expr& expr) {
  for (const Part& part : expr.parts) {
    if (part.selector) return true;
  }
  return false;
}

// The item with that keyword, or else the one at that position if it has none.
inline const Expr* find_item(const List& list, std::string_view keyword,
                             std::size_t position = std::string::npos) {
  for (const Expr& item : list.items) {
    if (item.keyword == keyword) return &item;
  }
  const bool in_place = position < list.items.size() && list.items[position].keyword.empty();
  return in_place ? &list.items[position] : nullptr;
}

}  // namespace cafetto::translator
