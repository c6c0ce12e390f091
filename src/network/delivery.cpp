// Receives messages, checks them and runs their records.
#include <algorithm>

#include "network/endpoint_state.hpp"
#include "network/message_format.hpp"

namespace cafetto::network {
namespace {

constexpr int messages_per_poll = 16;

void run_record(Channel& channel, const RecordHeader& header, Bytes payload) {
  Buffer whole;
  if (header.more != 0) {
    require_in_message(header.handler == 0 && payload.size() % wire_alignment == 0,
                       "a part of a long record is damaged");
    return channel.parts.write_bytes(payload.data(), payload.size());
  }
  if (channel.parts.size() != 0) {
    std::swap(whole, channel.parts);
    const std::size_t size = whole.size() + payload.size();
    whole.write_bytes(payload.data(), payload.size());
    payload = whole.bytes().first(size);
  }
  Reader reader(payload);
  HandlerCodes::decode(header.handler)(channel.rank, reader);
}

void take_confirmation(Channel& channel, const MessageHeader& header) {
  require_in_message(header.confirms <= channel.sent, "it confirms a message that was never sent");
  channel.confirmed = std::max(channel.confirmed, header.confirms);
  channel.silent_checks = 0;
  if (!header.has(MessageHeader::answers)) return;
  require_in_message(channel.answers_awaited > 0, "it answers a question that was never asked");
  --channel.answers_awaited;
  // Each answer covers about a quarter of the budget, and the last one everything asked for.
  channel.bytes_confirmed =
      channel.answers_awaited == 0
          ? channel.bytes_asked
          : std::min(channel.bytes_asked, channel.bytes_confirmed + self->budget / 4);
}

void run_message(const transport::Message& message) {
  Channel& channel = channel_to(message.sender);
  if (channel.is_lost) return;
  Reader reader({message.data, message.size});
  const auto header = reader.read<MessageHeader>();
  require_in_message(!header.has(~MessageHeader::all_flags), "its header has unknown flags");
  take_confirmation(channel, header);
  const std::uint64_t number = reader.at_end() ? channel.received : ++channel.received;
  while (!reader.at_end()) {
    const auto record = reader.read<RecordHeader>();
    const Bytes payload(reader.read_bytes(record.bytes), record.bytes);
    // A request ends its message and has no effect, so its reply can confirm the whole message.
    if (reader.at_end() && header.has(MessageHeader::expects_reply)) channel.completed = number;
    run_record(channel, record, payload);
  }
  channel.completed = std::max(channel.completed, number);
  if (header.has(MessageHeader::asks_confirmation)) send_batch(channel, MessageHeader::answers);
  if (header.has(MessageHeader::asks_confirmation | MessageHeader::expects_reply)) {
    self->someone_waits = true;
  }
}

// Returns false if nothing has come that could be taken.
bool run_next_message(transport::Message& message) {
  bool is_held = false;
  try {
    is_held = self->transport.receive(message);
    if (!is_held) return false;
    require_in_message(is_rank(message.sender), "its sender is no image");
    run_message(message);
  } catch (const MalformedMessage& flaw) {
    const bool is_signed = is_held && is_rank(message.sender);
    self->listeners.malformed(is_signed ? message.sender : no_rank, flaw.what());
  }
  if (is_held) self->transport.release(message);
  return is_held;
}

int receive_messages() {
  CAFETTO_ASSERT(handler_depth == 0);
  const AsHandler scope;
  int count = 0;
  for (transport::Message message{}; count < messages_per_poll && run_next_message(message);) {
    ++count;
    // A short message is likely what the image waits for, and looking for more would delay it.
    if (message.size < self->message_size / 2 && self->image_is_active) break;
  }
  if (count == 0) reclaim_buffers();
  take_losses_from_transport();
  return count;
}

}  // namespace

bool poll() {
  const TryGuard guard;
  if (!guard) return false;
  self->image_is_active.store(true, std::memory_order_relaxed);
  const bool any = receive_messages() != 0;
  self->someone_waits = false;
  return any;
}

bool poll_in_background() {
  const bool was_active = self->image_is_active.exchange(false, std::memory_order_relaxed);
  const TryGuard guard;
  if (!guard) return false;
  if (!was_active) send_all_batches();
  const int received = receive_messages();
  if (received != 0) node::here.own_record().own_waiters.wake();
  const bool streaming = received >= messages_per_poll / 4 || (self->sending > 1 && !was_active);
  return std::exchange(self->someone_waits, false) || streaming;
}

}  // namespace cafetto::network
