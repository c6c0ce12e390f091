// The endpoint's start and end.
#include "network/endpoint.hpp"

#include <algorithm>
#include <thread>

#include "network/endpoint_state.hpp"
#include "network/message_format.hpp"
#include "network/messaging.hpp"
#include "support/settings.hpp"

namespace cafetto::network {

void start_endpoint(transport::Transport& transport, const Listeners& listeners) {
  CAFETTO_ASSERT(self == nullptr);
  transport::Messages& messages = open_messages(transport);
  self = new Endpoint{
      messages,
      listeners,
      transport.rank(),
      transport.size(),
      std::min(messages.largest_message(), message_size_limit) / wire_alignment * wire_alignment,
      static_cast<std::size_t>(number_setting(Setting::network_buffer_mib)) * mib,
      ZeroedTable<Channel*>(static_cast<std::size_t>(transport.size())),
      messages.bulk_transfers()};
}

HandlerScope::HandlerScope() {
  node::Uninterruptible::enter();
  self->mutex.lock();
  ++handler_depth;
}

HandlerScope::~HandlerScope() {
  --handler_depth;
  self->mutex.unlock();
  node::Uninterruptible::leave();
}

void halt_endpoint() {
  for (int tries = 0; tries < 100; ++tries) {
    if (const std::unique_lock lock(self->mutex, std::try_to_lock); lock) {
      self->halted = true;
      return;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

std::uint64_t messages_sent() {
  const Guard guard;
  return self->messages;
}

}  // namespace cafetto::network
