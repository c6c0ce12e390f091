#include "network/promises.hpp"

#include <algorithm>

#include "network/endpoint_state.hpp"

namespace cafetto::network {
namespace {

struct PromiseNote {
  Topic topic;
  std::uint64_t number;
};

// False while none has come that this image has yet to rely on. The signal that follows a promise
// is a release store, which publishes this.
constinit std::atomic<bool> has_new_promises{false};

void on_promise(int sender, Reader& payload) {
  const auto [topic, number] = payload.read<PromiseNote>();
  self->promises_received[{topic, sender}] = number;
  has_new_promises.store(true, std::memory_order_relaxed);
}

// An image keeps its promises in order, so this covers all its earlier ones.
void on_all_clear(int sender, Reader& payload) {
  channel_to(sender).promise_kept = payload.read<std::uint64_t>();
}

template <class Iterator>
void rely_on_range(Iterator first, Iterator end) {
  for (Iterator entry = first; entry != end; ++entry) {
    Channel& giver = channel_to(entry->first.second);
    if (entry->second <= std::max(giver.promise_kept, giver.promise_relied_on)) continue;
    if (std::ranges::find(self->debtors, &giver) == self->debtors.end())
      self->debtors.push_back(&giver);
    giver.promise_relied_on = entry->second;
    may_have_unconfirmed.store(true, std::memory_order_relaxed);
  }
  self->promises_received.erase(first, end);
  has_new_promises.store(!self->promises_received.empty(), std::memory_order_relaxed);
}

}  // namespace

Promise::Promise(Effect least) {
  const Guard guard;
  receipts_ = list_receipts(least);
}

void Promise::give(int to, Topic topic) {
  if (receipts_.empty() || (receipts_.size() == 1 && receipts_[0].rank == to)) return;
  Record record(to, Effect::none);
  if (holders_.empty()) number_ = ++self->promises_made;
  holders_.push_back(to);
  const PromiseNote note{topic, number_};
  record.write(on_promise, std::as_bytes(std::span(&note, 1)));
}

void Promise::pursue() {
  if (holders_.empty()) return;
  const Guard guard;
  for (const Receipt& receipt : receipts_) ask_confirmation(receipt);
  self->open_promises.push_back({number_, std::move(receipts_), std::move(holders_)});
  keep_promises();
}

void keep_promises() {
  const AsHandler scope;
  for (; !self->open_promises.empty(); self->open_promises.pop_front()) {
    auto& [number, receipts, holders] = self->open_promises.front();
    for (; !receipts.empty(); receipts.pop_back()) {
      if (channel_to(receipts.back().rank).confirmed < receipts.back().message) return;
    }
    for (const int holder : holders) send(holder, Effect::none, on_all_clear, number);
  }
}

void rely_on(Topic topic) {
  if (!has_new_promises.load(std::memory_order_relaxed)) return;
  const Guard guard;
  rely_on_range(self->promises_received.lower_bound({topic, 0}),
                self->promises_received.lower_bound({topic, self->size}));
}

void rely_on_all_promises() {
  if (!has_new_promises.load(std::memory_order_relaxed)) return;
  const Guard guard;
  rely_on_range(self->promises_received.begin(), self->promises_received.end());
}

bool lacks_all_clear(int except) {
  std::erase_if(self->debtors, [](const Channel* giver) {
    return giver->promise_kept >= giver->promise_relied_on;
  });
  return std::ranges::any_of(self->debtors, [except](const Channel* giver) {
    if (giver->is_lost) self->listeners.broken_promise(giver->rank);
    return giver->rank != except;
  });
}

void await_all_clears(int except) {
  if (const Guard guard; !lacks_all_clear(except)) return;
  wait_guarded([except] { return !lacks_all_clear(except); });
}

}  // namespace cafetto::network
