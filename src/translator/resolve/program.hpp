// A file's statements, with the scopes and constructs that they stand in.
#pragma once

#include <deque>
#include <vector>

#include "translator/parse/syntax.hpp"
#include "translator/resolve/symbols.hpp"
#include "translator/source/source.hpp"

namespace cafetto::translator {

struct Construct {
  Node* first;
  Construct* outer;  // in the same procedure
  int label = 0;     // at which a DO loop ends
  Node* last = nullptr;
  std::vector<Node*> dividers;
  Scope* scope = nullptr;  // of a BLOCK, or of the associate names

  [[nodiscard]] Form form() const;
};

struct Node {
  std::size_t index;  // in Source::statements
  int label;
  Statement syntax;
  // In which its expressions are evaluated; for a heading, the unit that it opens.
  Scope* scope = nullptr;
  // The one that it opens, divides or closes, or else the innermost around it.
  Construct* construct = nullptr;
  Symbol* type = nullptr;  // whose definition it is part of
  bool is_statement_function = false;
};

inline Form Construct::form() const { return first->syntax.form; }

// For a statement that opens a construct, the one around that.
inline const Construct* construct_around(const Node& node) {
  const Construct* construct = node.construct;
  return construct != nullptr && construct->first == &node ? construct->outer : construct;
}

struct Diagnostic {
  std::size_t statement;
  std::string message;
};

class Program {
 public:
  // Reads all declarations. The source must outlive it.
  Program(const Source& source, Modules& modules);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  // Runs `action`, and notes what it refuses against that statement.
  template <class Action>
  void attempt(const Node& node, const Action& action) {
    try {
      action();
    } catch (const Error& error) {
      diagnostics.push_back({node.index, error.what()});
    }
  }

  // The statement with that label in the scope's procedure; null if there is none.
  [[nodiscard]] const Node* labelled(Scope& scope, int label) const;

  std::deque<Node> nodes;
  std::deque<Scope> scopes;
  std::deque<Construct> constructs;
  std::unordered_map<std::string, const Symbol*> externals;  // the procedures outside all units
  std::vector<Diagnostic> diagnostics;

 private:
  std::map<std::pair<const Scope*, int>, const Node*> labels_;
};

}  // namespace cafetto::translator
