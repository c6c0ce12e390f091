// Turns WHERE constructs into single statements, between which others can stand.
#pragma once

#include <functional>

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// Each block of a WHERE construct gets a variable that says where it is in control, and each
// construct one that says where none of its blocks has been so far.
class WhereFlattener {
 public:
  // Gives the lines for an ALLOCATE, or a WHERE statement whose mask is such a variable.
  using Finish = std::function<Lines(const Node&, const std::string& statement)>;

  WhereFlattener(Translation& file, int rank, Finish finish)
      : file_(file), shape_(colons(rank)), finish_(std::move(finish)) {}

  // For a WHERE statement, or for each statement of a construct in turn.
  Lines replace(const Node& node, const Statement& syntax);

 private:
  struct Level {
    std::string control;
    std::string pending;
  };

  void run(const Node& node, const std::string& statement) {
    extend(lines_, finish_(node, statement));
  }
  void open(const Node& node, const Statement& syntax);
  void narrow(const Node& node, const Statement& syntax, const std::string& within);
  void close();

  Translation& file_;
  std::string shape_;
  Finish finish_;
  std::vector<Level> levels_;
  Lines lines_;
};

// It may be unknown_rank.
int rank_of_where(const Program& program, const Construct& construct);

}  // namespace cafetto::translator
