#include "core/atomics.hpp"

#include <atomic>

#include "node/wait.hpp"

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
    case AtomicOp::compare_exchange:
      if (!word.compare_exchange_strong(expected, value)) node::note_poll();
      return expected;
    case AtomicOp::load: break;
  }
  node::note_poll();
  return word.load();
}

}  // namespace

std::int64_t apply_atomic(const Coarray& coarray, std::size_t offset, int rank,
                          const AtomicAction& action) {
  coarray.check_bounds(offset, action.bytes);
  require_not_failed(rank);
  std::byte* address = coarray.address_on(rank) + offset;
  if (action.bytes == 8) return apply<std::int64_t>(address, action);
  return apply<std::int32_t>(address, action);
}

}  // namespace cafetto::core
