#include "core/sync.hpp"

#include <atomic>
#include <ranges>
#include <vector>

#include "core/coarray.hpp"
#include "node/node.hpp"
#include "node/output_order.hpp"
#include "node/wait.hpp"

namespace cafetto::core {
namespace {

using node::here;

std::string describe(std::uint64_t label) {
  const std::size_t bytes = label >> 8U;
  switch (static_cast<Purpose>(label & 0xFFU)) {
    case Purpose::form_team: return "FORM TEAM";
    case Purpose::allocate: return "ALLOCATE";
    case Purpose::reduce: return text("a reduction of ", bytes, " bytes");
    case Purpose::broadcast: return text("a broadcast of ", bytes, " bytes");
    default: return "a synchronization";
  }
}

// Each image has a counter for every other, which that one alone writes: how often it has named
// this image in SYNC IMAGES.
struct alignas(64) Signal {
  std::atomic<std::uint64_t> count;
};

struct Partner {
  std::uint64_t signals_sent = 0;
  std::uint64_t last_statement = 0;  // to notice an image that is named twice
};

std::size_t signals_offset = 0;
std::vector<Partner>* partners = nullptr;

std::atomic<std::uint64_t>& signal(int from, int to) {
  return reinterpret_cast<Signal*>(coarray_base(to) + signals_offset)[from].count;
}

Partner& partner(int rank) { return (*partners)[static_cast<std::size_t>(rank)]; }

void check_image_set(std::span<const int> images) {
  static std::uint64_t statement = 0;
  ++statement;
  const Team& team = current_team();
  for (const int image : images) {
    if (image < 1 || image > team.size()) {
      raise(Condition::other, "there is no image ", image, ": the images are 1 to ", team.size());
    }
    if (std::exchange(partner(team.rank_of(image)).last_statement, statement) == statement) {
      raise(Condition::other, "image ", image, " is named twice");
    }
  }
}

template <class Ranks>
void exchange_signals(const Ranks& ranks) {
  node::order_output();
  for (const int rank : ranks) {
    signal(job.rank, rank).store(++partner(rank).signals_sent, std::memory_order_release);
  }
  std::atomic_thread_fence(std::memory_order_seq_cst);
  for (const int rank : ranks) here.record(rank).own_bell.ring_after_seq_cst_write();

  const auto has_answered = [](int rank) {
    return signal(rank, job.rank).load(std::memory_order_acquire) >= partner(rank).signals_sent;
  };
  int missing = -1;
  // A stopped image ends the statement at once. Failed ones are left out, and reported at the end.
  const auto settled_despite_departures = [&] {
    bool waiting = false;
    for (const int rank : ranks) {
      const ImageState state = state_of(rank);  // first, for it may answer and then depart
      if (has_answered(rank)) continue;
      if (state != ImageState::running) missing = rank;
      if (state == ImageState::stopped) return true;
      waiting = waiting || state == ImageState::running;
    }
    return !waiting;
  };
  auto awaited = ranks.begin();
  node::wait_until(here.own_record().own_bell, [&] {
    while (awaited != ranks.end() && has_answered(*awaited)) ++awaited;
    return awaited == ranks.end() || (here.anyone_departed() && settled_despite_departures());
  });
  if (missing >= 0) raise_departed(missing);
}

}  // namespace

int synchronize_survivors(Team& team, Purpose purpose, std::size_t bytes) {
  node::order_output();
  team.last_label = bytes << 8U | static_cast<std::uint8_t>(purpose);
  team.barrier.outgoing().label = team.last_label;
  const int missing = team.barrier.synchronize();
  return missing < 0 ? -1 : team.rank_of(missing + 1);
}

void fault_out_of_step(std::uint64_t own_label, int rank, std::uint64_t its_label) {
  fault("this image is in ", describe(own_label), ", but image ", rank + 1, " is in ",
        describe(its_label));
}

void start_image_synchronization() {
  const auto images = static_cast<std::size_t>(job.size);
  signals_offset = reserve_symmetric(images * sizeof(Signal));
  partners = new std::vector<Partner>(images);
}

void sync_images(std::span<const int> images) {
  check_image_set(images);
  const Team& team = current_team();
  exchange_signals(images |
                   std::views::transform([&team](int image) { return team.rank_of(image); }));
}

void sync_with_every_image() { exchange_signals(current_team().ranks); }

void sync_memory() {
  node::order_output();
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

}  // namespace cafetto::core
