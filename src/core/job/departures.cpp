#include "core/job/departures.hpp"

#include <algorithm>
#include <optional>

#include "core/job/direct_access.hpp"
#include "core/job/error.hpp"
#include "core/job/observer.hpp"
#include "core/job/remote.hpp"
#include "support/assert.hpp"
#include "support/zeroed_table.hpp"

namespace cafetto::core {

constinit std::atomic<bool> departure_on_other_node{false};

namespace {

using Marks = std::vector<std::uint64_t>;

constexpr std::uint64_t departed_mark = ~std::uint64_t{0};

ZeroedTable<std::atomic<ImageState>>* remote_states = nullptr;

std::atomic<ImageState>& remote_state(int rank) {
  return (*remote_states)[static_cast<std::size_t>(rank)];
}

void tell_state(int /*caller*/, Reader& /*arguments*/, Buffer& results) {
  results.write(node::here.own_record().state.load());
}

std::uint64_t mark_of(const node::ImageRecord& image) {
  return image.state == ImageState::running ? image.stall_mark.load() : departed_mark;
}

// Nothing if the image is lost meanwhile.
std::optional<ImageState> ask_state(int rank) {
  try {
    return RemoteCall(tell_state).call(rank).read<ImageState>();
  } catch (const Error& error) {
    if (error.condition == Condition::fault) throw;
    return std::nullopt;
  }
}

bool in_same_waits(const Marks& a, const Marks& b) {
  return !a.empty() && std::ranges::equal(a, b, [](std::uint64_t x, std::uint64_t y) {
    return x >> node::stall_mark_bits == y >> node::stall_mark_bits;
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
    remote_states = new ZeroedTable<std::atomic<ImageState>>(static_cast<std::size_t>(job.size));
}

ImageState known_state(int rank) {
  CAFETTO_ASSERT(rank >= 0 && rank < job.size);
  if (!is_on_node(rank)) return remote_state(rank).load();
  const ImageState state = record_of(rank).state.load();
  if (state == ImageState::failed) end_direct_access_after_failure();
  return state;
}

ImageState inquire_state(int rank) {
  if (anyone_departed() && !is_on_node(rank) && known_state(rank) == ImageState::running) {
    const auto state = ask_state(rank).value_or(ImageState::running);
    if (state != ImageState::running) note_departure(rank, state);
  }
  return state_of(rank);
}

void note_departure(int rank, ImageState state) {
  require_in_message(rank >= 0 && rank < job.size, "it tells of the departure of no image");
  require_in_message(state == ImageState::stopped || state == ImageState::failed,
                     "it tells of an unknown kind of departure");
  remote_state(rank) = state;
  departure_on_other_node = true;
}

void note_failure(int rank) {
  if (is_on_node(rank)) {
    node::here.control->record_departure(job.node_indices[rank], ImageState::failed);
  } else if (known_state(rank) == ImageState::running) {
    note_departure(rank, ImageState::failed);
  }
}

void raise_departed(int rank) {
  if (observer != nullptr) observer->notice_departures();
  if (state_of(rank) == ImageState::failed) {
    raise(Condition::failed_image, "image ", rank + 1, " has failed");
  }
  raise(Condition::stopped_image, "image ", rank + 1, " has stopped");
}

// Empty if an image is busy. It starts with the last such image, so that this mostly asks just one.
Marks StallDetector::read_marks() {
  Marks marks(static_cast<std::size_t>(job.size));
  for (int step = 0; step < job.size; ++step) {
    const int rank = (last_busy_ + step) % job.size;
    const std::uint64_t mark = marks[static_cast<std::size_t>(rank)] = mark_of(record_of(rank));
    if (static_cast<std::uint32_t>(mark) >= least_rounds_) continue;
    last_busy_ = rank;
    return {};
  }
  return marks;
}

bool StallDetector::is_stalled() {
  const Marks marks = read_marks();
  if (in_same_waits(marks, marks_)) return all_checked_again(marks_, marks);
  // The counts to compare with must be read after all images were seen waiting.
  marks_ = marks.empty() ? marks : read_marks();
  if (!in_same_waits(marks, marks_)) marks_.clear();
  return false;
}

}  // namespace cafetto::core
