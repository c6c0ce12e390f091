#include "translator/check/check.hpp"

#include "translator/check/rules.hpp"
#include "translator/parse/cursor.hpp"
#include "translator/resolve/intrinsics.hpp"
#include "translator/resolve/modules.hpp"

namespace cafetto::translator {
namespace {

// The compiler may never see these as they are written, so it cannot be left to complain.
bool is_replaced(Form form) {
  return form == Form::critical || form == Form::change_team || form == Form::end_critical ||
         form == Form::end_team;
}

class Checker {
 public:
  explicit Checker(Program& program) : program_(program) {}

  void run() {
    for (const Scope& scope : program_.scopes) {
      for (const Symbol& symbol : scope.storage) {
        const Node& node = symbol.declaration != nullptr ? *symbol.declaration : *scope.first;
        program_.attempt(node, [&] { check_symbol(symbol, scope, node); });
      }
    }
    for (const Node& node : program_.nodes) {
      program_.attempt(node, [&] { check_statement({node, node.syntax}); });
    }
  }

 private:
  void check_statement(const Site& site) {
    const Statement& syntax = site.syntax;
    if (!syntax.complaint.empty()) {
      if (is_replaced(syntax.form) || looks_like_coarrays(syntax)) refuse(syntax.complaint);
      return check_placement(site, program_);
    }
    const bool is_allocation = syntax.form == Form::allocate || syntax.form == Form::deallocate;
    if (!is_executable(syntax.form)) check_specification(site);
    if (is_allocation) check_allocation(site);
    for_each_expression(syntax, [&](const Expr& expr) {
      if (is_allocation && expr.keyword.empty() && is_coindexed(expr))
        return check_children(site, expr, false);
      check_expression(site, expr, syntax.form == Form::call, false);
    });
    check_image_control(site);
    check_definitions(site);
    check_placement(site, program_);
    if (syntax.action) check_statement({site.node, *syntax.action});
  }

  void check_children(const Site& site, const Expr& expr, bool are_inquired) {
    for_each_child(expr,
                   [&](const Expr& child) { check_expression(site, child, false, are_inquired); });
  }

  void check_expression(const Site& site, const Expr& expr, bool is_called, bool is_inquired) {
    if (expr.operators.size() == 1) {
      check_operands(site, text("operator(", expr.operators[0], ")"), expr.operands);
    }
    if (!expr.is(Expr::Kind::designator) || (expr.is_name() && !is_called)) {
      return check_children(site, expr, false);
    }
    const Reference reference = resolve(expr, site.scope(), is_called);
    const std::string& intrinsic = reference.intrinsic;
    check_children(site, expr, inquires_type(intrinsic) || inquires_descriptor(intrinsic));
    if (is_coindexed(expr)) check_coindexed(site, reference, is_inquired);
    if (!intrinsic.empty()) {
      check_intrinsic(site, reference, is_called);
    } else if (reference.ending == Reference::Ending::call ||
               reference.ending == Reference::Ending::constructor) {
      check_arguments(site, reference, program_);
    }
  }

  Program& program_;
};

}  // namespace

bool looks_like_coarrays(const Statement& syntax) {
  if (syntax.complaint.empty()) return false;
  Cursor cursor(syntax.text);
  if (Cursor named = cursor; !named.name().empty() && named.take(":")) cursor = named;
  for (const char* keyword : {"sync", "event", "lock", "unlock", "form team", "change team",
                              "end team", "notify", "critical"}) {
    if (cursor.sees(keyword)) return true;
  }
  bool found = false;
  for_each_word(syntax.text, [&](Span word) {
    const std::string name = lower(syntax.at(word));
    cursor.at = word.end;
    if (cursor.peek() == '(') cursor.skip_group();
    found = found || cursor.peek() == '[' || is_coarray_intrinsic(name) || is_coarray_entity(name);
  });
  return found;
}

void check(Program& program) { Checker(program).run(); }

}  // namespace cafetto::translator
