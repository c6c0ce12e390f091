#include "translator/optimize/plan.hpp"

#include "translator/optimize/dependence.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

using Kind = Expr::Kind;

constexpr std::size_t most_windows = 32;  // as many as cafetto_nest has room for

class Planner {
 public:
  explicit Planner(Plan& plan) : plan_(plan), nest_(plan.nest), scope_(*plan.nest.first->scope) {}

  void run() {
    for (const Loop& loop : nest_.loops) bound(loop);
    for (RemoteAccess& access : nest_.accesses) {
      if (access.obstacle.empty()) access.obstacle = obstacle_in(access.reference);
      if (access.obstacle.empty()) place(access);
    }
    for (Window& window : plan_.windows) decide_freedoms(window);
    if (const auto strips = Strips::of(nest_); strips && suits(*strips)) plan_.strips = strips;
  }

 private:
  // Whether it is affine in bounded loops, and can be evaluated before the nest.
  bool is_bounded(const Expr& expr, const Node& node, const Loop* loop, bool is_conditional) {
    const auto indices = affine_in(expr, node.syntax, loop, nest_);
    return indices && (!is_conditional || is_harmless(expr, scope_)) &&
           std::ranges::all_of(
               *indices, [&](const Loop* each) { return plan_.bounded_loops.contains(each); });
  }

  // Whether its body runs if none of the bounded loops is empty.
  [[nodiscard]] bool is_sure(const Loop* loop) const {
    return loop == nullptr || sure_loops_.contains(loop);
  }

  void bound(const Loop& loop) {
    const bool is_conditional = loop.is_conditional || !is_sure(loop.outer);
    const bool is_outermost = loop.node == nest_.first;
    const bool is_known =
        is_outermost ||
        (is_bounded(*loop.first, *loop.node, loop.outer, is_conditional) &&
         is_bounded(*loop.last, *loop.node, loop.outer, is_conditional) &&
         (loop.stride == nullptr || is_bounded(*loop.stride, *loop.node, nullptr, is_conditional)));
    if (!is_known) return;
    plan_.bounded_loops.insert(&loop);
    if (!is_conditional &&
        (is_outermost || (is_invariant(*loop.first, nest_) && is_invariant(*loop.last, nest_))))
      sure_loops_.insert(&loop);
  }

  static std::string obstacle_in(const Reference& reference) {
    const auto any_step = [&](const auto& test) {
      return std::ranges::any_of(reference.steps, test);
    };
    if (reference.ending != Reference::Ending::data || !reference.type.is_numeric_or_logical())
      return "it is no whole number or logical value";
    if (reference.is_volatile() || any_step([](const Step& s) { return s.has("asynchronous"); }))
      return "it is volatile or asynchronous";
    if (std::ranges::any_of(reference.coindexed()->part->selector->items,
                            [](const Expr& e) { return !e.keyword.empty(); }))
      return "it names a team";
    if (any_step([](const Step& s) { return s.has_vector || s.rank == unknown_rank; }))
      return "it has a vector subscript";
    int dimensions = 1;
    for (const Step& step : reference.steps)
      dimensions += step.symbol == nullptr ? 0 : step.symbol->rank;
    return dimensions > max_dimensions ? "it has too many subscripts" : "";
  }

  template <class Test>
  static bool all_subscripts(const Reference& reference, std::size_t from, std::size_t to,
                             const Test& test) {
    return std::all_of(
        reference.steps.begin() + static_cast<std::ptrdiff_t>(from),
        reference.steps.begin() + static_cast<std::ptrdiff_t>(to), [&](const Step& step) {
          return step.subscripts == nullptr || std::ranges::all_of(step.subscripts->items, test);
        });
  }

  // An access that may not happen must not lead to a descriptor, which its image may be changing.
  bool can_be_found_early(const RemoteAccess& access, const Window& window) {
    const Reference& reference = access.reference;
    const auto harmless = [&](const Expr& expr) { return is_harmless(expr, scope_); };
    const auto may_be_missing = [&](const Step& step) {
      return step.has("optional") || (&step != reference.coindexed() &&
                                      (step.symbol->is_indirect() || step.subscripts != nullptr) &&
                                      &step <= &reference.steps[window.base_step]);
    };
    if (window.is_conditional &&
        (std::ranges::any_of(reference.steps, may_be_missing) ||
         !std::ranges::all_of(reference.coindexed()->part->selector->items, harmless)))
      return false;
    const auto bounded = [&](const Expr& expr) {
      return is_bounded(expr, *access.node, access.loop, window.is_conditional);
    };
    return window.has_fixed_image &&
           all_subscripts(reference, window.base_step, reference.steps.size(),
                          [&](const Expr& subscript) {
                            if (!subscript.is(Kind::range)) return bounded(subscript);
                            return bounded(subscript.operands[0]) && bounded(subscript.operands[1]);
                          });
  }

  void place(RemoteAccess& access) {
    const Reference& reference = access.reference;
    const auto invariant = [&](const Expr& expr) { return is_invariant(expr, nest_); };
    const List& selector = *reference.coindexed()->part->selector;
    Window window{.has_fixed_image = std::ranges::all_of(selector.items, invariant),
                  .is_conditional = access.is_conditional || !is_sure(access.loop)};
    for (std::size_t step = 0; step < reference.steps.size(); ++step) {
      if (&reference.steps[step] == reference.coindexed() ||
          reference.steps[step].symbol->is_indirect())
        window.base_step = step;
    }
    if (!all_subscripts(reference, 0, window.base_step, invariant)) {
      access.obstacle = "the structure that holds it varies";
    } else if (can_be_found_early(access, window)) {
      window.method = Method::window;
    } else if (reference.rank != 0 || access.loop == nullptr) {
      access.obstacle = "its image or its bounds are not known before the loop";
    } else if ((!window.has_fixed_image && selector.items.size() > 1) ||
               reference.coindexed()->has("assumed-size")) {
      access.obstacle = "it has several cosubscripts that vary, or an assumed size";
    } else {
      window.method = Method::lookup;
    }
    if (access.obstacle.empty()) join(window, access);
  }

  // What the accesses of one window have in common.
  static std::string key_of(const Window& window, const RemoteAccess& access) {
    const Reference& reference = access.reference;
    std::string key = path_to(access, window.base_step);
    if (!window.has_fixed_image) {
      const Span selector = reference.coindexed()->part->selector->span;
      key.replace(key.find(access.node->syntax.at(selector)), selector.end - selector.begin, "[]");
    }
    for (std::size_t step = window.base_step + 1; step < reference.steps.size(); ++step)
      key += "%" + reference.steps[step].part->name;
    std::erase(key, ' ');
    return text(lower(key), window.method == Method::lookup ? " lookup" : "");
  }

  void join(const Window& wanted, RemoteAccess& access) {
    Window*& window = windows_[key_of(wanted, access)];
    if (window == nullptr && plan_.windows.size() == most_windows) {
      access.obstacle = "the loop uses too many arrays";
      return;
    }
    if (window == nullptr) window = &plan_.windows.emplace_back(wanted);
    window->accesses.push_back(&access);
    plan_.methods[access.reference.expr] = wanted.method;
    window->is_conditional = window->is_conditional && wanted.is_conditional;
    window->is_written = window->is_written || access.is_put;
  }

  // The compiler does not know that a window on this image is the coarray itself. And nothing but
  // its own accesses sees a copy: the runtime compares it with the other windows, and no further.
  void decide_freedoms(Window& window) {
    const std::string root = root_name(window.accesses[0]->reference);
    window.may_be_own =
        !nest_.defined_locally.contains(root) &&
        !(window.is_written && (nest_.used_locally.contains(root) || nest_.calls_functions));
    const auto any_access = [&](const auto& test) {
      return std::ranges::any_of(nest_.accesses, test);
    };
    const auto is_loose = [&](const RemoteAccess& each) {
      return plan_.method_of(*each.reference.expr) != Method::window;
    };
    if (window.method == Method::lookup) {
      window.may_be_copied = !any_access([](const RemoteAccess& each) { return each.is_put; });
    } else if (window.is_written) {
      // Puts alone wait for nothing, and a copy would.
      window.may_be_copied = !nest_.calls_functions && !any_access(is_loose) &&
                             any_access([](const RemoteAccess& each) { return !each.is_put; });
    } else {
      window.may_be_copied =
          !any_access([&](const RemoteAccess& each) { return each.is_put && is_loose(each); });
    }
    window.may_be_copied = window.may_be_copied && !nest_.loops.empty();
  }

  [[nodiscard]] bool suits(const Strips& strips) const {
    bool has_lookups = false;
    for (const Window& window : plan_.windows) {
      if (window.method != Method::lookup) continue;
      has_lookups = true;
      for (const RemoteAccess* access : window.accesses) {
        const Reference& reference = access->reference;
        const auto is_covered = [&](const Expr& e) { return strips.covers(e, *access->node); };
        if (!strips.covers_image(*access) ||
            !all_subscripts(reference, window.base_step, reference.steps.size(), is_covered))
          return false;
      }
    }
    return has_lookups;
  }

  Plan& plan_;
  Nest& nest_;
  const Scope& scope_;
  std::set<const Loop*> sure_loops_;
  std::map<std::string, Window*> windows_;
};

}  // namespace

Plan::Plan(const Source& source, const Program& program, const Node& first)
    : nest(source, program, first) {
  Planner(*this).run();
  if (!windows.empty() && windows[0].method == Method::window) copy = as_copy(nest);
}

Method Plan::method_of(const Expr& access) const {
  const auto found = methods.find(&access);
  return found == methods.end() ? Method::call : found->second;
}

std::string path_to(const RemoteAccess& access, std::size_t step) {
  const Part& part = *access.reference.steps[step].part;
  const Statement& syntax = access.node->syntax;
  return text(syntax.at({access.reference.expr->span.begin, part.name_span.end}),
              part.selector ? syntax.at(part.selector->span) : "");
}

}  // namespace cafetto::translator
