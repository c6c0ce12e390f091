#include "network/shutdown.hpp"

#include <array>

#include "network/endpoint_state.hpp"
#include "network/helper_thread.hpp"
#include "network/losses.hpp"

namespace cafetto::network {
namespace {

// After a loss nobody can tell when its last message has arrived, and the next to exit may take
// some with it. All programs have ended by then, so an image waits no longer than this for a sign.
constexpr std::chrono::seconds patience_after_loss(5);

enum Stage : int { programs_ended = 1, drained = 2 };

constinit std::array<std::atomic<int>, 32> arrivals{};

void on_arrival(int /*sender*/, Reader& payload) {
  const auto round = payload.read<std::size_t>();
  require_in_message(round < arrivals.size(), "the last barrier has no such round");
  ++arrivals[round];
}

void on_stage(int sender, Reader& payload) {
  const int stage = payload.read<int>();
  require_in_message(stage == programs_ended || stage == drained, "the end has no such stage");
  channel_to(sender).shutdown_stage = stage;
}

template <class Condition>
void wait_for(Condition condition) {
  node::wait_until(node::here.own_record().own_waiters, condition, node::Awaiting::reply);
}

// Every message is one that its receiver waits for. Returns false as soon as an image is lost.
bool disseminate(int rank, int size, Stage stage) {
  std::size_t round = 0;
  for (int distance = 1; distance < size && !anyone_lost(); distance *= 2, ++round) {
    send((rank + distance) % size, Effect::none, on_arrival, round);
    wait_for([&] { return arrivals[round] >= stage || anyone_lost(); });
  }
  return !anyone_lost();
}

// One who has passed a stage by dissemination answers with the next.
template <class Condition>
void meet_in_pairs(int rank, int size, Stage stage, Condition gives_up) {
  for (int other = 0; other < size; ++other) {
    if (other != rank) send(other, Effect::none, on_stage, stage);
  }
  int awaited = 0;
  const auto has_come = [&] {
    const Channel& channel = channel_to(awaited);
    return awaited == rank || channel.is_lost || channel.shutdown_stage >= stage;
  };
  wait_guarded([&] {
    while (awaited < size && has_come()) ++awaited;
    return awaited == size || gives_up();
  });
}

// Becomes true some time after it has first seen a loss.
class Impatience {
 public:
  bool operator()() {
    if (!anyone_lost()) return false;
    if (since_ == os::Clock::time_point{}) since_ = os::Clock::now();
    return os::Clock::now() - since_ > patience_after_loss;
  }

 private:
  os::Clock::time_point since_;
};

}  // namespace

void wait_for_all_images(int rank, int size) {
  if (disseminate(rank, size, programs_ended)) return;
  meet_in_pairs(rank, size, programs_ended, [] { return false; });
}

void drain(int rank, int size) {
  stop_watching();
  Impatience gives_up;
  wait_for([&] { return is_quiet() || gives_up(); });
  stop_telling_of_losses();
  if (!disseminate(rank, size, drained)) meet_in_pairs(rank, size, drained, std::ref(gives_up));
  wait_for([&] { return has_sent_all() || gives_up(); });
  halt_endpoint();
}

}  // namespace cafetto::network
