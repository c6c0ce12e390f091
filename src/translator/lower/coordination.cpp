#include "translator/lower/coordination.hpp"

#include "translator/lower/access.hpp"
#include "translator/lower/allocation.hpp"
#include "translator/lower/cobounds.hpp"
#include "translator/lower/status.hpp"
#include "translator/lower/types.hpp"
#include "translator/resolve/facts.hpp"
#include "translator/resolve/intrinsics.hpp"

namespace cafetto::translator {
namespace {

struct Variable {
  std::string address;
  std::string place;  // "place=..." if it is coindexed
};

Variable find_variable(Lowering& lowering, const Expr& designator, std::string_view purpose) {
  const Reference reference = lowering.resolve(designator);
  Access access(lowering, reference);
  std::string address = address_of(reference.type, access.find_scalar(purpose));
  return {std::move(address), access.place.empty() ? "" : "place=" + access.place};
}

Lines image_set(Lowering& lowering, const Expr& images) {
  if (images.is(Expr::Kind::star)) return {"[0_8]", "-1_8"};
  if (value_of(images, lowering.scope).rank == 0)
    return {text("[", lowering.wide(images), "]"), "1_8"};
  const std::string list = lowering.block.declare("integer(8), allocatable", "images", "(:)");
  lowering.block.add("allocate (", list, ", source=[", lowering.wide(images), "])");
  return {list, text("@size(", list, ", kind=8)")};
}

std::string until_count(Lowering& lowering) {
  const Expr* count = find_item(lowering.syntax.head, "until_count");
  return count == nullptr ? "1_8" : lowering.wide(*count);
}

void lower_lock(Lowering& lowering, const Status& status) {
  const auto [address, place] = find_variable(lowering, lowering.syntax.head.items[0], "lock");
  const Expr* acquired = find_item(lowering.syntax.head, "acquired_lock");
  if (acquired == nullptr) return lowering.block.call("#lock", address, place, status.arguments());
  const std::string flag = lowering.block.declare("logical(1)", "acquired");
  lowering.block.call("#lock", address, place, "acquired=" + flag, status.arguments());
  const std::string variable = lowering(*acquired, Use::defined);
  lowering.block.add(variable, " = @logical(", flag, ", @kind(", variable, "))");
}

std::string lock_of(const Construct& critical) {
  return text("cafetto_critical_", critical.first->index);
}

}  // namespace

void lower_image_control(Lowering& lowering) {
  Block& block = lowering.block;
  const std::vector<Expr>& items = lowering.syntax.head.items;
  Status status(lowering);
  const std::string stat = status.arguments();
  switch (lowering.syntax.form) {
    case Form::sync_all: block.call("#sync_all", stat); break;
    case Form::sync_memory: block.call("#sync_memory", stat); break;
    case Form::sync_images:
      block.call("#sync_images", joined(image_set(lowering, items[0])), stat);
      break;
    case Form::sync_team: block.call("#sync_team", lowering(items[0]), stat); break;
    case Form::form_team:
      block.call(
          "#form_team", lowering.wide(items[0]), lowering(items[1], Use::defined),
          optional_integer(lowering, "new_index", find_item(lowering.syntax.head, "new_index")),
          stat);
      break;
    case Form::event_post:
    case Form::unlock: {
      const std::string_view name = lowering.syntax.form == Form::unlock ? "unlock" : "event_post";
      const auto [address, place] = find_variable(lowering, items[0], name);
      block.call(text("#", name), address, place, stat);
      break;
    }
    case Form::event_wait:
    case Form::notify_wait: {
      const std::string count = until_count(lowering);
      block.call(lowering.syntax.form == Form::event_wait ? "#event_wait" : "#await_notifications",
                 find_variable(lowering, items[0], "").address, count, stat);
      break;
    }
    case Form::lock: lower_lock(lowering, status); break;
    default: block.call("#fail_image");
  }
  status.deliver();
}

Lines lower_critical(Lowering& lowering) {
  const std::string lock = lock_of(*lowering.node.construct);
  Status status(lowering);
  lowering.block.call("#critical", text("#address(", lock, ")"), status.arguments());
  status.deliver();
  Lines lines{"block", text("type(#lock_type), save, target :: ", lock)};
  extend(lines, lowering.block.around({}));
  lines.push_back(block_statement(lowering.syntax.name));
  return lines;
}

Lines lower_end_critical(Lowering& lowering) {
  return {end_block_statement(lowering.syntax.name),
          text("call #end_critical(#address(", lock_of(*lowering.node.construct), "))"),
          "end block"};
}

Lines lower_change_team(Lowering& lowering) {
  const Statement& syntax = lowering.syntax;
  Status status(lowering);
  const std::string team = lowering(syntax.head.items[0]);
  Lines associations;
  for (const Entity& entity : syntax.entities) {
    associations.push_back(text(entity.name, " => ", lowering(entity.values[0])));
    const Symbol& coarray = *lowering.node.construct->scope->names.at(entity.name);
    if (has_literal_cobounds(coarray)) continue;
    const std::string cobounds = lowering.file.cobound_variables[&coarray] =
        lowering.file.new_name("cobounds");
    lowering.file.enclose(
        *lowering.node.construct,
        {"block", text("integer(8) :: ", cobounds, "(", coarray.cobounds.size(), ")"),
         text(cobounds, " = ", declared_cobounds(lowering.file, lowering.node, coarray))},
        {"end block"});
  }
  lowering.block.call("#change_team", team, status.arguments());
  status.deliver();
  Lines lines = lowering.block.around({});
  if (!associations.empty()) lines.push_back(text("associate (", joined(associations), ")"));
  lines.push_back(block_statement(syntax.name));
  return lines;
}

Lines lower_end_team(Lowering& lowering) {
  Lines lines{end_block_statement(lowering.syntax.name)};
  if (!lowering.node.construct->first->syntax.entities.empty()) lines.emplace_back("end associate");
  deallocate_hidden_coarrays(lowering);
  expose_local_descriptors(lowering);
  Status status(lowering);
  lowering.block.call("#end_team", status.arguments());
  status.deliver();
  extend(lines, lowering.block.around({}));
  return lines;
}

void lower_atomic(Lowering& lowering, const Reference& call) {
  BoundArguments arguments = bind_arguments(call, lowering.scope);
  const Reference atom = lowering.resolve(*arguments["atom"]);
  const bool is_logical = atom.type.category == Category::logical;
  const auto word = [&](const Expr* value) {
    if (value == nullptr) return std::string("0_8");
    return is_logical ? text("@merge(1_8, 0_8, ", lowering(*value), ")") : lowering.wide(*value);
  };
  std::string operation = call.intrinsic.substr(call.intrinsic.rfind('_') + 1);
  const Expr* old = operation == "ref" ? arguments["value"] : arguments["old"];
  const std::string value =
      word(operation == "ref" ? nullptr : arguments[operation == "cas" ? "new" : "value"]);
  const std::string compare = word(arguments["compare"]);
  operation = operation == "ref"      ? "load"
              : operation == "cas"    ? "compare_exchange"
              : operation == "define" ? "exchange"
                                      : operation;

  Block& block = lowering.block;
  Status status(lowering, arguments["stat"], nullptr);
  const std::string before = old == nullptr ? "" : block.declare("integer(8)", "old");
  const std::string operands = joined({element_bytes(type_probe(lowering, atom)), value, compare});
  const std::string result = before.empty() ? "" : "old=" + before;
  if (atom.coindexed() != nullptr && is_plain_scalar(atom) && status.code.empty()) {
    Access access(lowering, atom);
    block.call("#select_atomic", "#" + operation, access.counterpart(), operands,
               access.scalar_arguments(), result);
  } else {
    const auto [address, place] = find_variable(lowering, *arguments["atom"], "atomic");
    block.call("#atomic", "#" + operation, address, operands, place, result, status.arguments());
  }
  if (old != nullptr && is_logical) block.add(lowering(*old, Use::defined), " = ", before, " /= 0");
  if (old != nullptr && !is_logical) assign_integer(lowering, *old, before);
  status.deliver();
}

void lower_event_query(Lowering& lowering, const Reference& call) {
  BoundArguments arguments = bind_arguments(call, lowering.scope);
  Status status(lowering, arguments["stat"], nullptr);
  const std::string count = lowering.block.declare("integer(8)", "count");
  lowering.block.call("#event_query", find_variable(lowering, *arguments["event"], "").address,
                      count, status.arguments());
  assign_integer(lowering, *arguments["count"], count);
  status.deliver();
}

}  // namespace cafetto::translator
