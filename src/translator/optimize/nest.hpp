// A nest is a DO loop with all that it holds, or some statements in a row. It has no image control
// and calls nothing impure, so it lies within one segment and no allocation on another image
// changes.
#pragma once

#include "translator/resolve/reference.hpp"
#include "translator/source/source.hpp"

namespace cafetto::translator {

// One index of a DO or DO CONCURRENT construct.
struct Loop {
  const Node* node;
  std::string variable;
  const Expr* first;
  const Expr* last;
  const Expr* stride;  // null for 1
  const Loop* outer;
  bool is_conditional;  // an iteration of the outer loop may not reach it
};

struct RemoteAccess {
  const Node* node;
  Reference reference;
  const Loop* loop;  // the innermost around it, or null
  bool is_put;
  bool is_conditional;   // an iteration of its loop may not make it
  std::string obstacle;  // why it must stay a call of its own, if it must
};

// The obstacle of a section that is assigned as it is.
constexpr std::string_view one_transfer = "it is one transfer already";

// A nest that is not written anew may also have directives, call pure subroutines, and assign
// plain structures.
enum class NestUse : bool { rewriting, ranges };

struct Nest {
  // Throws an Error that says why the statement begins none.
  Nest(const Source& source, const Program& program, const Node& first);
  Nest(const Source& source, const Program& program, const Node& first, const Node& last,
       NestUse use = NestUse::rewriting);
  Nest(const Nest&) = delete;
  Nest& operator=(const Nest&) = delete;

  const Node* first;
  const Node* last;
  std::deque<Loop> loops;  // outer ones first
  std::deque<RemoteAccess> accesses;

  std::size_t statement_count = 0;  // apart from those of loops

  // Variables go by the first name of their designators, or of the selectors behind that.
  Names defined;  // by a put too
  Names defined_locally;
  Names used_locally;
  Names reallocated;  // perhaps
  bool defines_aliased_integer = false;
  bool defines_alias = false;  // of any type
  bool calls_functions = false;
  bool has_branches = false;
};

// A directive may need the loops inside its own to be nested perfectly.
bool is_under_loop_directive(const Source& source, const Node& first);

std::string root_name(const Reference& reference);

// Whether the variable may also be reached under another name.
bool may_have_alias(const Reference& reference);

}  // namespace cafetto::translator
