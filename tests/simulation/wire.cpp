#include "wire.hpp"

#include <bit>
#include <cstring>

#include "support/arithmetic.hpp"

namespace cafetto::simulation {
namespace {

Port& port_of(int rank) { return *wire->ports[static_cast<std::size_t>(rank)]; }

Time time_on_link(std::size_t bytes) {
  return Time(static_cast<Time::rep>(static_cast<double>(bytes) / wire->costs.bytes_per_ns));
}

Time travel_time() {
  const bool is_late = wire->costs.is_erratic && wire->random() % 4 == 0;
  return wire->costs.latency * (is_late ? 1 + wire->random() % 100 : 1);
}

}  // namespace

Wire::Wire(const Costs& costs, unsigned seed) : costs(costs), random(seed) {
  for (int rank = 0; rank < scheduler->size(); ++rank) ports.push_back(new Port(rank));
}

void Wire::bury(int rank, Time time) {
  in_flight -= std::exchange(port_of(rank).inbox_, {}).size();
  for (const auto& [receiver, last_arrival] : port_of(rank).last_arrivals_) {
    const Time cut = time + travel_time();
    in_flight -= std::erase_if(port_of(receiver).inbox_, [&](const auto& entry) {
      return entry.second.sender == rank && entry.first > cut;
    });
  }
  // The dead one's own findings pass to the next too.
  int finder = rank;
  while (!scheduler->is_alive(finder)) finder = (finder + 1) % scheduler->size();
  const Time found = time + travel_time();
  for (int dead = 0; dead < scheduler->size(); ++dead) {
    if (!scheduler->is_alive(dead)) port_of(finder).losses_.emplace(found, dead);
  }
  port_of(finder).set_alarm(found);
}

void Port::set_alarm(Time time) {
  alarms_.push(time);
  scheduler->wake(rank_, time);
}

void Port::sleep_until(Time time, const void* word) {
  if (!inbox_.empty()) time = std::min(time, inbox_.begin()->first);
  if (!alarms_.empty()) time = std::min(time, alarms_.top());
  scheduler->sleep_until(time, word);
  while (!alarms_.empty() && alarms_.top() <= scheduler->now()) alarms_.pop();
}

// This belongs to MPI, and so is not run but charged for, as by recursive doubling.
void Port::allgather(const void* own, void* all, std::size_t bytes) {
  const auto images = static_cast<std::size_t>(size());
  const auto rounds = static_cast<unsigned>(std::bit_width(images - 1));
  wire->gathering.resize(images * bytes);
  std::memcpy(wire->gathering.data() + static_cast<std::size_t>(rank_) * bytes, own, bytes);
  if (++wire->gather_arrivals == size()) {
    wire->gather_arrivals = 0;
    wire->gathered = std::exchange(wire->gathering, {});
    wire->gather_end = scheduler->now() + time_on_link(images * bytes) +
                       rounds * (wire->costs.latency + 2 * wire->costs.overhead);
    for (int rank = 0; rank < size(); ++rank) scheduler->wake(rank, wire->gather_end);
    scheduler->spend(wire->gather_end - scheduler->now());
  } else {
    for (const Time before = wire->gather_end; wire->gather_end == before;)
      scheduler->sleep_until(Time::max());
  }
  std::memcpy(all, wire->gathered.data(), images * bytes);
  counts = {counts.sent + rounds, counts.received + rounds, counts.rounds + rounds};
}

// Returns the time of arrival.
Time Port::depart(std::size_t bytes) {
  link_free_ = std::max(link_free_, scheduler->now()) + time_on_link(bytes);
  return link_free_ + travel_time();
}

void Port::send(int to, std::byte* data, std::size_t size) {
  scheduler->spend(wire->costs.overhead);
  ++counts.sent;
  sent_.push_back(data);
  if (!scheduler->is_alive(to)) return;
  Time& arrival = last_arrivals_[to];
  arrival = std::max(arrival, depart(size));
  port_of(to).inbox_.emplace(arrival, Letter{rank_, counts.rounds + 1, {data, data + size}});
  ++wire->in_flight;
  scheduler->wake(to, arrival);
}

std::byte* Port::next_sent() {
  if (sent_.empty()) return nullptr;
  std::byte* data = sent_.back();
  sent_.pop_back();
  return data;
}

bool Port::receive(transport::Message& message) {
  std::erase_if(unseen_landings_, [this](Transfer* transfer) { return has_completed(transfer); });
  if (inbox_.empty() || inbox_.begin()->first > scheduler->now()) return false;
  Letter letter = std::move(inbox_.extract(inbox_.begin()).mapped());
  --wire->in_flight;
  scheduler->spend(wire->costs.overhead);
  ++counts.received;
  counts.rounds = std::max(counts.rounds, letter.round);
  current_ = std::move(letter.data);
  message = {letter.sender, current_.data(), current_.size()};
  return true;
}

bool Port::next_loss(transport::Loss& loss) {
  if (losses_.empty() || losses_.begin()->first > scheduler->now()) return false;
  loss = {losses_.extract(losses_.begin()).mapped(), nullptr};
  return true;
}

// The data leaves when both sides have started, and is written when the receiver looks.
transport::Request Port::meet(int sender, int receiver, unsigned tag, Transfer* own,
                              std::size_t size) {
  auto& unmatched = port_of(receiver).unmatched_;
  const auto [entry, is_first] = unmatched.try_emplace({sender, tag}, own);
  if (is_first || !scheduler->is_alive(sender)) return own;
  Transfer& sending = rank_ == sender ? *own : *entry->second;
  Transfer& receiving = rank_ == sender ? *entry->second : *own;
  unmatched.erase(entry);
  receiving.data.assign(sending.source, sending.source + size);
  receiving.ends = port_of(sender).depart(size) + wire->costs.latency;
  sending.ends = port_of(sender).link_free_;
  port_of(sender).set_alarm(sending.ends);
  port_of(receiver).set_alarm(receiving.ends);
  return own;
}

transport::Request Port::start_send(int to, unsigned tag, const std::byte* data, std::size_t size) {
  scheduler->spend(wire->costs.overhead);
  return meet(rank_, to, tag, new Transfer{.source = data}, size);
}

transport::Request Port::start_receive(int from, unsigned tag, std::byte* data, std::size_t size) {
  auto* transfer = new Transfer{.destination = data};
  meet(from, rank_, tag, transfer, size);
  if (!wire->lands_at_once) return transfer;
  unseen_landings_.push_back(transfer);
  return nullptr;
}

bool Port::has_completed(transport::Request request) {
  auto* transfer = static_cast<Transfer*>(request);
  if (transfer->ends > scheduler->now()) return false;
  std::ranges::copy(transfer->data, transfer->destination);
  delete transfer;
  return true;
}

// The adapter acts at once, and so overtakes all that it can.
transport::Request Port::start_put(int /*to*/, Key /*key*/, std::uintptr_t address,
                                   const std::byte* data, std::size_t size) {
  std::memcpy(pointer_to(address), data, size);
  auto* transfer = new Transfer{depart(size) + travel_time()};
  set_alarm(transfer->ends);
  return transfer;
}

transport::Request Port::start_get(int from, Key key, std::uintptr_t address, std::byte* data,
                                   std::size_t size) {
  return start_put(from, key, address_of(data), pointer_to(address), size);
}

}  // namespace cafetto::simulation
