// Receives messages, checks them and runs their records.
#include <algorithm>

#include "network/endpoint_state.hpp"
#include "network/message_format.hpp"

namespace cafetto::network {
namespace {

constexpr int messages_per_poll = 16;

bool is_early(std::uint32_t phase) { return phase == self->phase + 1; }

// A blocked channel has completed only the messages before the one that blocks it.
void update_completed(Channel& channel) {
  channel.completed = channel.landing != nullptr ? channel.landing_message - 1
                      : channel.held.empty()     ? channel.received
                                                 : channel.held.front().message - 1;
  for (; channel.answers_owed != 0 && !channel.is_blocked(); --channel.answers_owed) {
    send_batch(channel, MessageHeader::answers);
  }
}

void run_handler(Channel& channel, Handler handler, Bytes payload, std::uint64_t message) {
  if (channel.landing == nullptr) channel.landing_message = message;
  Reader reader(payload);
  handler(channel.rank, reader);
}

void note_blocked(Channel& channel) {
  if (std::ranges::find(self->blocked, &channel) == self->blocked.end())
    self->blocked.push_back(&channel);
}

void run_record(Channel& channel, const RecordHeader& header, Bytes payload, bool is_request) {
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
  const Handler handler = HandlerCodes::decode(header.handler);
  if (header.may_overtake == 0 && (channel.is_blocked() || is_early(channel.phase))) [[unlikely]] {
    if (!channel.is_blocked()) note_blocked(channel);
    channel.held.push_back({handler, {}, channel.received, channel.phase});
    return channel.held.back().payload.write_bytes(payload.data(), payload.size());
  }
  // A request ends its message and has no effect, so its reply can confirm the whole message.
  if (is_request && !channel.is_blocked()) channel.completed = channel.received;
  run_handler(channel, handler, payload, channel.received);
}

// Returns true if anything has changed.
bool resume(Channel& channel) {
  bool has_changed = false;
  while (!channel.is_lost) {
    if (channel.landing != nullptr) {
      if (!self->bulk->has_completed(channel.landing)) break;
      channel.landing = nullptr;
    } else {
      if (channel.held.empty() || is_early(channel.held.front().phase)) break;
      const HeldRecord record = std::move(channel.held.front());
      channel.held.pop_front();
      try {
        run_handler(channel, record.handler, record.payload.bytes(), record.message);
      } catch (const MalformedMessage& flaw) {
        self->listeners.malformed(channel.rank, flaw.what());
      }
    }
    has_changed = true;
  }
  if (has_changed) update_completed(channel);
  return has_changed;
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
  channel.phase = header.phase;
  if (!reader.at_end()) ++channel.received;
  while (!reader.at_end()) {
    const auto record = reader.read<RecordHeader>();
    const Bytes payload(reader.read_bytes(record.bytes), record.bytes);
    run_record(channel, record, payload,
               reader.at_end() && header.has(MessageHeader::expects_reply));
  }
  if (header.has(MessageHeader::asks_confirmation)) ++channel.answers_owed;
  update_completed(channel);
  if (header.has(MessageHeader::asks_confirmation | MessageHeader::expects_reply)) {
    self->someone_waits = true;
  }
  if (!self->open_promises.empty()) keep_promises();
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
  if (count == 0 && self->sending != 0) reclaim_buffers();
  if (!self->blocked.empty() && resume_blocked_channels()) ++count;
  if (!self->unattended.empty()) reap_unattended_transfers();
  take_losses_from_transport();
  return count;
}

}  // namespace

void block_until_landed(Channel& channel, transport::Request request) {
  CAFETTO_ASSERT(channel.landing == nullptr);
  channel.landing = request;
  note_blocked(channel);
}

bool resume_blocked_channels() {
  bool any = false;
  // NOLINTNEXTLINE(modernize-loop-convert): a handler may add to the list
  for (std::size_t i = 0; i < self->blocked.size(); ++i) any = resume(*self->blocked[i]) || any;
  std::erase_if(self->blocked,
                [](const Channel* channel) { return channel->is_lost || !channel->is_blocked(); });
  return any;
}

bool poll() {
  const TryGuard guard;
  if (!guard) return false;
  self->image_is_active.store(true, std::memory_order_relaxed);
  const bool any = receive_messages() != 0;
  self->someone_waits = false;
  return any;
}

bool has_descriptor() { return self->transport.descriptor() >= 0; }

Traffic poll_in_background() {
  const bool was_active = self->image_is_active.exchange(false, std::memory_order_relaxed);
  const TryGuard guard;
  if (!guard) return {true, false, -1};
  if (!was_active) send_all_batches();
  const int received = receive_messages();
  if (received != 0) node::here.own_record().own_waiters.wake();
  const bool in_bulk = !self->blocked.empty() || !self->unattended.empty();
  const bool streaming =
      received >= messages_per_poll / 4 || ((self->sending > 1 || in_bulk) && !was_active);
  const bool may_sleep = !was_active && !streaming && self->transport.arm();
  return {was_active, std::exchange(self->someone_waits, false) || streaming,
          may_sleep ? self->transport.descriptor() : -1};
}

}  // namespace cafetto::network
