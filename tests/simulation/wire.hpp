// The simulated network, and the transport that each image has to it.
#pragma once

#include <map>
#include <random>
#include <unordered_map>
#include <vector>

#include "scheduler.hpp"
#include "transport/transport.hpp"

namespace cafetto::simulation {

// A message costs its sender and its receiver the overhead each, occupies the sender's link for its
// size over the bandwidth, and then travels for the latency. Nothing else contends.
struct Costs {
  Time latency{1500};
  Time overhead{250};
  double bytes_per_ns = 12.5;
  bool is_erratic = false;  // a quarter of the messages take up to 100 times as long
  bool has_adapter = false;
};

struct Counts {
  std::uint64_t sent = 0;
  std::uint64_t received = 0;
  std::uint64_t rounds = 0;  // the longest chain of messages that has reached the image
};

class Port;

struct Wire {
  Wire(const Costs& costs, unsigned seed);

  Costs costs;
  std::mt19937_64 random;
  std::vector<Port*> ports;
  std::size_t in_flight = 0;
  bool lands_at_once = false;  // a mutant: a bulk receive claims to be complete from the start

  // The allgather under way, and the one before.
  std::vector<std::byte> gathering;
  std::vector<std::byte> gathered;
  int gather_arrivals = 0;
  Time gather_end{};

  // What it had sent may or may not arrive. One survivor finds out.
  void bury(int rank, Time time);
};

inline Wire* wire = nullptr;

class Port final : public transport::Transport,
                   transport::Messages,
                   transport::BulkTransfers,
                   transport::DirectAccess {
 public:
  explicit Port(int rank) : rank_(rank) {}

  Counts counts;

  // For an image that has nothing to do until something arrives.
  void sleep_until(Time time, const void* word = nullptr);

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return scheduler->size(); }
  Messages* messages() override { return this; }
  void allgather(const void* own, void* all, std::size_t bytes) override;
  bool communicator(const int* /*ranks*/, int /*count*/, int& /*handle*/) override { return false; }
  void close() override {}
  void abort(int /*status*/) override {}

 private:
  friend Wire;

  struct Letter {
    int sender;
    std::uint64_t round;
    std::vector<std::byte> data;
  };
  struct Transfer {
    Time ends = Time::max();
    const std::byte* source = nullptr;
    std::byte* destination = nullptr;
    std::vector<std::byte> data;
  };

  [[nodiscard]] std::size_t largest_message() const override { return std::size_t{63} * 1024; }
  void send(int to, std::byte* data, std::size_t size) override;
  std::byte* next_sent() override;
  bool receive(transport::Message& message) override;
  void release(const transport::Message& /*message*/) override {}
  [[nodiscard]] bool survives_losses() const override { return true; }
  bool next_loss(transport::Loss& loss) override;

  BulkTransfers* bulk_transfers() override { return this; }
  transport::Request start_send(int to, unsigned tag, const std::byte* data,
                                std::size_t size) override;
  transport::Request start_receive(int from, unsigned tag, std::byte* data,
                                   std::size_t size) override;
  bool has_completed(transport::Request request) override;

  DirectAccess* direct_access() override { return wire->costs.has_adapter ? this : nullptr; }
  Registration register_memory(std::byte* start, std::size_t /*bytes*/) override {
    return {start, start, 1};
  }
  void deregister(const Registration& /*registration*/) override {}
  Key import_key(int /*rank*/, const std::byte* /*key*/) override { return this; }
  void drop_key(Key /*key*/) override {}
  transport::Request start_put(int to, Key key, std::uintptr_t address, const std::byte* data,
                               std::size_t size) override;
  transport::Request start_get(int from, Key key, std::uintptr_t address, std::byte* data,
                               std::size_t size) override;

  Time depart(std::size_t bytes);
  void set_alarm(Time time);
  transport::Request meet(int sender, int receiver, unsigned tag, Transfer* own, std::size_t size);

  int rank_;
  Time link_free_{};
  std::unordered_map<int, Time> last_arrivals_;
  std::multimap<Time, Letter> inbox_;
  std::vector<std::byte> current_;
  std::vector<std::byte*> sent_;
  std::multimap<Time, int> losses_;
  std::priority_queue<Time, std::vector<Time>, std::greater<>> alarms_;
  std::map<std::pair<int, unsigned>, Transfer*> unmatched_;  // by sender and tag, at the receiver
  std::vector<Transfer*> unseen_landings_;
};

inline Port& own_port() { return *wire->ports[static_cast<std::size_t>(scheduler->rank())]; }

}  // namespace cafetto::simulation
