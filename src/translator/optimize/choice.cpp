#include "translator/optimize/choice.hpp"

namespace cafetto::translator {
namespace {

bool has_coindexed(const Statement& syntax) {
  bool found = syntax.action && has_coindexed(*syntax.action);
  for_each_expression(syntax,
                      [&](const Expr& expr) { found = found || any_within(expr, is_coindexed); });
  return found;
}

bool is_array_assignment(const Node& node) {
  const bool is_masked = node.construct != nullptr && (node.construct->form() == Form::where ||
                                                       node.construct->form() == Form::forall);
  return node.syntax.form == Form::assignment && !node.is_statement_function && !is_masked &&
         value_of(node.syntax.items[1], *node.scope).rank > 0;
}

std::string_view description(const Plan& plan, const Window& window) {
  if (!plan.copy.empty()) return "the loop is one transfer";
  if (window.method == Method::lookup && plan.strips)
    return "each image's array is found once, and strips on one image are checked as a whole";
  if (window.method == Method::lookup)
    return "each image's array is found once, and each element checked";
  return window.may_be_copied ? "found before the loop; one transfer from another machine"
                              : "found before the loop, on this machine";
}

class Chooser {
 public:
  Chooser(const Source& source, const Program& program) : source_(source), program_(program) {
    for (const Node& node : program.nodes) {
      if (is_executable(node.syntax.form) && has_coindexed(node.syntax))
        plans_.coindexing.insert(node.index);
    }
  }

  Plans run() && {
    for (std::size_t index = 0; index < program_.nodes.size(); ++index) {
      const Node& node = program_.nodes[index];
      const bool has_loop = is_loop(node.syntax.form);
      const std::size_t last = has_loop ? node.construct->last->index : index;
      const auto next = plans_.coindexing.lower_bound(index);
      if (next == plans_.coindexing.end() || *next > last) continue;
      try {
        if (!has_loop && !is_array_assignment(node)) continue;
        choose(node);
        index = last;
      } catch (const Error& obstacle) {
        plans_.by_first_node.erase(&node);
        if (has_loop)
          plans_.remarks.push_back({index, text("loop left as it is: ", obstacle.what())});
      }
    }
    return std::move(plans_);
  }

 private:
  // The outermost loop finds each array least often, unless an inner one has a faster method.
  void require_best_level(const Plan& plan) const {
    for (const Loop& loop : plan.nest.loops) {
      if (loop.node == plan.nest.first) continue;
      std::optional<Plan> inner;
      try {
        inner.emplace(source_, program_, *loop.node);
      } catch (const Error&) {
        continue;
      }
      for (const auto& [access, method] : inner->methods) {
        if (method > plan.method_of(*access)) refuse("an inner loop does better by itself");
      }
    }
  }

  void choose(const Node& first) {
    const Plan& plan =
        plans_.by_first_node.try_emplace(&first, source_, program_, first).first->second;
    require_best_level(plan);
    const auto remark = [&](const RemoteAccess& access, const auto&... words) {
      plans_.remarks.push_back(
          {access.node->index,
           text(access.node->syntax.at(access.reference.expr->span), ": ", words...)});
    };
    for (const Window& window : plan.windows) {
      for (const RemoteAccess* access : window.accesses) remark(*access, description(plan, window));
    }
    for (const RemoteAccess& access : plan.nest.accesses) {
      if (!access.obstacle.empty() && access.loop != nullptr)
        remark(access, "a call each time, since ", access.obstacle);
    }
    if (plan.windows.empty()) plans_.by_first_node.erase(&first);
  }

  const Source& source_;
  const Program& program_;
  Plans plans_;
};

}  // namespace

void Plans::withdraw(const Node& first, std::string_view cause) {
  const std::size_t last = by_first_node.at(&first).nest.last->index;
  std::erase_if(remarks, [&](const Diagnostic& remark) {
    return remark.statement >= first.index && remark.statement <= last;
  });
  remarks.push_back({first.index, text("loop left as it is: ", cause)});
}

Plans choose_nests(const Source& source, const Program& program) {
  return Chooser(source, program).run();
}

}  // namespace cafetto::translator
