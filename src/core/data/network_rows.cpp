#include "core/data/network_rows.hpp"

#include <algorithm>
#include <optional>

namespace cafetto::core {
namespace {

std::optional<transport::Rows> as_rows(const Section& section) {
  transport::Rows rows{.first = section.base, .bytes = section.type.bytes, .count = 1};
  for (const Dim& dim : section) {
    if (dim.offsets != nullptr) return std::nullopt;
    if (dim.extent == 1) continue;
    if (rows.count != 1 || dim.stride <= 0) return std::nullopt;
    const auto extent = static_cast<std::size_t>(dim.extent);
    if (std::cmp_equal(dim.stride, rows.bytes)) {
      rows.bytes *= extent;
    } else {
      rows.count = extent;
      rows.stride = static_cast<std::size_t>(dim.stride);
    }
  }
  return rows;
}

}  // namespace

std::size_t put_rows(int rank, network::Handler handler, Bytes head, const Section& from) {
  const std::size_t size = from.type.bytes;
  const std::size_t overhead = head.size() + 2 * sizeof(std::size_t);
  if (overhead + size > network::largest_payload() / 4) return 0;
  const std::size_t room = network::largest_payload() - overhead;
  std::optional<transport::Rows> rows = as_rows(from);
  if (!rows || from.bytes() <= room) return 0;
  if (rows->count == 1) {
    rows->stride = rows->bytes = room / size * size;
  } else {
    rows->count = room / rows->bytes;
  }
  if (rows->count == 0 || !network::reads_in_place(*rows)) return 0;

  const std::size_t step = rows->count * rows->bytes / size;
  std::size_t done = 0;
  for (Buffer start; done + step <= from.count(); done += step) {
    start.clear();
    start.write_bytes(head.data(), head.size());
    start.write(done);
    start.write(step);
    network::Record(rank, network::Effect::data).push_rows(handler, start.bytes(), *rows);
    rows->first += rows->count * rows->stride;
    network::poll();
  }
  return done;
}

}  // namespace cafetto::core
