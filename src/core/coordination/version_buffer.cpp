#include "core/coordination/version_buffer.hpp"

#include <algorithm>

#include "core/coordination/allocation.hpp"
#include "core/coordination/atomics.hpp"
#include "core/coordination/collectives.hpp"
#include "core/data/copy.hpp"
#include "core/data/transfer.hpp"
#include "core/job/departures.hpp"
#include "support/assert.hpp"

namespace cafetto::core {
namespace {

// The storage: two counters of two lines each, the producer's rank plus one, and then the slots,
// each a line that holds the value's size and then the value.
enum : std::uint8_t { filled, freed };
constexpr std::size_t producer_offset = 4 * cache_line;
constexpr std::size_t first_slot = 5 * cache_line;

}  // namespace

VersionBuffer::VersionBuffer(std::size_t version_bytes, int versions, int consumer)
    : version_bytes_(version_bytes),
      versions_(static_cast<std::uint64_t>(versions)),
      consumer_(consumer == 0 ? -1 : current_team().rank_of(consumer)) {
  if (versions < 1) fault("a buffer needs at least one version, not ", versions);
  if (version_bytes > SIZE_MAX / 2 / versions_)
    fault("the size of a version is negative or absurd");
  allocate_coarray(storage_, slot_offset(versions_ - 1) + cache_line + version_bytes);
  std::byte* own = storage_.address_on(job.rank);
  std::fill_n(own, first_slot, std::byte{0});
  synchronize(current_team());
  if (consumer_ >= 0 && apply_atomic(storage_, producer_offset, consumer_,
                                     {AtomicOp::exchange, 8, job.rank + 1}) != 0) {
    fault("two images name image ", consumer, " as their consumer");
  }
  synchronize(current_team());
  producer_ = static_cast<int>(*reinterpret_cast<std::int64_t*>(own + producer_offset)) - 1;
}

void VersionBuffer::close() {
  if (storage_.team == nullptr) return;  // END TEAM has done it
  synchronize(current_team());
  release_coarray(storage_);
}

void VersionBuffer::commit(const Section& value, bool may_give_up) {
  require_open();
  const std::size_t bytes = value.bytes();
  if (consumer_ < 0) fault("this image has no consumer");
  if (bytes > version_bytes_) {
    fault("the value has ", bytes, " bytes, but a version holds ", version_bytes_);
  }
  if (committed_ >= versions_) wait_for_event(counter(freed), 1, may_give_up);
  std::byte* slot = storage_.address_on(consumer_) + slot_offset(committed_++);
  const ElementType size_type{.bytes = sizeof bytes};
  require_not_failed(consumer_);
  put(consumer_, {slot, size_type}, Section::packed(&bytes, size_type, 1));
  put(consumer_, Section::packed(slot + cache_line, value.type, value.count()), value);
  notify(counter(filled), consumer_);
}

void VersionBuffer::retrieve(const Section& value, bool may_give_up) {
  require_open();
  if (producer_ < 0) fault("no image names this one as its consumer");
  wait_for_event(counter(filled), 1, may_give_up);
  const std::byte* slot = storage_.address_on(job.rank) + slot_offset(retrieved_++);
  const std::size_t bytes = *reinterpret_cast<const std::size_t*>(slot);
  if (bytes != value.bytes()) {
    fault("the version has ", bytes, " bytes, but the variable has ", value.bytes());
  }
  unpack(value, 0, value.count(), slot + cache_line);
  notify(counter(freed), producer_);
}

Counter VersionBuffer::counter(std::size_t index) const {
  CAFETTO_ASSERT(index == filled || index == freed);
  const std::size_t start = storage_.offset + 2 * index * cache_line;
  return {start, start + cache_line};
}

std::size_t VersionBuffer::slot_offset(std::uint64_t version) const {
  return first_slot + version % versions_ * (cache_line + round_up(version_bytes_, cache_line));
}

void VersionBuffer::require_open() const {
  if (storage_.team == nullptr) fault("the buffer went away at END TEAM");
}

}  // namespace cafetto::core
