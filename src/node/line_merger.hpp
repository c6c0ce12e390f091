// Merges the text of several sources so that no line holds text from two of them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cafetto::node {

// An unfinished line is held back until reveal() or close(). Once it is shown, its source has the
// floor, and the lines of the others queue until it finishes the line.
class LineMerger {
 public:
  explicit LineMerger(std::size_t sources) : unfinished_(sources) {}

  // From now on the lines of the first `count` sources begin with "[N] ", counted from `first`.
  void tag_lines(std::size_t count, int first = 1);

  void add(std::size_t source, std::string_view text);
  void close(std::size_t source);

  // Shows the source's unfinished line, such as a prompt, unless another has the floor.
  void reveal(std::size_t source);

  // Takes the floor away, at the price of a line break that the source did not write.
  void interrupt();

  [[nodiscard]] std::size_t held_back(std::size_t source) const {
    return unfinished_[source].size();
  }
  [[nodiscard]] std::size_t queued() const { return queue_.size(); }

  // The merged text since the last call.
  std::string take();

 private:
  static constexpr std::size_t nobody = ~std::size_t{0};

  std::string tagged(std::size_t source, std::string_view text);
  void merge(std::size_t source, std::string_view text);
  void add_lines(std::string_view lines);
  void show(std::string_view text);
  void yield_floor();

  std::vector<std::string> unfinished_;
  std::vector<bool> tag_is_due_;
  int first_tag_ = 1;
  std::size_t floor_ = nobody;
  std::string queue_;
  std::string merged_;
  bool mid_line_ = false;
};

}  // namespace cafetto::node
