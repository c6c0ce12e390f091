#include "node/line_merger.hpp"

#include <utility>

#include "support/assert.hpp"

namespace cafetto::node {

void LineMerger::tag_lines(std::size_t count, int first) {
  CAFETTO_ASSERT(count <= unfinished_.size());
  tag_is_due_.assign(count, true);
  first_tag_ = first;
}

void LineMerger::add(std::size_t source, std::string_view text) {
  merge(source, source < tag_is_due_.size() ? std::string_view(tagged(source, text)) : text);
}

std::string LineMerger::tagged(std::size_t source, std::string_view text) {
  const std::string tag =
      "[" + std::to_string(source + static_cast<std::size_t>(first_tag_)) + "] ";
  std::string result;
  for (const char letter : text) {
    if (tag_is_due_[source]) result += tag;
    result += letter;
    tag_is_due_[source] = letter == '\n';
  }
  return result;
}

void LineMerger::merge(std::size_t source, std::string_view text) {
  CAFETTO_ASSERT(source < unfinished_.size());
  CAFETTO_ASSERT(floor_ == nobody ? queue_.empty() : mid_line_ && unfinished_[floor_].empty());
  if (source == floor_) {
    const std::size_t line_end = text.find('\n');
    if (line_end == std::string_view::npos) {
      merged_ += text;
      return;
    }
    merged_ += text.substr(0, line_end + 1);
    text.remove_prefix(line_end + 1);
    mid_line_ = false;
    yield_floor();
  }
  const std::size_t finished = text.rfind('\n') + 1;  // 0 if there is none
  std::string& unfinished = unfinished_[source];
  if (finished != 0) {
    add_lines(unfinished.append(text.substr(0, finished)));
    unfinished.clear();
  }
  unfinished += text.substr(finished);
}

void LineMerger::close(std::size_t source) {
  if (source == floor_) yield_floor();
  const std::string last = std::exchange(unfinished_[source], {});
  if (last.empty()) return;
  add_lines(floor_ == nobody ? last : last + '\n');
}

void LineMerger::reveal(std::size_t source) {
  if (floor_ != nobody || unfinished_[source].empty()) return;
  show(std::exchange(unfinished_[source], {}));
  floor_ = source;
}

void LineMerger::interrupt() { yield_floor(); }

std::string LineMerger::take() { return std::exchange(merged_, {}); }

void LineMerger::add_lines(std::string_view lines) {
  if (floor_ == nobody) {
    show(lines);
  } else {
    queue_ += lines;
  }
}

void LineMerger::show(std::string_view text) {
  if (text.empty()) return;
  if (mid_line_) merged_ += '\n';
  merged_ += text;
  mid_line_ = text.back() != '\n';
}

void LineMerger::yield_floor() {
  floor_ = nobody;
  show(std::exchange(queue_, {}));
}

}  // namespace cafetto::node
