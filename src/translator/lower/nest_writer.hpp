// What the parts of a nest's fast version share: its BLOCK, and the variables in that.
#pragma once

#include "translator/lower/translation.hpp"
#include "translator/optimize/plan.hpp"

namespace cafetto::translator {

class NestWriter {
 public:
  NestWriter(Translation& file, const Plan& plan);

  // Its name differs from those of the statements' own blocks as long as the hint does.
  std::string declare(std::string_view spec, std::string_view hint, const Value& value,
                      std::string_view shape = "");
  std::string integer(std::string_view hint) {
    return declare("integer(8)", hint, {{Category::integer}, 0});
  }

  // A statement or an expression that may name those variables, translated as if at `node`.
  Lines statement(const Node& node, const std::string& statement);
  std::string expression(const Node& node, const std::string& expression);
  [[nodiscard]] Node node_like(const Node& node) {
    return {node.index, 0, {}, &names_, node.construct};
  }

  // Adds the code that finds the loop's range, or clears `is_fast` if that is empty.
  void find_range(const Loop& loop);

  // The values of an affine expression at the ends of its loops' ranges.
  Lines corners(const Expr& expr, const Node& node, const Loop* loop);

  struct Range {
    std::string low;
    std::string high;
    std::string trips;
    Lines bounds;  // first, last and stride, if the nest does not change them
  };

  Translation& file;
  const Plan& plan;

 private:
  Scope names_;
  EditedText header_;

 public:
  Lowering outer;       // of the first statement
  std::string state;    // a cafetto_nest
  std::string is_fast;  // whether the fast version can run, so far
  std::map<const Loop*, Range> ranges;
};

// "@min(a, b)", or "a" alone.
std::string extreme(std::string_view which, Lines values);

}  // namespace cafetto::translator
