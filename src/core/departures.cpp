#include "core/departures.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/remote.hpp"
#include "network/endpoint.hpp"

namespace cafetto::core {

constinit std::atomic<bool> departure_on_other_node{false};

namespace {

using Marks = std::vector<std::uint64_t>;

constexpr std::uint64_t departed_mark = ~std::uint64_t{0};

std::atomic<ImageState>* remote_states = nullptr;

void tell_state(int /*caller*/, Reader& /*arguments*/, Buffer& results) {
  results.write(node::here.own_record().state.load());
}

std::uint64_t mark_of(const node::ImageRecord& image) {
  return image.state == ImageState::running ? image.stall_mark.load() : departed_mark;
}

// What an image has sent may still end a wait.
void tell_stall_mark(int /*caller*/, Reader& /*arguments*/, Buffer& results) {
  results.write(network::has_unconfirmed_effects() ? 0 : mark_of(node::here.own_record()));
}

Marks read_stall_marks() {
  Marks marks;
  for (int rank = 0; rank < job.size; ++rank) {
    marks.push_back(!job.spans_nodes || state_of(rank) != ImageState::running
                        ? (is_on_node(rank) ? mark_of(record_of(rank)) : departed_mark)
                        : RemoteCall(tell_stall_mark).call(rank).read<std::uint64_t>());
  }
  return marks;
}

bool in_same_waits(const Marks& a, const Marks& b) {
  return std::ranges::equal(a, b, [](std::uint64_t x, std::uint64_t y) {
    return x != 0 && x >> node::stall_mark_bits == y >> node::stall_mark_bits;
  });
}

// Two counts on, an image has made a whole check that began after `before` was read.
bool all_checked_again(const Marks& before, const Marks& now) {
  return std::ranges::equal(before, now, [](std::uint64_t x, std::uint64_t y) {
    return x == departed_mark || y >= x + 2;
  });
}

}  // namespace

void start_departures() {
  if (job.spans_nodes)
    remote_states = new std::atomic<ImageState>[static_cast<std::size_t>(job.size)] {};
}

ImageState known_state(int rank) {
  return is_on_node(rank) ? record_of(rank).state.load() : remote_states[rank].load();
}

ImageState inquire_state(int rank) {
  if (anyone_departed() && !is_on_node(rank) && known_state(rank) == ImageState::running) {
    const auto state = RemoteCall(tell_state).call(rank).read<ImageState>();
    if (state != ImageState::running) note_departure(rank, state);
  }
  return state_of(rank);
}

void note_departure(int rank, ImageState state) {
  remote_states[rank] = state;
  departure_on_other_node = true;
}

void raise_departed(int rank) {
  if (state_of(rank) == ImageState::failed) {
    raise(Condition::failed_image, "image ", rank + 1, " has failed");
  }
  raise(Condition::stopped_image, "image ", rank + 1, " has stopped");
}

bool StallDetector::is_stalled(const node::Waiter& waiter) {
  if (std::exchange(own_mark_, waiter.stall_mark()) == waiter.stall_mark()) return false;
  const Marks marks = read_stall_marks();
  if (in_same_waits(marks, marks_)) return all_checked_again(marks_, marks);
  // The counts to compare with must be read after all images were seen waiting.
  marks_ = read_stall_marks();
  if (!in_same_waits(marks, marks_)) marks_.clear();
  return false;
}

}  // namespace cafetto::core
