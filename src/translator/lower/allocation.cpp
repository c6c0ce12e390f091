#include "translator/lower/allocation.hpp"

#include "translator/lower/cobounds.hpp"
#include "translator/lower/deep_copy.hpp"
#include "translator/lower/reach.hpp"
#include "translator/lower/status.hpp"
#include "translator/lower/types.hpp"
#include "translator/resolve/declarations.hpp"
#include "translator/resolve/intrinsics.hpp"

namespace cafetto::translator {
namespace {

bool is_object(const Expr& item) { return item.keyword.empty() && item.is(Expr::Kind::designator); }

bool needs_destruction(const Type& type) {
  return type.polymorphic || is_finalizable(type) || has_allocatable_components(type);
}

// A mark on the coarray, or on those among its components; empty if it has none.
std::string mark_for_release(const Symbol& symbol, const std::string& variable) {
  const std::string address = address_of(symbol.type, variable);
  std::string mark;
  if (symbol.corank != 0) {
    mark = text("call #mark_for_release(", address, ")");
  } else if (has_coarray_components(symbol.type)) {
    mark = text("call #mark_components_for_release(", address, ", ",
                total_bytes(variable, {symbol.type, symbol.rank}), ")");
  }
  return mark.empty() || !symbol.has("allocatable")
             ? mark
             : text("if (@allocated(", variable, ")) ", mark);
}

bool is_local_variable(const Symbol& symbol) {
  return symbol.role == Symbol::Role::variable && !symbol.has("dummy") &&
         !symbol.has("associate") && !symbol.has("component") && !symbol.has("parent") &&
         !symbol.has("pointer");
}

Lines marks_of_locals(const Scope& scope) {
  Lines marks;
  if (scope.saves_all || (scope.kind != Scope::Kind::block && scope.kind != Scope::Kind::procedure))
    return marks;
  for (const Symbol& symbol : scope.storage) {
    if (is_local_variable(symbol) && !symbol.has("save") && !symbol.has("initialized"))
      marks.push_back(mark_for_release(symbol, symbol.name));
  }
  std::erase(marks, "");
  return marks;
}

// gfortran passes such a variable through a temporary descriptor, so its own cannot be found.
bool hides_descriptor(const Lowering& lowering, const Symbol& symbol) {
  return lowering.file.modules.compiler == Compiler::gfortran && symbol.type.polymorphic &&
         symbol.rank != 0 && symbol.corank != 0 && symbol.has("allocatable");
}

void lose_descriptor(Lowering& lowering, const Reference& coarray, const std::string& variable) {
  const std::size_t steps = coarray.steps.size();
  const std::string owner = steps == 1 ? "0_8"
                                       : scalar_address(coarray.steps[steps - 2].symbol->type,
                                                        variable.substr(0, variable.rfind('%')));
  lowering.block.add("if (@allocated(", variable, ")) call #lose_descriptor(",
                     address_of(coarray.type, variable), ", ", owner, ")");
}

struct NewCoarray {
  Reference reference;
  std::string variable;
  std::string cobounds;
  std::string was_allocated;
};

NewCoarray prepare(Lowering& lowering, const Expr& object) {
  Block& block = lowering.block;
  const Part& last = object.parts.back();
  Symbol shape{.name = last.name};
  set_coshape(shape, *last.selector, lowering.syntax.text);
  Lines values;
  for (const Expr& bounds : last.selector->items) {
    const bool has_lower = bounds.is(Expr::Kind::range);
    values.push_back(has_lower ? lowering(bounds.operands[0]) : "1");
    if (values.size() < shape.cobounds.size())
      values.push_back(lowering(has_lower ? bounds.operands[1] : bounds));
  }
  NewCoarray coarray{lowering.resolve(object)};
  coarray.variable = coarray_designator(lowering.text, coarray.reference);
  coarray.cobounds = block.declare("integer(8)", "cobounds", text("(", values.size(), ")"));
  coarray.was_allocated = block.declare("logical", "was_allocated");
  block.add(coarray.cobounds, " = [integer(8) :: ", joined(values), "]");
  block.add(coarray.was_allocated, " = @allocated(", coarray.variable, ")");
  return coarray;
}

void adopt(Lowering& lowering, const NewCoarray& coarray, const std::string& local_stat,
           const Status& status) {
  Block& block = lowering.block;
  const Symbol& symbol = *coarray.reference.steps.back().symbol;
  const std::string& variable = coarray.variable;

  note_components(block, symbol.type);
  const std::string bytes = block.integer("0", "bytes");
  block.add("if (@allocated(", variable, ")) ", bytes, " = ",
            total_bytes(variable, {symbol.type, symbol.rank}));
  std::string bounds;
  if (symbol.rank != 0) {
    bounds = block.declare("integer(8)", "bounds", text("(", 2 * symbol.rank, ")"));
    block.add(bounds, " = 0");
    block.add("if (@allocated(", variable, ")) ", bounds, " = [@lbound(", variable,
              ", kind=8), @ubound(", variable, ", kind=8)]");
  }
  const bool has_value =
      symbol.type.is_derived() || find_item(lowering.syntax.head, "source") != nullptr;
  // The survivors of a failure allocate all the same.
  const std::string goes_on =
      text("(", status.code, " == 0 .or. ", status.code, " == #stat_failed_image)");
  const std::string succeeded = status.code.empty() ? "" : text("if ", goes_on, " ");
  std::string descriptor;
  std::string holder;
  if (hides_descriptor(lowering, symbol)) {
    holder = block.keep(holder_type(lowering, coarray.reference, symbol.rank), "holder");
    descriptor = text("#address(", holder, ")");
    block.call("@move_alloc", variable, holder + "%of");
  } else {
    descriptor = descriptor_of(lowering, coarray.reference, variable, symbol.rank);
  }
  const std::string outcome =
      text("@merge(#stat_allocated, @int(", local_stat, ", 8), ", coarray.was_allocated, ")");
  block.add(succeeded,
            Block::call_text("#allocate",
                             {descriptor, outcome, bytes, has_value ? ".true._1" : ".false._1",
                              coarray.cobounds, text(symbol.corank, "_8"), status.arguments(),
                              bounds.empty() ? "" : "bounds=" + bounds}));
  if (!holder.empty()) block.call("@move_alloc", holder + "%of", variable);
  if (!status.code.empty()) {
    block.add("if (.not. ", goes_on, " .and. @allocated(", variable, ") .and. .not. ",
              coarray.was_allocated, ") deallocate (", variable, ")");
  }
  if (!holder.empty()) return lose_descriptor(lowering, coarray.reference, variable);
  if (!needs_destruction(symbol.type)) return;
  const std::string description = block.declare("type(#type)", "description");
  block.add(succeeded, describe_for_destroying(lowering, description, coarray.reference, variable));
  block.add(succeeded, "call #set_type(", address_of(symbol.type, variable), ", ", description,
            ")");
}

// Runs what the function adds unless a stopped image has cut the synchronization short.
template <class Add>
void unless_stopped(Block& block, const Status& status, const Add& add) {
  if (!status.code.empty()) block.add("if (", status.code, " /= #stat_stopped_image) then");
  add();
  if (!status.code.empty()) block.add("end if");
}

}  // namespace

bool lower_allocate(Lowering& lowering) {
  const std::vector<Expr>& items = lowering.syntax.head.items;
  const auto is_coarray = [](const Expr& item) { return is_object(item) && is_coindexed(item); };
  if (std::ranges::none_of(items, is_coarray)) return false;
  Block& block = lowering.block;
  std::vector<NewCoarray> coarrays;
  std::string arguments;
  for (const Expr& item : items) {
    if (item.keyword == "stat" || item.keyword == "errmsg") continue;
    if (is_coarray(item)) {
      for (const Part& part : item.parts) {
        for (std::size_t i = 0; part.arguments && i < part.arguments->items.size(); ++i)
          lowering(part.arguments->items[i]);
      }
      coarrays.push_back(prepare(lowering, item));
      arguments += lowering.text.at({item.span.begin, item.parts.back().selector->span.begin});
    } else {
      arguments += text(item.keyword, item.keyword.empty() ? "" : "=", lowering(item));
    }
    arguments += item.is(Expr::Kind::type_spec) ? " " : ", ";
  }
  Status status(lowering);
  const std::string local_stat = block.declare("integer", "local_stat");
  block.call("#begin_allocate");
  block.add("allocate (", arguments, "stat=", local_stat, ")");
  if (!status.code.empty()) block.add(status.code, " = 0");
  for (const NewCoarray& coarray : coarrays) adopt(lowering, coarray, local_stat, status);
  status.deliver();
  return true;
}

bool lower_deallocate(Lowering& lowering) {
  Block& block = lowering.block;
  Lines marks;
  for (const Expr& item : lowering.syntax.head.items) {
    if (!is_object(item)) continue;
    const Reference object = lowering.resolve(item);
    if (object.ending != Reference::Ending::data || object.steps.back().symbol == nullptr) continue;
    marks.push_back(mark_for_release(*object.steps.back().symbol, lowering(item)));
  }
  std::erase(marks, "");
  if (marks.empty()) return false;
  for (const Expr& item : lowering.syntax.head.items) lowering(item, Use::defined);
  for (const std::string& mark : marks) block.add(mark);
  Status status(lowering);
  block.call("#sync_for_release", status.arguments());
  unless_stopped(block, status, [&] { block.add(lowering.text.at(lowering.syntax.span)); });
  status.deliver(true);
  return true;
}

bool lower_move_alloc(Lowering& lowering, const Reference& call) {
  const std::optional<List>& actuals = call.expr->parts[0].arguments;
  const Expr* actual = actuals ? find_item(*actuals, "to", 1) : nullptr;
  if (actual == nullptr || !actual->is(Expr::Kind::designator)) return false;
  const Reference to = lowering.resolve(*actual);
  if (!to.is_whole() || to.steps.back().symbol == nullptr) return false;
  const Symbol& symbol = *to.steps.back().symbol;
  const std::string variable = lowering(*actual);
  const std::string mark = mark_for_release(symbol, variable);
  if (mark.empty()) return false;

  Block& block = lowering.block;
  BoundArguments arguments = bind_arguments(call, lowering.scope);
  Status status(lowering, arguments["stat"], arguments["errmsg"]);
  block.add(mark);
  if (symbol.corank != 0)
    block.add("if (.not. @allocated(", variable, ")) ",
              Block::call_text("#sync_all", {status.arguments()}));
  block.add(symbol.corank != 0 ? text("if (@allocated(", variable, ")) ") : "",
            Block::call_text("#sync_for_release", {status.arguments()}));
  unless_stopped(block, status, [&] {
    block.call("@move_alloc", lowering(*arguments["from"]), variable);
    if (hides_descriptor(lowering, symbol)) return lose_descriptor(lowering, to, variable);
    if (symbol.corank != 0)
      block.call("#moved", descriptor_of(lowering, to, variable, symbol.rank));
  });
  status.deliver();
  return true;
}

Lines leave_scopes(Translation& file, const Scope& inner, const Scope& outer) {
  Lines marks;
  for (const Scope* scope = &inner; scope != outer.host; scope = scope->host) {
    const auto [own, is_new] = file.release_marks.try_emplace(scope);
    if (is_new) own->second = marks_of_locals(*scope);
    extend(marks, own->second);
  }
  if (!marks.empty()) marks.emplace_back("call #sync_for_release()");
  return marks;
}

void deallocate_hidden_coarrays(Lowering& lowering) {
  const Construct& team = *lowering.node.construct;
  Names variables;
  const auto note = [&](const Expr& expr) {
    if (expr.parts.empty() || std::any_of(expr.parts.begin(), expr.parts.end() - 1,
                                          [](const Part& p) { return p.arguments || p.selector; }))
      return false;
    const Reference reference = lowering.resolve(expr);
    if (reference.ending != Reference::Ending::data ||
        reference.coarray() != &reference.steps.back() || reference.steps[0].has("in") ||
        reference.steps[0].has("protected") || reference.steps[0].has("optional") ||
        !hides_descriptor(lowering, *reference.steps.back().symbol))
      return false;
    variables.insert(type_probe(lowering, reference));
    return false;
  };
  for (std::size_t index = team.first->index; index < team.last->index; ++index) {
    for (const Statement* each = &lowering.file.program.nodes[index].syntax; each != nullptr;
         each = each->action.get()) {
      for_each_expression(*each, [&](const Expr& top) { any_within(top, note); });
    }
  }
  for (const std::string& variable : variables) {
    lowering.block.add("if (@allocated(", variable, ")) then");
    lowering.block.add("if (#belongs_to_team(#object_address(", variable, "))) then");
    for (const std::string& line :
         lower_made_up(lowering.file, lowering.node, text("deallocate (", variable, ")")))
      lowering.block.add(line);
    lowering.block.add("end if");
    lowering.block.add("end if");
  }
}

void expose_local_descriptors(Lowering& lowering) {
  for (const Scope* scope = &lowering.scope; scope != lowering.scope.unit().host;
       scope = scope->host) {
    for (const Symbol& symbol : scope->storage) {
      if (!is_local_variable(symbol) || lowering.scope.find(symbol.name) != &symbol) continue;
      if (symbol.corank != 0 && symbol.has("allocatable") && !hides_descriptor(lowering, symbol)) {
        const Part part{symbol.name};
        Reference variable{{symbol.type, symbol.rank}};
        variable.steps.push_back({&part, &symbol});
        descriptor_of(lowering, variable, symbol.name, symbol.rank);
      } else if (!symbol.has("allocatable") && has_coarray_components(symbol.type)) {
        lowering.block.call("#mark_components_for_release", address_of(symbol.type, symbol.name),
                            "0_8");
      }
    }
  }
}

}  // namespace cafetto::translator
