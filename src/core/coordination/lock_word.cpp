#include "core/coordination/lock_word.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <optional>
#include <set>

#include "core/job/departures.hpp"
#include "core/job/remote.hpp"
#include "network/endpoint.hpp"

namespace cafetto::core {
namespace {

// Below these a word holds its owner's rank plus one, so that zeroed memory is unlocked.
constexpr std::int64_t has_queue = std::int64_t{1} << 32;
constexpr std::int64_t is_unclaimed = std::int64_t{1} << 33;  // by an owner within reach

int owner_in(std::int64_t word) { return static_cast<int>(word % has_queue) - 1; }

std::atomic<std::int64_t>& lock_word(int home, std::size_t offset) {
  return *reinterpret_cast<std::atomic<std::int64_t>*>(address_at(home, offset));
}

// For handlers.
struct LockQueues {
  std::map<std::size_t, std::deque<int>> waiting;      // here, by offset
  std::multiset<std::pair<int, std::size_t>> granted;  // to this image, by home and offset
};

LockQueues& lock_queues() {
  static auto* const instance = new LockQueues;
  return *instance;
}

// Nothing if the word has flags, which only its home may change.
std::optional<int> hand_over_plainly(int home, std::size_t offset, int from, int to) {
  auto& word = lock_word(home, offset);
  std::int64_t seen = word.load(std::memory_order_relaxed);  // waiters only read the line
  if (seen == from + 1 && word.compare_exchange_strong(seen, to + 1)) {
    if (to == nobody) record_of(home).lock_waiters.wake_after_seq_cst_write();
    return from;
  }
  return owner_in(seen) != from ? std::optional(owner_in(seen)) : std::nullopt;
}

void on_turn(int sender, Reader& payload) {
  lock_queues().granted.emplace(sender, payload.read<std::size_t>());
}

// For a word with flags, which nobody else writes but to claim a turn.
void pass_on(std::size_t offset, int to) {
  std::deque<int>& queue = lock_queues().waiting[offset];
  std::erase_if(queue, [](int rank) { return state_of(rank) == ImageState::failed; });
  const bool is_turn = to == nobody && !queue.empty();
  if (is_turn) {
    to = queue.front();
    queue.pop_front();
  }
  const bool is_near =
      is_turn && (to == job.rank ||
                  (is_on_node(to) && node::here.mapping.contains(address_at(job.rank, offset))));
  lock_word(job.rank, offset) =
      (to + 1) | (queue.empty() ? 0 : has_queue) | (is_near ? is_unclaimed : 0);
  if (queue.empty()) lock_queues().waiting.erase(offset);
  record_of(job.rank).lock_waiters.wake_after_seq_cst_write();
  if (is_turn && !is_near) network::send(to, network::Effect::count, on_turn, offset);
}

std::size_t read_lock_offset(Reader& arguments) {
  const auto offset = arguments.read<std::size_t>();
  require_own_word(address_at(job.rank, offset), sizeof(std::int64_t));
  return offset;
}

int read_owner(Reader& message) {
  const int rank = message.read<int>();
  require_in_message(rank >= nobody && rank < job.size, "it gives a lock to no image");
  return rank;
}

void hand_over_here(int /*caller*/, Reader& arguments, Buffer& results) {
  const std::size_t offset = read_lock_offset(arguments);
  const int from = read_owner(arguments);
  const int to = read_owner(arguments);
  if (const auto owner = hand_over_plainly(job.rank, offset, from, to))
    return results.write(*owner);
  require_in_message(job.spans_nodes, "its lock has a queue on one node");
  const network::HandlerScope scope;
  const std::optional<int> owner = hand_over_plainly(job.rank, offset, from, to);
  if (!owner) pass_on(offset, to);
  results.write(owner.value_or(from));
}

void take_or_queue_here(int caller, Reader& arguments, Buffer& results) {
  const std::size_t offset = read_lock_offset(arguments);
  const network::HandlerScope scope;
  auto& word = lock_word(job.rank, offset);
  std::int64_t seen = word.load();
  while (!word.compare_exchange_weak(seen, seen == 0 ? caller + 1 : seen | has_queue)) continue;
  if (seen != 0) lock_queues().waiting[offset].push_back(caller);
  results.write(owner_in(seen));
}

void leave_queue_here(int caller, Reader& arguments, Buffer& results) {
  const std::size_t offset = read_lock_offset(arguments);
  const network::HandlerScope scope;
  std::deque<int>& queue = lock_queues().waiting[offset];
  const auto entry = std::ranges::find(queue, caller);
  results.write<int>(entry != queue.end() ? 1 : 0);
  if (entry != queue.end()) queue.erase(entry);
  if (!queue.empty()) return;
  lock_queues().waiting.erase(offset);
  lock_word(job.rank, offset) &= ~has_queue;
}

}  // namespace

int LockWord::hand_over(int from, int to) const {
  if (is_within_reach(home_, address_at(home_, offset_))) {
    if (const auto owner = hand_over_plainly(home_, offset_, from, to)) return *owner;
  }
  RemoteCall call(hand_over_here);
  call.arguments().write(offset_);
  call.arguments().write(from);
  call.arguments().write(to);
  Reader results = call.call(home_);
  return read_owner(results);
}

int LockWord::take_or_queue() const {
  RemoteCall call(take_or_queue_here);
  call.arguments().write(offset_);
  Reader results = call.call(home_);
  return read_owner(results);
}

bool LockWord::claim_turn() const {
  if (!is_within_reach(home_, address_at(home_, offset_))) {
    const network::HandlerScope scope;
    return !lock_queues().granted.extract({home_, offset_}).empty();
  }
  auto& word = lock_word(home_, offset_);
  std::int64_t seen = word.load(std::memory_order_relaxed);
  return owner_in(seen) == job.rank && (seen & is_unclaimed) != 0 &&
         word.compare_exchange_strong(seen, seen & ~is_unclaimed);
}

bool LockWord::leave_queue() const {
  RemoteCall call(leave_queue_here);
  call.arguments().write(offset_);
  return call.call(home_).read<int>() != 0;
}

}  // namespace cafetto::core
