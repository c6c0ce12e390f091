// STAT=, ERRMSG= and the other optional arguments of the runtime's procedures.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// Passes the program's variables, of any kind and length, through ones that the runtime knows.
class Status {
 public:
  // Either may be null.
  Status(Lowering& lowering, const Expr* stat, const Expr* errmsg);
  // From the statement's own list.
  explicit Status(Lowering& lowering);

  // "stat=..., errmsg=..."; empty without STAT=.
  [[nodiscard]] std::string arguments() const;
  // Copies the outcome to the program's variables. With `only_errors`, success leaves them alone.
  void deliver(bool only_errors = false);

  std::string code;  // empty without STAT=

 private:
  Lowering& lowering_;
  const Expr* stat_;
  const Expr* errmsg_;
  std::string message_;
  std::string presence_;  // of the STAT argument, if it may be absent
};

// "name=value" as an integer(8), which is absent if the actual argument is. Empty for null.
std::string optional_integer(Lowering& lowering, std::string_view name, const Expr* actual);

// "variable = value", converted to the integer variable's kind.
void assign_integer(Lowering& lowering, const Expr& variable, const std::string& value,
                    const std::string& condition = "");

}  // namespace cafetto::translator
