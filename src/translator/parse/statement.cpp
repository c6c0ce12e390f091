// Tells statements apart, and reads the executable ones.
#include <array>

#include "translator/parse/expression.hpp"
#include "translator/parse/specification.hpp"

namespace cafetto::translator {
namespace {

// Fortran has no reserved words, so this comes before any look at keywords.
bool is_assignment(Cursor in) {
  do {
    if (in.name().empty()) return false;
    while (in.skip_group()) continue;
  } while (in.take("%") || in.take("."));  // DEC has a dot
  if (!in.take("=")) return false;
  in.skip_to(",");
  return in.at_end();  // DO10I=1,5 has a comma
}

enum class Shape {
  bare,   // nothing matters behind the keyword
  named,  // perhaps a list, then perhaps a construct's name
  list,   // a list, then items
  items,
};

struct Keyword {
  std::string_view words;
  Form form;
  Shape shape;
};

// A keyword comes before those that it starts with.
constexpr auto keywords = std::to_array<Keyword>({
    {"end if", Form::end_if, Shape::named},
    {"end do", Form::end_do, Shape::named},
    {"end select", Form::end_select, Shape::named},
    {"end associate", Form::end_associate, Shape::named},
    {"end block", Form::end_block, Shape::named},
    {"end where", Form::end_where, Shape::named},
    {"end forall", Form::end_forall, Shape::named},
    {"end critical", Form::end_critical, Shape::named},
    {"end team", Form::end_team, Shape::named},
    {"end type", Form::end_type, Shape::bare},
    {"end interface", Form::end_interface, Shape::bare},
    {"end enum", Form::other_specification, Shape::bare},
    {"end structure", Form::end_type, Shape::bare},
    {"end union", Form::other_specification, Shape::bare},
    {"end map", Form::other_specification, Shape::bare},
    {"end file", Form::file_operation, Shape::list},
    {"end", Form::end, Shape::bare},
    {"else where", Form::elsewhere, Shape::named},
    {"else", Form::else_block, Shape::named},
    {"select case", Form::select_case, Shape::named},
    {"select type", Form::select_type, Shape::named},
    {"select rank", Form::select_rank, Shape::named},
    {"case default", Form::case_guard, Shape::named},
    {"case", Form::case_guard, Shape::named},
    {"class default", Form::type_guard, Shape::named},
    {"rank default", Form::rank_guard, Shape::named},
    {"rank", Form::rank_guard, Shape::named},
    {"associate", Form::associate, Shape::named},
    {"block", Form::block, Shape::named},
    {"critical", Form::critical, Shape::named},
    {"exit", Form::exit, Shape::named},
    {"cycle", Form::cycle, Shape::named},
    {"sync all", Form::sync_all, Shape::list},
    {"sync images", Form::sync_images, Shape::list},
    {"sync memory", Form::sync_memory, Shape::list},
    {"sync team", Form::sync_team, Shape::list},
    {"form team", Form::form_team, Shape::list},
    {"event post", Form::event_post, Shape::list},
    {"event wait", Form::event_wait, Shape::list},
    {"notify wait", Form::notify_wait, Shape::list},
    {"lock", Form::lock, Shape::list},
    {"unlock", Form::unlock, Shape::list},
    {"fail image", Form::fail_image, Shape::items},
    {"allocate", Form::allocate, Shape::list},
    {"deallocate", Form::deallocate, Shape::list},
    {"nullify", Form::nullify, Shape::list},
    {"read", Form::read, Shape::list},
    {"write", Form::write, Shape::list},
    {"print", Form::write, Shape::items},
    {"type", Form::write, Shape::items},
    {"open", Form::file_operation, Shape::list},
    {"close", Form::file_operation, Shape::list},
    {"inquire", Form::file_operation, Shape::list},
    {"backspace", Form::file_operation, Shape::list},
    {"rewind", Form::file_operation, Shape::list},
    {"flush", Form::file_operation, Shape::list},
    {"wait", Form::file_operation, Shape::list},
    {"stop", Form::stop, Shape::items},
    {"error stop", Form::stop, Shape::items},
    {"return", Form::return_statement, Shape::items},
    {"pause", Form::other_action, Shape::items},
    {"continue", Form::other_action, Shape::bare},
    {"assign", Form::other_action, Shape::bare},
});

void parse_action(Cursor& in, Statement& statement);

void take_action(Cursor& in, Statement& statement) {
  statement.action = std::make_unique<Statement>();
  statement.action->text = statement.text;
  statement.action->span = {in.next(), statement.span.end};
  parse_action(in, *statement.action);
  const Form form = statement.action->form;
  if (!is_executable(form) || form >= Form::if_then) refuse("IF cannot control this statement");
}

Span label_span(Cursor& in) {
  const std::size_t begin = in.next();
  label_value(in.digits());
  return {begin, in.at};
}

void take_targets(Cursor& in, Statement& statement) {
  do {
    statement.targets.push_back(label_span(in));
  } while (in.take(","));
}

void take_label(Cursor& in, Statement& statement) {
  if (!is_digit(in.peek())) return;
  statement.label = label_span(in);
  if (statement.form == Form::go_to) statement.targets = {statement.label};
}

void parse_go_to(Cursor& in, Statement& statement) {
  statement.form = Form::go_to;
  take_label(in, statement);
  if (!in.name().empty()) in.take(",");  // the variable of an assigned GO TO
  if (!in.take("(")) return;
  take_targets(in, statement);
  in.expect(")");
  statement.items = parse_items(in);
}

void take_localities(Cursor& in, Statement& statement) {
  while (!in.at_end()) {
    const std::string locality = in.expect_name();
    in.expect("(");
    if (locality == "reduce") {
      in.skip_to(":");
      in.expect(":");
    }
    do {
      const std::string name = in.expect_name();
      if (locality != "default") statement.entities.push_back({name, locality});
    } while (in.take(","));
    in.expect(")");
  }
}

void parse_if(Cursor& in, Statement& statement) {
  if (Cursor ahead = in; ahead.skip_group()) {
    statement.form = ahead.take("then") && ahead.at_end() ? Form::if_then : Form::if_statement;
  }
  statement.head = parse_list(in);
  if (statement.form == Form::if_then) return;
  if (is_digit(in.peek())) {
    statement.form = Form::go_to;
    take_targets(in, statement);
  } else {
    if (Cursor ahead = in;
        ahead.take("if") && ahead.skip_group() && !is_assignment(in) && !is_digit(ahead.peek())) {
      in.fail("a statement that is not itself an IF");
    }
    take_action(in, statement);
  }
}

void parse_masked(Cursor& in, Statement& statement, Form construct, Form single) {
  Cursor ahead = in;
  ahead.skip_group();
  statement.form = ahead.at_end() ? construct : single;
  statement.head = parse_list(in, true);
  if (in.at_end()) return;
  // The translation writes a FORALL construct's headers before each of its statements.
  const bool is_masked_again =
      single == Form::forall_statement && (in.sees("forall (") || in.sees("where ("));
  if (!is_assignment(in) && !is_masked_again) in.fail("an assignment");
  take_action(in, statement);
}

void parse_do(Cursor& in, Statement& statement) {
  statement.form = Form::do_loop;
  take_label(in, statement);
  in.take(",");
  if (in.sees("while (") || in.sees("concurrent (")) {
    statement.form = in.name() == "while" ? Form::do_while : Form::do_concurrent;
    statement.head = parse_list(in, true);
    take_localities(in, statement);
  } else {
    statement.items = parse_items(in);
  }
}

// Each association becomes an entity whose value is the selector.
void parse_change_team(Cursor& in, Statement& statement) {
  statement.form = Form::change_team;
  statement.head.span.begin = in.next();
  in.expect("(");
  statement.head.items.push_back(parse_expression(in));
  while (in.take(",")) {
    const std::string name = in.expect_name();
    if (!in.sees("=>") && in.take("=")) {
      statement.head.items.emplace_back(parse_expression(in)).keyword = name;
      continue;
    }
    Entity& entity = statement.entities.emplace_back(Entity{name});
    if (in.peek() != '[') in.fail("cobounds");
    entity.coshape = parse_list(in);
    in.expect("=>");
    entity.values.push_back(parse_designator(in));
  }
  in.expect(")");
  statement.head.span.end = in.at;
  in.expect_end();
}

void parse_type_guard(Cursor& in, Statement& statement) {
  statement.form = Form::type_guard;
  const std::string declaration =
      text(in.name().starts_with("class") ? "class" : "type", in.text.substr(in.text.find('(')));
  Statement parsed{.text = declaration};
  const std::string_view spec = parsed.text.substr(0, parsed.text.rfind(')') + 1);
  parse_specification(Cursor(spec), parsed);
  statement.type = {parsed.type.category, parsed.type.polymorphic, parsed.type.name};
}

void parse_by_keyword(Cursor& in, Statement& statement) {
  const auto* keyword =
      std::ranges::find_if(keywords, [&](const Keyword& each) { return in.take(each.words); });
  if (keyword == keywords.end()) in.fail("a statement");
  statement.form = keyword->form;
  if (keyword->shape == Shape::bare) return;
  if (keyword->shape != Shape::items && in.peek() == '(') {
    statement.head = parse_list(in, statement.form == Form::allocate);
  }
  if (keyword->shape != Shape::named) {
    statement.items = parse_items(in);
  } else if (!in.at_end()) {
    if (!opens_construct(statement.form)) statement.name = in.expect_name();
    in.expect_end();
  }
}

void parse_action(Cursor& in, Statement& statement) {
  const auto begins = [&](std::string_view keyword) {
    return in.sees(text(keyword, " (")) && in.take(keyword);
  };
  if (is_assignment(in)) {
    statement.form = Form::assignment;
    statement.items.push_back(parse_designator(in));
    if (in.take("=>")) statement.form = Form::pointer_assignment;
    in.take("=");
    statement.items.push_back(parse_expression(in));
    in.expect_end();
  } else if (begins("if")) {
    parse_if(in, statement);
  } else if (begins("else if")) {
    statement.form = Form::else_if;
    statement.head = parse_list(in);
  } else if (begins("where")) {
    parse_masked(in, statement, Form::where, Form::where_statement);
  } else if (begins("forall")) {
    parse_masked(in, statement, Form::forall, Form::forall_statement);
  } else if (begins("change team")) {
    parse_change_team(in, statement);
  } else if (in.take("call")) {
    statement.form = Form::call;
    statement.items.push_back(parse_designator(in));
    in.expect_end();
  } else if (in.take("go to")) {
    parse_go_to(in, statement);
  } else if (in.take("do")) {
    parse_do(in, statement);
  } else {
    parse_by_keyword(in, statement);
  }
}

void parse_any(Cursor& in, const ParseContext& context, Statement& statement) {
  if (Cursor ahead = in; !ahead.name().empty() && !ahead.sees("::") && ahead.take(":")) {
    statement.name = in.name();
    in = ahead;
    parse_action(in, statement);
    if (!opens_construct(statement.form)) refuse("only a construct may have a name");
    return;
  }
  if (!is_assignment(in)) {
    if (in.sees("type is (") || in.sees("class is (")) return parse_type_guard(in, statement);
    if (context.procedure_may_begin && parse_unit_heading(in, context, statement)) return;
    if (parse_specification(in, statement)) return;
  }
  parse_action(in, statement);
}

}  // namespace

int label_value(std::string_view digits) {
  constexpr std::size_t max_digits = 5;
  digits = trimmed(digits);
  if (digits.empty() || digits.size() > max_digits || !std::ranges::all_of(digits, is_digit))
    refuse("a label has one to five digits");
  return std::stoi(std::string(digits));
}

std::vector<Span> branch_labels(const Statement& statement) {
  std::vector<Span> labels = statement.targets;
  if (statement.form >= Form::read && statement.form <= Form::file_operation) {
    for (const Expr& item : statement.head.items) {
      if (is_one_of(item.keyword, {"err", "end", "eor"})) labels.push_back(item.span);
    }
  }
  if (statement.form == Form::call && statement.items[0].parts.back().arguments) {
    for (const Expr& item : statement.items[0].parts.back().arguments->items) {
      if (item.is(Expr::Kind::star)) labels.push_back({item.span.begin + 1, item.span.end});
    }
  }
  return labels;
}

Statement parse_statement(std::string_view text, const ParseContext& context) {
  Statement statement{.text = text, .span = {0, text.size()}};
  try {
    Cursor in(text);
    parse_any(in, context, statement);
  } catch (const Error& error) {
    // The statements of a construct must still pair up, and an action ends the specifications.
    const bool is_kept = statement.form >= Form::if_then;
    return {.form = is_kept                         ? statement.form
                    : is_executable(statement.form) ? Form::other_action
                                                    : Form::unknown,
            .text = text,
            .span = statement.span,
            .name = is_kept ? statement.name : "",
            .label = is_kept ? statement.label : Span{},
            .complaint = error.what()};
  }
  return statement;
}

}  // namespace cafetto::translator
