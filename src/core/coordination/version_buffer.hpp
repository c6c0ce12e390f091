// A multi-version buffer: a stream of values from each image to at most one other, in which the
// producer may run a fixed number of versions ahead of its consumer.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/coordination/events.hpp"
#include "core/data/coarray.hpp"
#include "core/data/section.hpp"

namespace cafetto::core {

class VersionBuffer {
 public:
  // Collective over the current team, as is close(). `consumer` is an image, or 0 for none.
  VersionBuffer(std::size_t version_bytes, int versions, int consumer);
  void close();

  // Waits only while all versions are taken. For `may_give_up`, see wait_for_event().
  void commit(const Section& value, bool may_give_up);

  // Waits for the oldest version, which must have the size of `value`, and frees it.
  void retrieve(const Section& value, bool may_give_up);

 private:
  [[nodiscard]] Counter counter(std::size_t index) const;
  [[nodiscard]] std::size_t slot_offset(std::uint64_t version) const;
  void require_open() const;

  Coarray storage_;
  std::size_t version_bytes_;
  std::uint64_t versions_;
  int consumer_;
  int producer_ = -1;
  std::uint64_t committed_ = 0;
  std::uint64_t retrieved_ = 0;
};

}  // namespace cafetto::core
