#include "node/control_block.hpp"

#include <stdexcept>

#include "os/error.hpp"
#include "os/limits.hpp"
#include "os/memory.hpp"
#include "os/process.hpp"
#include "os/topology.hpp"
#include "support/assert.hpp"

namespace cafetto::node {
namespace {

// The low byte counts changes of meaning that leave the sizes alone.
constexpr std::uint64_t this_layout =
    0xCAFE770ULL << 36U | sizeof(ControlBlock) << 20U | sizeof(ImageRecord) << 8U | 1U;

}  // namespace

std::size_t ControlBlock::size_for(int image_count) {
  return sizeof(ControlBlock) + static_cast<std::size_t>(image_count) * sizeof(ImageRecord);
}

ControlBlock& ControlBlock::create(int object, int image_count) {
  os::grow_shared_object(object, size_for(image_count));
  if (os::overcommit_is_strict() && !os::SharedMemory{object}.reserve({0, size_for(image_count)})) {
    os::throw_errno("reserve shared memory under strict overcommit");
  }
  auto& block = *static_cast<ControlBlock*>(os::map_shared(object, size_for(image_count)));
  block.layout = this_layout;
  block.image_count = image_count;
  block.oversubscribed = image_count > os::usable_cpu_count();
  block.seed = os::random_seed();
  return block;
}

ControlBlock& ControlBlock::open(int object) {
  const auto* header = static_cast<ControlBlock*>(os::map_shared(object, sizeof(ControlBlock)));
  if (header->layout != this_layout) {
    throw std::runtime_error("cafrun and this program come from different versions of Cafetto");
  }
  const std::size_t size = size_for(header->image_count);
  os::unmap({address_of(header), sizeof(ControlBlock)});
  return *static_cast<ControlBlock*>(os::map_shared(object, size));
}

void ControlBlock::record_departure(int index, ImageState state) {
  CAFETTO_ASSERT(index >= 0 && index < image_count && state != ImageState::running);
  ImageState running = ImageState::running;
  if (state == ImageState::failed && image(index).state == running) anyone_failed = true;
  if (!image(index).state.compare_exchange_strong(running, state)) return;
  if (++departures == image_count) end_waiters.wake_after_seq_cst_write();
  for (int other = 0; other < image_count; ++other) {
    ImageRecord& record = image(other);
    record.own_waiters.wake_after_seq_cst_write();
    record.group_waiters.wake_after_seq_cst_write();
    record.lock_waiters.wake_after_seq_cst_write();
  }
}

bool ControlBlock::claim_error(int status) {
  int none = 0;
  // Only the low byte of a status reaches the shell, and an error must not look like success.
  const int visible = status & 0xFF;
  return error_status.compare_exchange_strong(none, visible == 0 ? 1 : visible);
}

}  // namespace cafetto::node
