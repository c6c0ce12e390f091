#include "translator/parse/expression.hpp"

#include <utility>

namespace cafetto::translator {
namespace {

using Kind = Expr::Kind;

constexpr int max_nesting = 256;

class ExpressionParser {
 public:
  explicit ExpressionParser(Cursor& cursor) : in_(cursor) {}

  Expr expression() {
    if (++depth_ > max_nesting) refuse("expressions nest more than ", max_nesting, " deep");
    Expr result = started(Kind::operation);
    do {
      while (take_operator(result, true)) continue;
      result.operands.push_back(primary());
    } while (take_operator(result, false));
    --depth_;
    if (result.operators.empty()) return std::move(result.operands[0]);
    return ended(std::move(result));
  }

  Expr designator() {
    Expr result = started(Kind::designator);
    do {
      Part& part = result.parts.emplace_back();
      part.name_span.begin = in_.next();
      part.name = in_.expect_name();
      part.name_span.end = in_.at;
      if (in_.peek() == '(') part.arguments = list("(", ")");
      if (in_.peek() == '[') part.selector = list("[", "]");
      if (in_.peek() == '(') part.substring = list("(", ")");
      part.end = in_.at;
    } while (in_.take("%") || take_component_dot());
    return ended(std::move(result));
  }

  List list(std::string_view open, std::string_view close, bool typed = false) {
    List result{{in_.next()}};
    in_.expect(open);
    if (typed) take_type(result.items);
    if (!in_.sees(close)) {
      do {
        result.items.push_back(item());
      } while (in_.take(","));
    }
    in_.expect(close);
    result.span.end = in_.at;
    return result;
  }

  Expr item() {
    Cursor trial = in_;
    std::string keyword = trial.name();
    if (!keyword.empty() && !trial.sees("==") && (trial.take("=>") || trial.take("="))) {
      in_ = trial;
    } else {
      keyword.clear();
    }
    Expr result = started(Kind::range);
    do {
      result.operands.push_back(bound());
    } while (in_.take(":"));
    if (result.operands.size() == 1) {
      result = Expr(std::move(result.operands[0]));
      if (result.is(Kind::absent)) in_.fail("an expression");
    } else {
      if (result.operands.size() > 3) in_.fail("at most two colons");
      result.operands.resize(3);
      result.span.end = in_.at;
    }
    result.keyword = std::move(keyword);
    return result;
  }

 private:
  [[nodiscard]] Expr started(Kind kind) const { return {.kind = kind, .span = {in_.next()}}; }
  [[nodiscard]] Expr ended(Expr expr) const {
    expr.span.end = in_.at;
    return expr;
  }

  Expr bound() {
    Expr result = started(Kind::absent);
    if (in_.at_end() || std::string_view(":,)]").find(in_.peek()) != std::string_view::npos) {
      return {};
    }
    if (in_.take("..")) {
      result.kind = Kind::dots;
    } else if (in_.take("*") || in_.take("&")) {
      result.kind = Kind::star;
      in_.digits();
    } else {
      return expression();
    }
    return ended(std::move(result));
  }

  void take_type(std::vector<Expr>& items) {
    Cursor ahead = in_;
    if (ahead.name().empty()) return;
    ahead.skip_to(",:)]=");
    if (!ahead.take("::")) return;
    Expr type = started(Kind::type_spec);
    if (Expr name = designator(); in_.sees("::")) type.operands.push_back(std::move(name));
    in_ = ahead;
    items.push_back(ended(std::move(type)));
  }

  // The letters of the `.name.` that comes next; empty if none does.
  [[nodiscard]] std::string dotted_name() const {
    std::string name;
    if (in_.peek() != '.') return name;
    while (is_letter(in_.peek(name.size() + 1))) name += in_.peek(name.size() + 1);
    return in_.peek(name.size() + 1) == '.' ? name : "";
  }

  // DEC's notation. Between two dots, a name is taken for an operator.
  bool take_component_dot() {
    return is_letter(in_.peek(1)) && dotted_name().empty() && in_.take(".");
  }

  bool take_operator(Expr& operation, bool unary) {
    if (const std::string name = dotted_name(); !name.empty()) {
      if (is_one_of(name, {"true", "false", "nil"})) return false;
      return in_.take(operation.operators.emplace_back(text(".", name, ".")));
    }
    if (in_.sees("/ )")) return false;
    for (const std::string_view symbol :
         {"+", "-", "**", "*", "//", "/=", "/", "==", "<=", ">=", "<", ">"}) {
      if (unary && symbol == "**") return false;
      if (in_.take(symbol)) return !operation.operators.emplace_back(symbol).empty();
    }
    return false;
  }

  Expr primary() {
    Expr result = started(Kind::literal);
    if (in_.peek() == '[' || in_.sees("(/")) {
      result.kind = Kind::constructor;
      result.operands = (in_.peek() == '[' ? list("[", "]", true) : list("(/", "/ )", true)).items;
    } else if (in_.peek() == '(') {
      parenthesized(result);
    } else if (const std::string name = dotted_name(); !name.empty()) {
      in_.take(text(".", name, "."));
      result.category = Category::logical;
      take_kind();
    } else if (is_digit(in_.peek()) || in_.peek() == '.') {
      result.category = number();
    } else if (!is_quote(in_.peek())) {
      in_.take("%");  // as in %VAL
      result = designator();
      if (!result.is_name() || !is_quote(in_.peek())) return result;
      const bool is_kind = result.parts[0].name.ends_with('_');
      result = {Kind::literal, is_kind ? Category::character : Category::integer, result.span};
    }
    if (result.is(Kind::literal) && is_quote(in_.peek())) {
      if (result.category == Category::unknown || in_.text[in_.at - 1] == '_') {
        result.category = Category::character;
      }
      in_.at = string_end(in_.text, in_.next());
      if (in_.peek() == '(') result.operands = list("(", ")").items;
    }
    return ended(std::move(result));
  }

  void take_kind() {
    if (!in_.take("_")) return;
    while (in_.at < in_.text.size() && is_in_name(in_.text[in_.at])) ++in_.at;
  }

  Category number() {
    Category category = Category::integer;
    const bool has_digits = !in_.digits().empty();
    if (dotted_name().empty() && in_.take(".")) {
      category = Category::real;
      if (in_.digits().empty() && !has_digits) in_.fail("a number");
    }
    if (Cursor trial = in_; trial.take("e") || trial.take("d") || trial.take("q")) {
      if (!trial.take("+")) trial.take("-");
      if (!trial.digits().empty()) {
        in_ = trial;
        category = Category::real;
      }
    }
    in_.take("u");
    take_kind();
    return category;
  }

  void parenthesized(Expr& result) {
    result.kind = Kind::parentheses;
    in_.expect("(");
    std::vector<Expr>& items = result.operands;
    items.push_back(expression());
    while (in_.take("?") || (result.is(Kind::conditional) && in_.take(":"))) {
      result.kind = Kind::conditional;
      items.push_back(expression());
    }
    while (in_.take(",")) {
      std::vector<Expr> type_of_index;
      take_type(type_of_index);
      Expr next = item();
      if (next.keyword.empty()) {
        items.push_back(std::move(next));
        continue;
      }
      result.kind = Kind::implied_do;
      Expr range{
          .kind = Kind::range, .span = next.span, .keyword = std::exchange(next.keyword, {})};
      range.operands.push_back(std::move(next));
      in_.expect(",");
      range.operands.push_back(expression());
      range.operands.push_back(in_.take(",") ? expression() : Expr());
      items.push_back(ended(std::move(range)));
      break;
    }
    in_.expect(")");
  }

  Cursor& in_;
  int depth_ = 0;
};

}  // namespace

Expr parse_expression(Cursor& cursor) { return ExpressionParser(cursor).expression(); }
Expr parse_designator(Cursor& cursor) { return ExpressionParser(cursor).designator(); }

List parse_list(Cursor& cursor, bool typed) {
  ExpressionParser parser(cursor);
  return cursor.peek() == '[' ? parser.list("[", "]") : parser.list("(", ")", typed);
}

std::vector<Expr> parse_items(Cursor& cursor) {
  std::vector<Expr> items;
  cursor.take(",");
  if (cursor.at_end()) return items;
  do {
    items.push_back(ExpressionParser(cursor).item());
  } while (cursor.take(","));
  cursor.expect_end();
  return items;
}

}  // namespace cafetto::translator
