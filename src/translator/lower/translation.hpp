// The translation of one file, and of one statement in it.
#pragma once

#include <map>
#include <set>

#include "translator/lower/block.hpp"
#include "translator/optimize/choice.hpp"
#include "translator/resolve/modules.hpp"
#include "translator/resolve/reference.hpp"

namespace cafetto::translator {

// What replaces a statement; nothing if changing its text is enough.
using Replacement = std::optional<Lines>;

struct Translation {
  // A name that no other statement's has.
  std::string new_name(std::string_view hint) { return text("cafetto_", hint, "_", ++name_count); }

  // A statement label that nothing else in the scope's procedure has.
  int new_label(Scope& scope);

  // Puts lines before a construct and behind it. Later ones go inside earlier ones.
  void enclose(const Construct& construct, const Lines& opening, const Lines& closing);
  // Gives a DO loop that ends at a label an END DO, so that something can follow its last
  // statement.
  void end_with_end_do(const Construct& loop);
  // Adds a statement where the scope's USE statements may stand.
  void add_use(const Scope& scope, const std::string& statement);

  const Source& source;
  Program& program;
  Modules& modules;
  bool is_checked = false;  // see instrument/instrument.hpp
  Edits edits;
  std::map<std::size_t, EditedText> texts;  // of the statements that open constructs, by index
  std::map<const Symbol*, std::string> cobound_variables;
  std::map<const Scope*, std::set<std::string>> uses;
  std::set<const Construct*> unlabelled_loops;
  std::set<const Construct*> nested_ifs;  // whose later blocks belong to an inner IF without a name
  std::set<const Scope*> impure_procedures;      // which put, or get volatile data
  std::map<const Scope*, Names> late_variables;  // see late_declarations.hpp
  std::map<const Scope*, Lines> release_marks;   // of its local coarrays
  std::set<std::string> helpers;                 // those in the appendix
  std::map<const Scope*, int> latest_labels;
  int name_count = 0;
};

// How a statement uses a variable.
enum class Use {
  read,
  argument,           // is only read, and as its declared type
  modified_argument,  // may also be defined
  defined,            // is read and then assigned to
};

// What the functions of this folder share while they rewrite a statement.
struct Lowering {
  Lowering(Translation& file, const Node& node, const Statement& syntax, EditedText& text)
      : file(file), node(node), syntax(syntax), scope(*node.scope), text(text) {}

  // Rewrites the expression, if that has not been done, and returns its new text.
  std::string operator()(const Expr& expr, Use use = Use::read);
  // The same as an integer(8).
  std::string wide(const Expr& expr);

  [[nodiscard]] Reference resolve(const Expr& designator) const {
    return translator::resolve(designator, scope);
  }
  // Whether only pure procedures may be called here.
  [[nodiscard]] bool is_pure() const;
  // Refuses where no statement can be put before this one.
  void require_block(std::string_view what) const;

  Translation& file;
  const Node& node;
  const Statement& syntax;  // the node's, its action, or one made up in its place
  Scope& scope;
  EditedText& text;
  Block block;
  std::string_view without_block;       // if there can be none, names the place
  bool prefers_expression = false;      // to a block, for scalar gets
  std::vector<std::string> conditions;  // an assignment happens only if these hold
  std::set<const Expr*> may_be_absent;  // actual arguments that need not be allocated
  std::set<const Expr*> rewritten;
  std::deque<Expr> made_up;  // must last as long as `rewritten`
};

// Parses and translates an action statement as if it stood at `node`.
Lines lower_made_up(Translation& file, const Node& node, const std::string& statement);

// The same for an expression before which no statement can stand.
std::string lower_made_up_expression(Translation& file, const Node& node,
                                     const std::string& expression,
                                     std::string_view place = "a cobound");

// Fills file.edits. What cannot be translated goes to the program's diagnostics.
void lower(Translation& file, Plans& plans);

}  // namespace cafetto::translator
