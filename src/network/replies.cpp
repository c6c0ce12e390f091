#include "network/replies.hpp"

#include "network/endpoint_state.hpp"

namespace cafetto::network {
namespace {

// Under the endpoint's guard. The list has an entry for each thread that waits.
AwaitedReply* newest_awaited = nullptr;
Ticket last_ticket = 0;

}  // namespace

AwaitedReply::AwaitedReply(int from, Handler handler) : from_(from), handler_(handler) {
  const Guard guard;
  ticket_ = ++last_ticket;
  next_ = std::exchange(newest_awaited, this);
}

AwaitedReply::~AwaitedReply() {
  const Guard guard;
  AwaitedReply** link = &newest_awaited;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
}

AwaitedReply& AwaitedReply::find(int sender, Handler handler, Ticket ticket) {
  CAFETTO_ASSERT(handler_depth != 0);
  AwaitedReply* awaited = newest_awaited;
  while (awaited != nullptr && awaited->ticket_ != ticket) awaited = awaited->next_;
  require_in_message(awaited != nullptr && awaited->from_ == sender && awaited->handler_ == handler,
                     "it replies to no request");
  return *awaited;
}

}  // namespace cafetto::network
