// Tables with an entry for each image, which all images of a machine would otherwise keep alike.
#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "support/wire.hpp"

namespace cafetto::node {

// Returns a copy that lasts for the run. If it fills a page, it is shared with every image that
// passes the same bytes. They need not do so at the same time.
const std::byte* share_table(const std::byte* table, std::size_t bytes);

template <class Entry>
requires std::has_unique_object_representations_v<Entry> std::span<const Entry> share_table(
    const std::vector<Entry>& table) {
  const Bytes bytes = std::as_bytes(std::span(table));
  return {reinterpret_cast<const Entry*>(share_table(bytes.data(), bytes.size())), table.size()};
}

}  // namespace cafetto::node
