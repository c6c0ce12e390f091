// What the rules ask of single expressions. These accept whatever has an unknown type or rank.
#pragma once

#include "translator/resolve/reference.hpp"

namespace cafetto::translator {

enum class Wanted { integer, logical, character, team, event, lock, notify };

// A statement that is being checked: that of a node, or its action. In messages, `what` names the
// part that an expression plays.
struct Site {
  [[nodiscard]] const Scope& scope() const { return *node.scope; }
  [[nodiscard]] std::string_view at(const Expr& expr) const { return syntax.at(expr.span); }
  [[nodiscard]] Value value(const Expr& expr) const;
  // Nothing unless it is a designator or a procedure reference.
  [[nodiscard]] std::optional<Reference> reference(const Expr& expr) const;
  // Nothing unless it is an integer literal, perhaps with a sign.
  [[nodiscard]] std::optional<long> literal(const Expr& expr) const;

  // Of a rank from `lowest` to `highest`.
  void require(const Expr& expr, std::string_view what, Wanted wanted, int lowest = 0,
               int highest = 0) const;
  // A variable that the statement may define.
  void require_variable(const Expr& expr, std::string_view what) const;
  void require_definable(const Reference& variable, std::string_view what) const;
  // A scalar variable of this image that takes a result, as STAT does.
  void require_result(const Expr& expr, std::string_view what, Wanted wanted) const;
  // A coarray, or a subobject that is one too.
  void require_coarray(const Expr& expr, std::string_view what) const;
  // The parts fit their declarations. The compiler may never see them as they are written.
  void require_valid_parts(const Reference& reference) const;

  // For a message about a name that is not declared: the module that may have done so.
  [[nodiscard]] std::string hint_for(const Reference& reference) const;

  const Node& node;
  const Statement& syntax;
};

void require_uncoindexed(const Expr& expr, std::string_view what);

// The items from `first` on have keywords, each of them once and among those `allowed`.
void require_specifiers(const List& list, std::size_t first, std::string_view owner,
                        std::initializer_list<std::string_view> allowed);

// The name of C_PTR, C_FUNPTR or TEAM_TYPE, whose values mean nothing to another image; else empty.
std::string image_local_type(const Type& type);

// The name of EVENT_TYPE, LOCK_TYPE or NOTIFY_TYPE if the type is or holds one; else empty.
std::string synchronizing_type(const Type& type, bool looks_into_coarrays = true);

bool has_ultimate_component(const Type& type, std::string_view attribute);

// The associate name's variable; nothing if the symbol is none, or stands for a value.
std::optional<Reference> associated_variable(const Symbol* symbol);

}  // namespace cafetto::translator
