// Lets a signal leave before its sender's earlier records to third images are confirmed. A
// *promise* goes with the signal, and an *all-clear* follows when they are. An image that relies on
// a promise writes no record to any image but the giver until the all-clear has come.
#pragma once

#include <cstdint>
#include <vector>

#include "network/endpoint.hpp"

namespace cafetto::network {

// Names, at its holder, the wait that a promise belongs to.
using Topic = std::uint64_t;

class Promise {
 public:
  Promise() = default;  // of nothing

  // About the unconfirmed records with at least this effect.
  explicit Promise(Effect least);

  [[nodiscard]] const std::vector<Receipt>& receipts() const { return receipts_; }

  // Before the signal's own record. Does nothing if no third image is concerned.
  void give(int to, Topic topic);

  // After the signals' records, whose messages then carry the requests for confirmation.
  void pursue();

 private:
  std::vector<Receipt> receipts_;
  std::vector<int> holders_;
  std::uint64_t number_ = 0;
};

// Call when a wait has ended, for the promises that have come under its topic.
void rely_on(Topic topic);
void rely_on_all_promises();

// Waits for the all-clears of all images but `except`.
void await_all_clears(int except);

}  // namespace cafetto::network
