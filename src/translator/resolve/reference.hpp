// What designators and procedure references mean, and the types and ranks of expressions.
#pragma once

#include "translator/resolve/program.hpp"

namespace cafetto::translator {

struct Value {
  Type type;
  int rank = unknown_rank;
};

// A part of a designator that names data.
struct Step {
  const Part* part;
  const Symbol* symbol;  // null for a name that is not declared
  const List* subscripts = nullptr;
  const List* substring = nullptr;
  int rank = 0;  // that this part gives the designator
  bool has_vector = false;

  [[nodiscard]] bool has(std::string_view attribute) const {
    return symbol != nullptr && symbol->has(attribute);
  }
};

// A procedure that a reference may invoke.
struct Candidate {
  const Symbol* procedure;
  std::size_t passed_object = std::string::npos;  // its position among the dummy arguments

  // Null if there is none for that actual argument.
  [[nodiscard]] const Symbol* dummy_for(const std::vector<Expr>& actuals, const Expr& actual) const;
  [[nodiscard]] const Symbol* dummy_for(const List& arguments, const Expr& actual) const {
    return dummy_for(arguments.items, actual);
  }
};

struct Reference : Value {
  enum class Ending {
    data,
    complex_part,
    inquiry,      // %kind or %len
    call,         // the last part is a procedure, and any steps lead to its object
    constructor,  // of a structure
    unknown,      // a component that we know nothing of
  };

  [[nodiscard]] bool is_variable() const {
    return ending == Ending::data || ending == Ending::complex_part;
  }
  // The step with the image selector.
  [[nodiscard]] const Step* coindexed() const;
  // The step that names a coarray; the last one, though a valid program has no more.
  [[nodiscard]] const Step* coarray() const;
  // Whether it is a coarray, or a subobject that is one too.
  [[nodiscard]] bool is_coarray() const;
  // A name or a component without subscripts or a substring.
  [[nodiscard]] bool is_whole() const;
  [[nodiscard]] bool is_volatile() const {
    return std::ranges::any_of(steps, [](const Step& step) { return step.has("volatile"); });
  }

  const Expr* expr = nullptr;
  std::vector<Step> steps;
  Type object_type;  // of the last step
  Ending ending = Ending::data;
  std::string intrinsic;              // if that is what it calls
  std::vector<Candidate> candidates;  // empty if the interface is implicit or unknown
};

// `is_called` is for a CALL statement, whose procedure needs no parentheses.
Reference resolve(const Expr& designator, const Scope& scope, bool is_called = false);

Value value_of(const Expr& expr, const Scope& scope);

// What the interface blocks of an operator, or of assignment, may invoke for these operands.
std::vector<Candidate> specifics_for(const std::string& generic, const std::vector<Expr>& operands,
                                     const Scope& scope);

// Whether `variable = value` may invoke a procedure.
bool may_be_defined_assignment(const Value& variable, const Value& value, const Scope& scope);

// Declares the associate names of all constructs, once all procedures are known.
void resolve_associations(Program& program);

}  // namespace cafetto::translator
