#include "core/coordination/atomics.hpp"

#include <atomic>

#include "core/coordination/segment.hpp"
#include "core/data/read_ahead.hpp"
#include "core/data/transfer.hpp"
#include "core/job/departures.hpp"
#include "core/job/observer.hpp"
#include "core/job/remote.hpp"
#include "support/assert.hpp"

namespace cafetto::core {
namespace {

template <class Word>
Word apply(std::byte* address, const AtomicAction& action) {
  const std::atomic_ref<Word> word(*reinterpret_cast<Word*>(address));
  const auto value = static_cast<Word>(action.value);
  auto expected = static_cast<Word>(action.expected);
  switch (action.op) {
    case AtomicOp::exchange: return word.exchange(value);
    case AtomicOp::add: return word.fetch_add(value);
    case AtomicOp::bit_and: return word.fetch_and(value);
    case AtomicOp::bit_or: return word.fetch_or(value);
    case AtomicOp::bit_xor: return word.fetch_xor(value);
    case AtomicOp::compare_exchange: word.compare_exchange_strong(expected, value); return expected;
    case AtomicOp::load: break;
  }
  return word.load();
}

std::int64_t apply_at(std::byte* address, const AtomicAction& action) {
  CAFETTO_ASSERT(action.bytes == 4 || action.bytes == 8);
  return action.bytes == 8 ? apply<std::int64_t>(address, action)
                           : apply<std::int32_t>(address, action);
}

struct FarAtomic {
  std::byte* address;
  AtomicAction action;
};

std::int64_t apply_requested(Reader& message) {
  const auto [address, action] = message.read<FarAtomic>();
  require_in_message(action.op <= AtomicOp::bit_xor && (action.bytes == 4 || action.bytes == 8),
                     "its atomic operation is unknown");
  require_own_word(address, action.bytes);
  return apply_at(address, action);
}

void apply_for_caller(int /*caller*/, Reader& arguments, Buffer& results) {
  results.write(apply_requested(arguments));
}

void on_atomic(int /*sender*/, Reader& payload) { apply_requested(payload); }

// An update that returns nothing does not wait. Atomics stay sequentially consistent because the
// next one on any other image waits for it, a load too.
[[gnu::noinline]] std::int64_t apply_anywhere(int rank, std::byte* address,
                                              const AtomicAction& action) {
  if (action.op == AtomicOp::load) {
    if (network::may_have_unconfirmed) network::confirm(Effect::atomic, rank);
  } else {  // an earlier SYNC IMAGES or event may have left puts unconfirmed, and this may signal
    end_segment(rank, Effect::data);
  }
  if (is_within_reach(rank, address)) return apply_at(address, action);
  if (!action.reveals_value && !is_on_node(rank)) {
    network::send(rank, Effect::atomic, on_atomic, FarAtomic{address, action});
    return 0;
  }
  RemoteCall call(apply_for_caller);
  call.arguments().write(FarAtomic{address, action});
  return call.call(rank).read<std::int64_t>();
}

std::int64_t apply_on(int rank, std::byte* address, const AtomicAction& action) {
  const bool is_plain = !job.spans_nodes && node::here.mapping.contains(address);
  return is_plain ? apply_at(address, action) : apply_anywhere(rank, address, action);
}

[[gnu::noinline]] std::int64_t apply_observed(int rank, std::byte* address,
                                              const AtomicAction& action) {
  const SyncPoint point{SyncPoint::Kind::atomic, rank, offset_on(rank, address_of(address))};
  const Use use = action.op == AtomicOp::load ? Use::atomic_read : Use::atomic_write;
  const Section variable(address, {.bytes = action.bytes});
  observe_transfer(rank, use, &variable, nullptr);
  if (is_write(use)) observer->release(point);
  const std::int64_t before = apply_on(rank, address, action);
  if (action.reveals_value) observer->acquire(point, 1);
  return before;
}

void note_if_polling(const AtomicAction& action) {
  if (action.op == AtomicOp::load || action.op == AtomicOp::compare_exchange) node::note_poll();
}

}  // namespace

std::int64_t apply_atomic(std::byte* address, const AtomicAction& action) {
  note_if_polling(action);
  return apply_at(address, action);
}

std::int64_t apply_atomic(const Coarray& coarray, std::size_t offset, int rank,
                          const AtomicAction& action) {
  coarray.check_bounds(offset, action.bytes);
  require_not_failed(rank);
  note_if_polling(action);
  std::byte* address = coarray.address_on(rank) + offset;
  const std::int64_t before =
      observer == nullptr ? apply_on(rank, address, action) : apply_observed(rank, address, action);
  // It may have changed kept bytes, or told the program that others have.
  if (has_read_ahead.load(std::memory_order_relaxed)) outdate_caches();
  return before;
}

}  // namespace cafetto::core
