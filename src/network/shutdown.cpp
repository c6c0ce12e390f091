#include "network/shutdown.hpp"

#include <array>

#include "network/endpoint.hpp"
#include "network/helper_thread.hpp"
#include "node/node.hpp"
#include "node/wait.hpp"

namespace cafetto::network {
namespace {

constinit std::array<std::atomic<int>, 32> arrivals{};

void on_arrival(int /*sender*/, Reader& payload) { ++arrivals[payload.read<std::size_t>()]; }

template <class Condition>
void wait_for(Condition condition) {
  node::wait_until(node::here.own_record().own_waiters, condition, node::Awaiting::reply);
}

// By dissemination, in which every message is one that its receiver waits for.
void barrier(int rank, int size, int number) {
  std::size_t round = 0;
  for (int distance = 1; distance < size; distance *= 2, ++round) {
    send((rank + distance) % size, Effect::none, on_arrival, round);
    wait_for([&] { return arrivals[round] >= number; });
  }
}

}  // namespace

void wait_for_all_images(int rank, int size) { barrier(rank, size, 1); }

void drain(int rank, int size) {
  stop_watching();
  wait_for(is_quiet);
  barrier(rank, size, 2);
  wait_for(has_sent_all);
  halt_endpoint();
}

}  // namespace cafetto::network
