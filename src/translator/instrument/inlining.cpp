#include "translator/instrument/inlining.hpp"

#include <utility>

#include "translator/instrument/call_site.hpp"
#include "translator/parse/cursor.hpp"
#include "translator/resolve/intrinsics.hpp"

namespace cafetto::translator {
namespace {

constexpr std::size_t most_statements = 32;
constexpr std::size_t most_uses = 128;
constexpr int most_levels = 8;

struct Procedure {
  const Scope* scope;
  std::size_t mentions = 0;  // of its name, apart from its own first and last statement
  std::vector<std::pair<const Node*, Reference>> calls;
  bool is_decided = false;
};

class InliningChooser {
 public:
  InliningChooser(const Program& program, const std::vector<bool>& allows_notes,
                  const Names& coarrays)
      : program_(program), allows_notes_(allows_notes), coarrays_(coarrays) {
    for (const Scope& scope : program.scopes) {
      if (scope.kind == Scope::Kind::interface_body && scope.procedure != nullptr &&
          scope.procedure->has("module"))
        open_modules_.insert(&scope.first->scope->outermost());
    }
    for (const Scope& scope : program.scopes) {
      if (!is_small(scope) || !is_hidden(scope)) continue;
      procedures_.emplace(scope.procedure, Procedure{&scope});
      names_.insert(scope.procedure->name);
    }
  }

  Inlining run() && {
    for (const Node& node : program_.nodes) {
      count_mentions(node);
      const Statement& action =
          node.syntax.form == Form::if_statement ? *node.syntax.action : node.syntax;
      if (!allows_notes_[node.index] || !is_simple(action)) continue;
      for (const Expr& item : action.items) find_calls(node, item, action.form == Form::call);
    }
    for (const Scope& scope : program_.scopes) {
      if (procedures_.contains(scope.procedure)) decide(procedures_.at(scope.procedure), 0);
    }
    return std::move(result_);
  }

 private:
  static bool is_simple(const Statement& syntax) {
    return syntax.form == Form::assignment || syntax.form == Form::call;
  }

  [[nodiscard]] bool is_small(const Scope& scope) const {
    if (scope.kind != Scope::Kind::procedure || !scope.is_pure() || !scope.entries.empty() ||
        scope.body == nullptr || scope.body_end == nullptr ||
        scope.body_end->syntax.form != Form::end ||
        scope.body_end->index - scope.body->index > most_statements)
      return false;
    for (std::size_t index = scope.body->index; index < scope.body_end->index; ++index) {
      if (!is_simple(program_.nodes[index].syntax) || !allows_notes_[index]) return false;
    }
    return true;
  }

  // A submodule sees the private procedures of its ancestors.
  [[nodiscard]] bool is_hidden(const Scope& scope) const {
    const Scope* host = scope.host;
    const Symbol& procedure = *scope.procedure;
    if (host == nullptr || procedure.has("bind") || procedure.has("module") ||
        host->find(procedure.name) != &procedure)
      return false;
    return host->kind != Scope::Kind::module ||
           (host->first->syntax.form == Form::module && !open_modules_.contains(host) &&
            !host->is_public(procedure.name));
  }

  void count_mentions(const Node& node) {
    const Statement& syntax = node.syntax;
    if (node.scope == nullptr || syntax.form == Form::attribute) return;
    for_each_word(syntax.text, [&](Span word) {
      const std::string name = lower(syntax.at(word));
      if (!names_.contains(name)) return;
      const auto found = procedures_.find(node.scope->find(name));
      if (found == procedures_.end()) return;
      const Scope& own = *found->second.scope;
      if (&node != own.first && &node != own.body_end) ++found->second.mentions;
    });
  }

  // Only those that the statement is sure to make, and once.
  void find_calls(const Node& node, const Expr& expr, bool is_called) {
    if (expr.is(Expr::Kind::implied_do) || expr.is(Expr::Kind::conditional)) return;
    if (expr.parts.size() == 1 && expr.parts[0].arguments) {
      const std::string& name = expr.parts[0].name;
      if (inquires_type(name) || inquires_descriptor(name)) return;
      const auto found = procedures_.find(names_.contains(name) ? node.scope->find(name) : nullptr);
      if (found != procedures_.end()) {
        found->second.calls.emplace_back(&node, resolve(expr, *node.scope, is_called));
        callees_[&node].push_back(&found->second);
      }
    }
    for_each_child(expr, [&](const Expr& child) { find_calls(node, child, false); });
  }

  // A procedure that is still being decided calls itself, and so never returns.
  void decide(Procedure& procedure, int level) {
    if (std::exchange(procedure.is_decided, true) || level == most_levels ||
        procedure.mentions != procedure.calls.size())
      return;
    const Scope& scope = *procedure.scope;
    std::vector<CalleeUse> uses;
    for (std::size_t index = scope.body->index; index < scope.body_end->index; ++index) {
      const Node& node = program_.nodes[index];
      for (Procedure* callee : callees_[&node]) decide(*callee, level + 1);
      for (const VariableUse& use : uses_in(node.syntax, *node.scope, coarrays_))
        uses.push_back({&node, &node.syntax, use});
      for (const auto& [origin, reworded] : result_.uses[&node]) {
        for (const VariableUse& use : reworded.uses)
          uses.push_back({&origin, &reworded.node.syntax, use});
      }
    }
    if (uses.size() <= most_uses) inline_all(procedure, uses);
  }

  void inline_all(const Procedure& procedure, const std::vector<CalleeUse>& uses) {
    std::map<const Node*, std::map<std::size_t, Wordings>> by_call;  // and by origin
    for (const auto& [node, call] : procedure.calls) {
      const CallSite site(program_, *procedure.scope, *node, call, coarrays_);
      for (const CalleeUse& use : uses) {
        if (!site.reword(use, by_call[node][use.origin->index])) return;
      }
    }
    result_.procedures.insert(procedure.scope);
    for (const auto& [node, by_origin] : by_call) {
      for (const auto& [origin, wordings] : by_origin) {
        if (!wordings.empty())
          result_.uses[node].emplace_back(program_.nodes[origin], *node, wordings);
      }
    }
  }

  const Program& program_;
  const std::vector<bool>& allows_notes_;
  const Names& coarrays_;
  std::set<const Scope*> open_modules_;  // those that may have submodules
  std::map<const Symbol*, Procedure> procedures_;
  Names names_;
  std::map<const Node*, std::vector<Procedure*>> callees_;
  Inlining result_;
};

}  // namespace

// In fixed form a name may run into the word before it, and so escape the count.
Inlining choose_inlining(const Source& source, const Program& program,
                         const std::vector<bool>& allows_notes, const Names& coarrays) {
  if (source.form.fixed) return {};
  return InliningChooser(program, allows_notes, coarrays).run();
}

}  // namespace cafetto::translator
