// The operands of image control statements, and of NOTIFY WAIT and FAIL IMAGE.
#include "translator/check/rules.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

struct Syntax {
  Form form;
  std::string_view name;
  std::size_t operands;
  std::string_view specifier;  // beside STAT= and ERRMSG=
  std::string_view needs;
};

constexpr auto statements = std::to_array<Syntax>({
    {Form::sync_all, "SYNC ALL", 0, "", ""},
    {Form::sync_memory, "SYNC MEMORY", 0, "", ""},
    {Form::sync_images, "SYNC IMAGES", 1, "", "an image set"},
    {Form::sync_team, "SYNC TEAM", 1, "", "a team"},
    {Form::form_team, "FORM TEAM", 2, "new_index", "a team number and a team variable"},
    {Form::change_team, "CHANGE TEAM", 1, "", "a team"},
    {Form::end_team, "END TEAM", 0, "", ""},
    {Form::critical, "CRITICAL", 0, "", ""},
    {Form::event_post, "EVENT POST", 1, "", "an event variable"},
    {Form::event_wait, "EVENT WAIT", 1, "until_count", "an event variable"},
    {Form::notify_wait, "NOTIFY WAIT", 1, "until_count", "a notify variable"},
    {Form::lock, "LOCK", 1, "acquired_lock", "a lock variable"},
    {Form::unlock, "UNLOCK", 1, "", "a lock variable"},
});

void check_specifier(const Site& site, const Expr& item) {
  if (item.keyword == "stat") site.require_result(item, "STAT=", Wanted::integer);
  if (item.keyword == "errmsg") site.require_result(item, "ERRMSG=", Wanted::character);
  if (item.keyword == "new_index") site.require(item, "NEW_INDEX=", Wanted::integer);
  if (item.keyword == "until_count") site.require(item, "UNTIL_COUNT=", Wanted::integer);
  if (item.keyword == "acquired_lock") {
    site.require(item, "ACQUIRED_LOCK=", Wanted::logical);
    site.require_variable(item, "ACQUIRED_LOCK=");
  }
}

void check_coarray_associations(const Site& site) {
  Names names;
  for (const Entity& entity : site.syntax.entities) {
    const Expr& selector = entity.values[0];

    site.require_coarray(selector, "a selector of CHANGE TEAM");
    for (const std::string& name : {entity.name, lower(site.at(selector))}) {
      if (!names.insert(name).second) refuse(name, " must not appear twice in the associations");
    }
    if (site.node.construct->scope->names.at(entity.name)->cobounds.empty()) {
      refuse("the last upper cobound of ", entity.name, " must be *");
    }
    check_cobounds(site, *entity.coshape, false);
  }
}

void check_first_operand(const Site& site, const Syntax& form, const Expr& operand) {
  const auto of_statement = [&](std::string_view what) { return text(what, " of ", form.name); };
  switch (form.form) {
    case Form::sync_images:
      if (operand.is(Expr::Kind::star) && site.at(operand) == "*") return;
      return site.require(operand, of_statement("the image set"), Wanted::integer, 0, 1);
    case Form::sync_team:
    case Form::change_team: return site.require(operand, of_statement("the team"), Wanted::team);
    case Form::form_team:
      return site.require(operand, of_statement("the team number"), Wanted::integer);
    default: break;
  }
  const std::string what = of_statement("the variable");
  const bool is_lock = form.form == Form::lock || form.form == Form::unlock;
  if (form.form == Form::event_wait || form.form == Form::notify_wait) {
    require_uncoindexed(operand, what);
  }
  const Wanted wanted = is_lock                          ? Wanted::lock
                        : form.form == Form::notify_wait ? Wanted::notify
                                                         : Wanted::event;
  site.require_definable(require_shared(site, operand, what, wanted), what);
}

}  // namespace

Reference require_shared(const Site& site, const Expr& expr, std::string_view what, Wanted wanted) {
  site.require(expr, what, wanted);
  std::optional<Reference> variable = site.reference(expr);
  if (!variable || !variable->is_variable() ||
      (variable->coarray() == nullptr && !variable->steps[0].has("associate") &&
       !variable->steps[0].has("pointer"))) {
    refuse(what, " must be a coarray or part of one", variable ? site.hint_for(*variable) : "");
  }
  site.require_valid_parts(*variable);
  return std::move(*variable);
}

void check_image_control(const Site& site) {
  const Statement& syntax = site.syntax;
  if (syntax.form == Form::fail_image && !syntax.items.empty()) {
    refuse("nothing may follow FAIL IMAGE");
  }
  if (syntax.form == Form::end_critical && syntax.head.span.end != 0) {
    refuse("only a name may follow END CRITICAL");
  }
  const auto* form = std::ranges::find(statements, syntax.form, &Syntax::form);
  if (form == statements.end()) return;
  if (form->form != Form::notify_wait && form->form != Form::end_team) {
    require_image_control_allowed(site, form->name);
  }
  const std::vector<Expr>& items = syntax.head.items;
  if (!syntax.items.empty()) refuse("the operands of ", form->name, " belong in parentheses");
  for (std::size_t i = 0; i < form->operands; ++i) {
    if (i == items.size() || !items[i].keyword.empty()) refuse(form->name, " needs ", form->needs);
  }
  require_specifiers(syntax.head, form->operands, form->name, {"stat", "errmsg", form->specifier});
  if (form->operands != 0) check_first_operand(site, *form, items[0]);
  if (form->form == Form::form_team) {
    site.require(items[1], "the team variable of FORM TEAM", Wanted::team);
    site.require_variable(items[1], "the team variable of FORM TEAM");
  }
  for (const Expr& item : items) check_specifier(site, item);
  check_coarray_associations(site);
}

}  // namespace cafetto::translator
