#include "translator/check/check.hpp"

#include "translator/parse/cursor.hpp"
#include "translator/resolve/intrinsics.hpp"
#include "translator/resolve/modules.hpp"

namespace cafetto::translator {
namespace {

void check_selector(const Expr& designator, const Node& node) {
  const Reference reference = resolve(designator, *node.scope);
  const Step* step = reference.coindexed();
  if (step == nullptr || step->symbol == nullptr || step->symbol->corank == 0) {
    refuse(designator.parts[0].name, " has an image selector but is not a coarray");
  }
  if (reference.ending == Reference::Ending::unknown) refuse("the type has no such component");
}

void check_statement(const Statement& syntax, const Node& node) {
  if (looks_like_coarrays(syntax)) refuse(syntax.complaint);
  if (syntax.action) check_statement(*syntax.action, node);
  for_each_expression(syntax, [&](const Expr& top) {
    any_within(top, [&](const Expr& expr) {
      if (is_coindexed(expr)) check_selector(expr, node);
      return false;
    });
  });
}

}  // namespace

bool looks_like_coarrays(const Statement& syntax) {
  if (syntax.complaint.empty()) return false;
  Cursor cursor(syntax.text);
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

void check(Program& program) {
  for (const Node& node : program.nodes)
    program.attempt(node, [&] { check_statement(node.syntax, node); });
}

}  // namespace cafetto::translator
