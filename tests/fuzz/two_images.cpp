#include "two_images.hpp"

#include <sys/mman.h>

#include <array>
#include <deque>
#include <numeric>

#include "core/coordination/atomics.hpp"
#include "core/coordination/events.hpp"
#include "core/coordination/locks.hpp"
#include "core/coordination/team_link.hpp"
#include "core/data/network_sections.hpp"
#include "core/job/departures.hpp"
#include "network/endpoint_state.hpp"
#include "network/losses.hpp"
#include "os/memory.hpp"

namespace cafetto::fuzz {
namespace {

using core::job;
using core::Section;
using Data = std::vector<std::byte>;

constexpr std::size_t bytes_per_image = 32 * kib;
constexpr int silent_image = 2;

bool is_started = false;
bool was_refused = false;

struct Unanswered {};

// An image's messages arrive at once, and the process acts as their receiver while they run.
class Loop final : public transport::Transport, public transport::Messages {
 public:
  void restart(std::span<const Edit> edits) {
    edits_ = edits;
    queue_.clear();
    count_ = idle_polls_ = 0;
  }

  [[nodiscard]] bool is_empty() const { return queue_.empty(); }

  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int size() const override { return 3; }
  Messages* messages() override { return this; }
  void allgather(const void* /*own*/, void* /*all*/, std::size_t /*bytes*/) override {}
  bool communicator(const int* /*ranks*/, int /*count*/, int& /*handle*/) override { return false; }
  void close() override {}
  void abort(int /*status*/) override {}

  [[nodiscard]] std::size_t largest_message() const override { return 4 * kib; }
  [[nodiscard]] bool survives_losses() const override { return true; }

  void send(int to, std::byte* data, std::size_t size) override {
    sent_.push_back(data);
    if (to == silent_image) return;
    queue_.push_back({1 - to, to, {data, data + size}});
    for (const Edit& edit : edits_) {
      if (edit.message == count_) apply(edit, queue_.back());
    }
    ++count_;
  }

  std::byte* next_sent() override {
    if (sent_.empty()) return nullptr;
    std::byte* data = sent_.back();
    sent_.pop_back();
    return data;
  }

  bool receive(transport::Message& message) override {
    if (queue_.empty()) {
      if (++idle_polls_ > 8) {
        network::declare_lost(1);  // so that no destructor waits for it again
        throw Unanswered{};
      }
      return false;
    }
    const Letter& letter = queue_.front();
    current_ = Data(letter.data);  // of the exact size, for the sanitizer
    job.rank = letter.receiver;
    message = {letter.sender, current_.data(), current_.size()};
    queue_.pop_front();
    return true;
  }

  void release(const transport::Message& /*message*/) override { job.rank = 0; }

 private:
  struct Letter {
    int sender;
    int receiver;
    Data data;
  };

  void apply(const Edit& edit, Letter& letter) {
    Data& data = letter.data;
    const std::size_t words = data.size() / 8;
    std::uint64_t no_word = 0;
    std::uint64_t& word =
        words == 0 ? no_word : reinterpret_cast<std::uint64_t*>(data.data())[edit.place % words];
    switch (edit.kind % Edit::kinds) {
      case Edit::cut:
        data.resize(data.size() - std::min<std::size_t>(edit.place, data.size()));
        break;
      case Edit::lengthen: data.resize(data.size() + edit.place % 64, std::byte(edit.value)); break;
      case Edit::repeat: queue_.push_back(letter); break;
      case Edit::flip_bits: word ^= std::uint64_t{1} << edit.value % 64; break;
      case Edit::add:
        word += static_cast<std::uint64_t>(static_cast<std::int16_t>(edit.value));
        break;
      case Edit::replace: word = edit.value; break;
      default: letter.sender = static_cast<int>(edit.value % 8) - 2;
    }
  }

  std::span<const Edit> edits_;
  std::deque<Letter> queue_;
  std::vector<std::byte*> sent_;
  Data current_;
  unsigned count_ = 0;
  unsigned idle_polls_ = 0;
};

Loop loop;

void deliver_all() {
  network::self->image_is_active = false;
  do network::poll_in_background();
  while (!loop.is_empty());
}

constexpr core::ElementType integer{core::Category::integer, 8, 8};

std::int64_t* far_words() { return reinterpret_cast<std::int64_t*>(core::coarray_base(1)); }

Section far_matrix(std::ptrdiff_t rows, std::ptrdiff_t columns) {
  Section section(far_words() + 2 * rows, integer);
  section.add(rows, -16);
  section.add(columns, 16 * rows + 8);
  return section;
}

Section far_scattered(std::size_t count) {
  static const std::vector<std::ptrdiff_t> offsets = [] {
    std::vector<std::ptrdiff_t> all(600);
    std::ranges::generate(all, [next = 0]() mutable { return next++ * 7 % 601 * 8; });
    return all;
  }();
  Section section(far_words(), integer);
  section.add(static_cast<std::ptrdiff_t>(count), 0, offsets.data());
  return section;
}

bool holds(const Section& far, const std::vector<std::int64_t>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (*reinterpret_cast<std::int64_t*>(far.element(i)) != values[i]) return false;
  }
  return true;
}

bool put(const Section& far) {
  std::vector<std::int64_t> values(far.count());
  std::iota(values.begin(), values.end(), 1);
  core::put_far(1, far, far.packed_at(values.data()));
  network::confirm(network::Effect::data);
  return holds(far, values);
}

bool fill(const Section& far) {
  std::int64_t value = 5;
  core::put_far(1, far, Section(&value, integer));
  network::confirm(network::Effect::data);
  return holds(far, std::vector(far.count(), value));
}

bool get(const Section& far) {
  std::iota(far_words(), far_words() + bytes_per_image / 8, 1);
  std::vector<std::int64_t> values(far.count());
  core::get_far(far.packed_at(values.data()), 1, far);
  return holds(far, values);
}

const core::Coarray coarray{.offset = 64, .size = 64};

bool add_atomically() {
  far_words()[9] = 2;
  return core::apply_atomic(coarray, 8, 1, {core::AtomicOp::add, 8, 3}) == 2 && far_words()[9] == 5;
}

bool lock_and_unlock() {
  const bool is_acquired = core::acquire_lock(coarray, 0, 1, false) == core::LockResult::acquired;
  core::release_lock(coarray, 0, 1);
  return is_acquired;
}

bool post_event() {
  core::notify({coarray.offset, coarray.offset + cache_line}, 1);
  deliver_all();
  return far_words()[8] == 1;
}

const std::vector<int> pair{0, 1};

bool send_to_leader() {
  core::TeamLink link(7, pair);
  link.begin_operation(3);
  const Data part(40, std::byte{9});
  link.send(1, part);
  Data received(part.size());
  link.receive(0, received);  // both images have this one link
  return received == part;
}

bool tell_of_a_stop() {
  core::TeamLink link(7, pair);
  core::TeamLink::announce_departure(core::ImageState::stopped);
  deliver_all();
  return core::departure_on_other_node;
}

bool tell_of_a_loss() {
  network::declare_lost(silent_image);
  deliver_all();
  return network::is_lost(silent_image);
}

constexpr std::array<bool (*)(), 15> operations{[] { return put(far_matrix(3, 4)); },
                                                [] { return put(far_matrix(20, 40)); },
                                                [] { return put(far_scattered(5)); },
                                                [] { return put(far_scattered(600)); },
                                                [] { return fill(far_matrix(3, 4)); },
                                                [] { return fill(far_scattered(5)); },
                                                [] { return get(far_matrix(3, 4)); },
                                                [] { return get(far_matrix(20, 40)); },
                                                [] { return get(far_scattered(600)); },
                                                add_atomically,
                                                lock_and_unlock,
                                                post_event,
                                                send_to_leader,

                                                tell_of_a_stop,
                                                tell_of_a_loss};

void forget_earlier_operations() {
  network::Endpoint& endpoint = *network::self;
  for (std::size_t rank = 0; rank < 3; ++rank) {
    const std::unique_ptr<network::Channel> channel(
        std::exchange(endpoint.channels[rank], nullptr));
    if (channel && channel->batch != nullptr) endpoint.spare_buffers.push_back(channel->batch);
  }
  endpoint.blocked.clear();
  endpoint.debtors.clear();
  endpoint.open_promises.clear();
  endpoint.listed.clear();
  endpoint.open_batches = 0;
  endpoint.lost_ranks.reset();
  endpoint.lost_list.clear();
  network::loss_count = 0;
  core::departure_on_other_node = false;
  core::start_departures();
  job.rank = 0;
  was_refused = false;
  std::fill_n(pointer_to(node::here.mapping.start), node::here.mapping.size, std::byte{0});
}

}  // namespace

void start_two_images() {
  constexpr std::size_t guard = gib;
  auto* reserved = static_cast<std::byte*>(
      mmap(nullptr, 2 * guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  node::here = {};  // another test may have given it heaps
  node::here.mapping = {address_of(reserved + guard), 2 * bytes_per_image};
  mprotect(reserved + guard, node::here.mapping.size, PROT_READ | PROT_WRITE);
  node::here.coarray_bytes = node::here.mapping.size;
  node::here.size = 1;
  node::here.control = &node::ControlBlock::create(os::create_shared_object(), 1);
  node::configure_waiting(
      network::poll, [](std::uint32_t) {}, true);

  static constexpr std::array leaders{0, 1, 2};
  static constexpr std::array indices{0, 0, 0};
  static const std::array<std::uintptr_t, 3> bases{node::here.mapping.start,
                                                   node::here.mapping.start + bytes_per_image, 0};
  job.spans_nodes = is_started = true;
  job.size = loop.size();
  job.node_leaders = leaders.data();
  job.node_indices = indices.data();
  job.coarray_bases = bases.data();
  network::start_endpoint(
      loop, {[](int, const char*) { was_refused = true; },
             [](int rank, const char*) { core::note_departure(rank, core::ImageState::failed); }});
}

unsigned operation_count() { return operations.size(); }

Result run_operation(unsigned operation, std::span<const Edit> edits) {
  forget_earlier_operations();
  loop.restart(edits);
  Result result = Result::refused;
  try {
    result = operations[operation]() ? Result::right : Result::wrong;
  } catch (const Unanswered&) {
    result = Result::unanswered;
  } catch (const core::TeamLink::Abandoned&) {
    result = Result::wrong;
  } catch (const MalformedMessage&) {
    was_refused = true;
  } catch (const core::Error& error) {
    if (error.condition != core::Condition::fault) result = Result::wrong;
  }
  return was_refused ? Result::refused : result;
}

}  // namespace cafetto::fuzz

// A put may go wherever the process has memory, and so could damage the test itself. This tells the
// runtime that it has none but the images'.
extern "C" int __real_msync(void* start, std::size_t bytes, int flags);
extern "C" int __wrap_msync(void* start, std::size_t bytes, int flags) {
  return cafetto::fuzz::is_started ? -1 : __real_msync(start, bytes, flags);
}
