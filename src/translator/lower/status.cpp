#include "translator/lower/status.hpp"

namespace cafetto::translator {
namespace {

// The condition under which an actual argument is present; empty if it always is.
std::string presence_of(Lowering& lowering, const Expr& actual) {
  if (lowering.syntax.form != Form::call || !actual.is(Expr::Kind::designator) ||
      is_coindexed(actual))
    return {};
  const Reference reference = lowering.resolve(actual);
  if (!reference.is_whole()) return {};
  const Step& last = reference.steps.back();
  if (last.has("allocatable")) return text("@allocated(", lowering(actual), ")");
  if (last.has("pointer")) return text("@associated(", lowering(actual), ")");
  return last.has("optional") ? text("@present(", lowering(actual), ")") : "";
}

std::string guarded(const std::string& condition) {
  return condition.empty() ? "" : text("if (", condition, ") ");
}

}  // namespace

Status::Status(Lowering& lowering, const Expr* stat, const Expr* errmsg)
    : lowering_(lowering), stat_(stat), errmsg_(errmsg) {
  if (stat == nullptr) return;
  Block& block = lowering.block;
  presence_ = presence_of(lowering, *stat);
  // An unallocated variable is an absent argument.
  code = block.declare(presence_.empty() ? "integer(4)" : "integer(4), allocatable", "stat");
  if (!presence_.empty()) block.add(guarded(presence_), "allocate (", code, ")");
  if (errmsg != nullptr) message_ = block.declare("character(#errmsg_length)", "errmsg");
}

Status::Status(Lowering& lowering)
    : Status(lowering, find_item(lowering.syntax.head, "stat"),
             find_item(lowering.syntax.head, "errmsg")) {}

std::string Status::arguments() const {
  if (code.empty()) return {};
  return text("stat=", code, message_.empty() ? "" : ", errmsg=" + message_);
}

void Status::deliver(bool only_errors) {
  if (code.empty()) return;
  Block& block = lowering_.block;
  if (!presence_.empty()) block.add("if (@allocated(", code, ")) then");
  assign_integer(lowering_, *stat_, code, only_errors ? code + " /= 0" : "");
  if (errmsg_ != nullptr) {
    const std::string presence = presence_of(lowering_, *errmsg_);
    const bool matters = !presence.empty() && !presence.starts_with("@allocated");
    block.add(guarded(text(code, " /= 0", matters ? " .and. " + presence : "")),
              lowering_(*errmsg_, Use::defined), " = @trim(", message_, ")");
  }
  if (!presence_.empty()) block.add("end if");
}

std::string optional_integer(Lowering& lowering, std::string_view name, const Expr* actual) {
  if (actual == nullptr) return {};
  const std::string presence = presence_of(lowering, *actual);
  if (presence.empty()) return text(name, "=", lowering.wide(*actual));
  const std::string value = lowering.block.declare("integer(8), allocatable", name);
  lowering.block.add(guarded(presence), value, " = ", lowering(*actual));
  return text(name, "=", value);
}

void assign_integer(Lowering& lowering, const Expr& variable, const std::string& value,
                    const std::string& condition) {
  const std::string name = lowering(variable, Use::defined);
  lowering.block.add(guarded(condition), name, " = @int(", value, ", @kind(", name, "))");
}

}  // namespace cafetto::translator
