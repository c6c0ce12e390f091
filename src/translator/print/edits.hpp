// What is to change in a file. Everything else is copied as it was written.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "translator/resolve/program.hpp"

namespace cafetto::translator {

// Statements without indentation, each of any length.
using Lines = std::vector<std::string>;

inline void extend(Lines& lines, const Lines& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}
inline void prepend(Lines& lines, const Lines& more) {
  lines.insert(lines.begin(), more.begin(), more.end());
}

// A statement's text, with parts of it replaced.
class EditedText {
 public:
  explicit EditedText(std::string_view original = {}) : original_(original) {}

  // Supersedes the replacements inside the span.
  void replace(Span span, std::string replacement);
  [[nodiscard]] std::string at(Span span) const;
  [[nodiscard]] std::string whole() const { return at({0, original_.size()}); }
  [[nodiscard]] bool is_changed() const { return !replacements_.empty(); }

 private:
  std::string_view original_;
  std::map<std::size_t, std::pair<std::size_t, std::string>> replacements_;  // by their beginnings
};

using Substitutions = std::map<std::string, std::string, std::less<>>;

// That part of the statement, with other text for the names that begin designators in `expr`.
std::string substituted(const Statement& syntax, Span span, const Expr& expr,
                        const Substitutions& names);

// In the order of output.
struct Edit {
  Lines declarations;  // straight behind the statement before, ahead of all directives
  Lines prologue;      // ahead of the statement's executable directives
  Lines opening;       // ahead of the directive of a loop or an atomic update
  Lines unlabelled;    // what a branch to the statement does not execute
  Lines before;
  std::optional<Lines> instead;
  Lines after;
  std::map<const Construct*, Lines> closing;  // behind each construct that ends here

  template <class Visit>
  void for_each_line(const Visit& visit) {
    for (Lines* lines : {&declarations, &prologue, &opening, &unlabelled, &before, &after}) {
      for (std::string& line : *lines) visit(line);
    }
    for (std::size_t i = 0; instead && i < instead->size(); ++i) visit((*instead)[i]);
    for (auto& [construct, lines] : closing) {
      for (std::string& line : lines) visit(line);
    }
  }
};

struct Edits {
  std::map<std::size_t, Edit> statements;  // by index
  Lines appendix;                          // further program units

  Edit& of(const Node& node) { return statements[node.index]; }
};

// Not a statement: the lines behind it count as those of that node.
constexpr char marker_sign = '^';
inline std::string marker_of(const Node& node) { return marker_sign + std::to_string(node.index); }

// The source with the edits, in its own form. Line markers give each statement its user's line.
std::string print(const Source& source, const Program& program, const Edits& edits,
                  bool with_markers);

}  // namespace cafetto::translator
