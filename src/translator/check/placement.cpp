// Where image control may stand, and how CRITICAL and CHANGE TEAM constructs are entered and left.

#include "translator/check/rules.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

template <class Test>
const Construct* innermost(const Node& node, const Test& test) {
  const Construct* construct = construct_around(node);
  while (construct != nullptr && !test(*construct)) construct = construct->outer;
  return construct;
}

bool is_within(const Node& node, Form form) {
  return innermost(node, [&](const Construct& each) { return each.form() == form; }) != nullptr;
}

// Control enters only at its start, and leaves only at its end.
bool is_closed(const Construct& construct) {
  return construct.form() == Form::critical || construct.form() == Form::change_team;
}

const char* name_of(const Construct& closed) {
  return closed.form() == Form::critical ? "a CRITICAL construct" : "a CHANGE TEAM construct";
}

void check_branches(const Site& site, const Program& program) {
  for (const Span label : branch_labels(site.syntax)) {
    const Node* target = program.labelled(*site.node.scope, label_value(site.syntax.at(label)));
    if (target == nullptr) continue;
    const Construct* from = innermost(site.node, is_closed);
    const Construct* to = innermost(*target, is_closed);
    if (from == to) continue;
    const auto is_left = [&](const Construct& each) { return &each == from; };
    if (from != nullptr && innermost(*target, is_left) == nullptr) {
      refuse("a branch must not leave ", name_of(*from));
    }
    refuse("a branch must not enter ", name_of(*to));
  }
}

void check_leaving(const Site& site) {
  const Statement& syntax = site.syntax;
  const auto is_its_own = [&](const Construct& each) {
    if (syntax.form == Form::return_statement) return false;
    if (!syntax.name.empty()) return each.first->syntax.name == syntax.name;
    return is_loop(each.form());
  };
  const Construct* reached = innermost(
      site.node, [&](const Construct& each) { return is_its_own(each) || is_closed(each); });
  if (reached == nullptr || is_its_own(*reached)) return;
  const char* name = syntax.form == Form::exit    ? "EXIT"
                     : syntax.form == Form::cycle ? "CYCLE"
                                                  : "RETURN";
  refuse(name, " must not leave ", name_of(*reached));
}

// The lowering takes these constructs apart before the compiler sees them.
void check_masked(const Site& site) {
  const Form form = site.syntax.form;
  const bool is_where = form == Form::where || form == Form::where_statement;
  const std::size_t masks = site.syntax.head.items.size();
  if ((is_where && masks != 1) || (form == Form::elsewhere && masks > 1)) {
    refuse("WHERE takes one mask");
  }
  const Construct* around = construct_around(site.node);
  if (around == nullptr || (around->form() != Form::where && around->form() != Form::forall) ||
      is_where || form == Form::assignment || form == Form::elsewhere || closes_construct(form)) {
    return;
  }
  if (around->form() == Form::where || (form != Form::pointer_assignment && form != Form::forall &&
                                        form != Form::forall_statement)) {
    refuse("this statement must not appear in a WHERE or FORALL construct");
  }
}

}  // namespace

void require_impure_allowed(const Site& site, std::string_view what) {
  if (site.scope().is_pure()) refuse(what, " must not appear in a pure procedure");
  if (is_within(site.node, Form::do_concurrent)) {
    refuse(what, " must not appear in a DO CONCURRENT construct");
  }
}

void require_image_control_allowed(const Site& site, std::string_view what) {
  require_impure_allowed(site, what);
  if (is_within(site.node, Form::critical))
    refuse(what, " must not appear in a CRITICAL construct");
}

void check_placement(const Site& site, const Program& program) {
  const Form form = site.syntax.form;
  check_masked(site);
  check_branches(site, program);
  if (form == Form::return_statement || form == Form::exit || form == Form::cycle)
    check_leaving(site);
  const bool is_normal_stop =
      form == Form::stop && lower(site.syntax.text[site.syntax.span.begin]) == 's';
  if (is_normal_stop) require_image_control_allowed(site, "STOP");
}

}  // namespace cafetto::translator
