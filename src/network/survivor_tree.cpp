#include "network/survivor_tree.hpp"

namespace cafetto::network {
namespace {

int parent_in(const Group& group) {
  for (std::size_t position = group.own_position; position != 0;) {
    position = (position - 1) / 2;
    if (!group.is_gone(group.rank_at(position))) return group.rank_at(position);
  }
  for (std::size_t position = 0; position < group.own_position; ++position) {
    if (!group.is_gone(group.rank_at(position))) return group.rank_at(position);
  }
  return no_rank;
}

}  // namespace

Relatives relatives_in(const Group& group) {
  Relatives relatives{parent_in(group)};
  std::vector<std::size_t> open{relatives.parent == no_rank ? 0 : group.own_position};
  while (!open.empty()) {
    const std::size_t position = open.back();
    open.pop_back();
    if (position >= group.size) continue;
    if (const int rank = group.rank_at(position); position != group.own_position) {
      const bool is_gone = group.is_gone(rank);
      (is_gone ? relatives.passed_over : relatives.children).push_back(rank);
      if (!is_gone) continue;
    }
    open.insert(open.end(), {2 * position + 2, 2 * position + 1});
  }
  return relatives;
}

}  // namespace cafetto::network
