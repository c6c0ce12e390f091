#include "network/shutdown.hpp"

#include <array>

#include "network/consensus.hpp"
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

template <class Condition>
void wait_for(Condition condition) {
  node::wait_until(node::here.own_record().own_waiters, condition, node::Awaiting::reply);
}

// By dissemination, in which every message is one that its receiver waits for, or after a loss by
// consensus. `gives_up` runs all the while, and counts only then.
void pass(Stage stage, const std::function<bool()>& gives_up) {
  std::size_t round = 0;
  for (int distance = 1; distance < self->size && !anyone_lost(); distance *= 2, ++round) {
    send((self->rank + distance) % self->size, Effect::none, on_arrival, round);
    wait_for([&] { return arrivals[round] >= stage || gives_up() || anyone_lost(); });
  }
  constexpr std::uint64_t id = ~std::uint64_t{0};
  Consensus everyone(
      id,
      {{}, static_cast<std::size_t>(self->size), static_cast<std::size_t>(self->rank), is_lost});
  if (!anyone_lost()) return everyone.settle(stage, Bytes{});
  everyone.decide(stage, {}, node::Awaiting::reply, gives_up);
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

void wait_for_all_images(void (*meanwhile)()) {
  pass(programs_ended, [meanwhile] {
    meanwhile();
    return false;
  });
}

void drain() {
  stop_watching();
  Impatience gives_up;
  wait_for([&] { return is_quiet() || gives_up(); });
  stop_telling_of_losses();
  pass(drained, std::ref(gives_up));
  wait_for([&] { return has_sent_all() || gives_up(); });
  halt_endpoint();
}

}  // namespace cafetto::network
