#include "network/messaging.hpp"

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "network/rings.hpp"
#include "support/settings.hpp"

namespace cafetto::network {
namespace {

using transport::Place;

// Shows another thread which call is under way.
class WatchedMemory final : public transport::RemoteMemory {
 public:
  explicit WatchedMemory(RemoteMemory& library) : library_(library) {}

  std::byte* attach(std::size_t bytes) override { return library_.attach(bytes); }
  [[nodiscard]] std::size_t largest_put() const override { return library_.largest_put(); }
  [[nodiscard]] bool orders_for_free() const override { return library_.orders_for_free(); }
  void progress() override { library_.progress(); }

  void put(Place to, const std::byte* data, std::size_t size) override {
    const Call call(*this, to.rank);
    library_.put(to, data, size);
  }
  void put_first_word_last(Place to, const std::byte* data, std::size_t size) override {
    const Call call(*this, to.rank);
    library_.put_first_word_last(to, data, size);
  }
  [[nodiscard]] bool reads_in_place(const transport::Rows& rows) const override {
    return puts_in_place_ && library_.reads_in_place(rows);
  }
  void put_rows(Place to, const transport::Rows& rows) override {
    const Call call(*this, to.rank);
    library_.put_rows(to, rows);
  }
  void fence(int rank) override {
    const Call call(*this, rank);
    library_.fence(rank);
  }
  std::uint64_t fetch_add(Place word, int amount) override {
    const Call call(*this, word.rank);
    return library_.fetch_add(word, amount);
  }
  bool exceeds(Place own_word, std::uint64_t value) override {
    return library_.exceeds(own_word, value);
  }

  std::optional<int> find_stuck_call(long limit) {
    const std::uint64_t steps = steps_.load(std::memory_order_acquire);
    if (std::exchange(steps_seen_, steps) != steps || steps % 2 == 0) stuck_checks_ = 0;
    if (++stuck_checks_ <= limit) return std::nullopt;
    return target_.load(std::memory_order_relaxed);
  }

 private:
  struct Call {
    Call(WatchedMemory& memory, int target) : memory(memory) {
      memory.target_.store(target, std::memory_order_relaxed);
      memory.step();
    }
    ~Call() { memory.step(); }
    WatchedMemory& memory;
  };

  void step() {
    steps_.store(steps_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }

  RemoteMemory& library_;
  bool puts_in_place_ = flag_setting(Setting::put_in_place);
  std::atomic<std::uint64_t> steps_ = 0;  // odd during a call
  std::atomic<int> target_ = -1;
  std::uint64_t steps_seen_ = 0;
  long stuck_checks_ = 0;
};

WatchedMemory* watched = nullptr;

std::size_t rings_per_pool(int size) {
  return static_cast<std::size_t>(
      std::min<long>(size, number_setting(Setting::network_buffer_mib)));
}

}  // namespace

std::size_t largest_segment(int size) { return RingLayout{rings_per_pool(size)}.segment_bytes(); }

transport::Messages& open_messages(transport::Transport& transport) {
  if (transport::Messages* messages = transport.messages()) return *messages;
  const std::size_t own_count = rings_per_pool(transport.size());
  std::vector<std::size_t> counts(static_cast<std::size_t>(transport.size()));
  const auto gather = [&] { transport.allgather(&own_count, counts.data(), sizeof own_count); };
  gather();
  watched = new WatchedMemory(*transport.remote_memory());
  static auto* const rings =
      new Rings(*watched, transport.rank(), transport.size(), {std::ranges::min(counts)});
  gather();  // as a barrier
  return *rings;
}

bool library_may_wait() { return watched != nullptr; }

std::optional<int> find_stuck_call(long limit) { return watched->find_stuck_call(limit); }

}  // namespace cafetto::network
