#include "translator/optimize/inspection.hpp"

#include "translator/optimize/dependence.hpp"

namespace cafetto::translator {
namespace {

class InspectionPlanner {
 public:
  InspectionPlanner(Inspection& inspection, const std::set<const Expr*>& copied)
      : inspection_(inspection), nest_(inspection.nest), copied_(copied) {}

  // Returns false unless there are gets to overlap.
  bool run() {
    const auto rules_out = [](const RemoteAccess& access) {
      return access.is_put || access.reference.is_volatile();
    };
    if (nest_.has_branches || std::ranges::any_of(nest_.accesses, rules_out)) return false;
    bool is_repeated = false;
    for (const RemoteAccess& access : nest_.accesses) {
      if (!suits(access) || !follow(access.node->construct)) continue;
      inspection_.gets.push_back(&access);
      is_repeated = is_repeated || access.loop != nullptr;
    }
    const auto strips = Strips::of(nest_);
    const auto is_covered = [&](const RemoteAccess* get) {
      return strips && get->reference.coindexed()->part->selector->items.size() == 1 &&
             strips->covers_image(*get);
    };
    if (std::ranges::all_of(inspection_.gets, is_covered)) inspection_.strips = strips;
    return is_repeated || inspection_.gets.size() > 1;
  }

 private:
  [[nodiscard]] bool holds_foreseeable(const std::vector<Expr>& items, const Node& node) const {
    return std::ranges::all_of(items,
                               [&](const Expr& item) { return is_foreseeable(item, node, nest_); });
  }

  // A compiler need not evaluate all of a condition, so only the gets of assignments are sure.
  [[nodiscard]] bool suits(const RemoteAccess& access) const {
    const Reference& reference = access.reference;
    const Statement& syntax = access.node->syntax;
    const bool is_guarded = syntax.form == Form::if_statement;
    const Statement& action = is_guarded ? *syntax.action : syntax;
    const auto has_keyword = [](const Expr& item) { return !item.keyword.empty(); };
    const auto has_vector = [](const Step& step) { return step.has_vector; };
    if (action.form != Form::assignment || reference.expr->span.begin < action.span.begin ||
        (is_guarded && !holds_foreseeable(syntax.head.items, *access.node)) ||
        (!access.obstacle.empty() && access.obstacle != one_transfer) ||
        copied_.contains(reference.expr) || reference.ending != Reference::Ending::data ||
        !reference.type.is_numeric_or_logical() ||
        std::ranges::any_of(reference.steps, has_vector) ||
        std::ranges::any_of(reference.coindexed()->part->selector->items, has_keyword) ||
        nest_.reallocated.contains(root_name(reference))) {
      return false;
    }
    bool has_known_subscripts = true;
    for_each_child(*reference.expr, [&](const Expr& child) {
      has_known_subscripts = has_known_subscripts && is_foreseeable(child, *access.node, nest_);
    });
    return has_known_subscripts;
  }

  bool follow(const Construct* construct) {
    if (construct == nullptr || construct->first->index < nest_.first->index) return true;
    const Node& first = *construct->first;
    const auto is_foreseeable_arm = [&](const Node* arm) {
      return holds_foreseeable(arm->syntax.head.items, *arm);
    };
    const bool is_known = construct->form() == Form::do_loop
                              ? holds_foreseeable(first.syntax.items, first)
                              : construct->form() == Form::if_then && is_foreseeable_arm(&first) &&
                                    std::ranges::all_of(construct->dividers, is_foreseeable_arm);
    if (!is_known || !follow(construct->outer)) return false;
    inspection_.constructs.insert(construct);
    return true;
  }

  Inspection& inspection_;
  const Nest& nest_;
  const std::set<const Expr*>& copied_;
};

class InspectionChooser {
 public:
  InspectionChooser(const Source& source, const Program& program, Plans& plans)
      : source_(source), program_(program), plans_(plans) {
    for (const auto& [first, plan] : plans.by_first_node) {
      for (const Window& window : plan.windows) {
        if (window.method != Method::window || !window.may_be_copied) continue;
        for (const RemoteAccess* access : window.accesses) copied_.insert(access->reference.expr);
      }
    }
  }

  std::map<const Node*, Inspection> run() && {
    for (std::size_t index = 0; index < program_.nodes.size(); ++index) {
      const Node& first = program_.nodes[index];
      const bool has_loop = is_loop(first.syntax.form);
      const Node* last = has_loop ? end_of_part(first) : end_of_run(first);
      if (last != nullptr && choose(first, *last)) index = last->index;
      // The fast version of a nest has no inspectors of its parts.
      if (const auto plan = plans_.by_first_node.find(&first); plan != plans_.by_first_node.end())
        index = std::max(index, plan->second.nest.last->index);
    }
    return std::move(chosen_);
  }

 private:
  static constexpr std::size_t longest_run = 64;

  // Of the loop, IF construct or statement, if it has coindexed data and no branch can lead to it.
  [[nodiscard]] const Node* end_of_part(const Node& first) const {
    const Form form = first.syntax.form;
    const bool is_construct = form == Form::do_loop || form == Form::if_then;
    if (!is_construct && form != Form::assignment && form != Form::if_statement) return nullptr;
    const Construct* around = is_construct ? first.construct->outer : first.construct;
    const Node* last = is_construct ? first.construct->last : &first;
    const bool is_masked =
        around != nullptr && (around->form() == Form::where || around->form() == Form::forall);
    const bool ends_outer_loop = around != nullptr && around->last == last;
    const auto next = plans_.coindexing.lower_bound(first.index);
    const bool has_get = next != plans_.coindexing.end() && *next <= last->index;
    const bool has_label = first.label != 0 || (form != Form::do_loop && last->label != 0);
    return has_get && !has_label && !is_masked && !ends_outer_loop && !first.is_statement_function
               ? last
               : nullptr;
  }

  // Loops have inspectors of their own.
  [[nodiscard]] const Node* end_of_run(const Node& first) const {
    const Node* last = nullptr;
    for (std::size_t index = first.index; index < program_.nodes.size(); index = last->index + 1) {
      const Node& next = program_.nodes[index];
      const Node* end = is_loop(next.syntax.form) ? nullptr : end_of_part(next);
      if (end == nullptr || end->index - first.index > longest_run || !only_gets(next, *end)) break;
      last = end;
    }
    return last;
  }

  [[nodiscard]] bool only_gets(const Node& first, const Node& last) const {
    try {
      const Nest part(source_, program_, first, last);
      return !part.has_branches && std::ranges::none_of(part.accesses, &RemoteAccess::is_put);
    } catch (const Error&) {
      return false;
    }
  }

  bool choose(const Node& first, const Node& last) {
    try {
      Inspection& inspection =
          chosen_.try_emplace(&first, source_, program_, first, last).first->second;
      if (InspectionPlanner(inspection, copied_).run()) {
        for (const RemoteAccess* get : inspection.gets) remark(*get);
        return true;
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the plans have said why
    }
    chosen_.erase(&first);
    return false;
  }

  void remark(const RemoteAccess& get) {
    plans_.remarks.push_back(
        {get.node->index,
         text(get.node->syntax.at(get.reference.expr->span), ": ",
              get.reference.rank == 0 ? "one request to each other machine, in advance"
                                      : "started in advance, together with the other gets")});
  }

  const Source& source_;
  const Program& program_;
  Plans& plans_;
  std::set<const Expr*> copied_;
  std::map<const Node*, Inspection> chosen_;
};

}  // namespace

std::map<const Node*, Inspection> choose_inspections(const Source& source, const Program& program,
                                                     Plans& plans) {
  return InspectionChooser(source, program, plans).run();
}

}  // namespace cafetto::translator
