// Matches replies with the requests that await them. A request carries a ticket, and never the
// address of its waiter, so a reply that nobody awaits can do no harm.
#pragma once

#include <cstdint>

#include "network/endpoint.hpp"
#include "network/losses.hpp"
#include "node/node.hpp"
#include "node/wait.hpp"

namespace cafetto::network {

using Ticket = std::uint64_t;

class AwaitedReply {
 public:
  // While this exists, `handler` finds it by its ticket in records from that image.
  AwaitedReply(int from, Handler handler);
  AwaitedReply(const AwaitedReply&) = delete;
  AwaitedReply& operator=(const AwaitedReply&) = delete;
  ~AwaitedReply();

  // For handlers. Throws MalformedMessage if there is none.
  static AwaitedReply& find(int sender, Handler handler, Ticket ticket);

  [[nodiscard]] Ticket ticket() const { return ticket_; }

  // Returns false if the image is lost first.
  template <class Condition>
  [[nodiscard]] bool wait_until(Condition has_arrived) const {
    node::wait_until(
        node::here.own_record().own_waiters, [&] { return has_arrived() || is_lost(from_); },
        node::Awaiting::reply);
    return has_arrived();
  }

 private:
  int from_;
  Handler handler_;
  Ticket ticket_ = 0;
  AwaitedReply* next_ = nullptr;
};

}  // namespace cafetto::network
