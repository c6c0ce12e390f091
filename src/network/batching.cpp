// Writes records into batches, sends those, and limits how much is under way.
#include <algorithm>

#include "network/endpoint_state.hpp"
#include "network/message_format.hpp"
#include "os/valgrind.hpp"

namespace cafetto::network {
namespace {

constexpr std::size_t smallest_useful_room = kib;
constexpr std::size_t most_open_batches = 64;

void open_batch(Channel& channel) {
  CAFETTO_ASSERT(channel.batch == nullptr);
  if (self->spare_buffers.empty()) reclaim_buffers();
  if (self->spare_buffers.empty()) {
    constexpr std::size_t margin = transport::message_margin;
    auto* memory = new std::byte[self->message_size + 2 * margin];
    self->buffer_blocks.push_back(memory);
    self->spare_buffers.push_back(memory + margin);
  }
  channel.batch = self->spare_buffers.back();
  self->spare_buffers.pop_back();
  channel.batch_bytes = sizeof(MessageHeader);
  ++self->open_batches;
}

// Returns the batch, which the caller must send.
std::span<std::byte> close_batch(Channel& channel, std::uint32_t flags) {
  if (channel.batch == nullptr) open_batch(channel);
  CAFETTO_ASSERT(self->open_batches != 0 && channel.batch_bytes <= self->message_size);
  MessageHeader header{channel.completed, flags, self->phase};
  if (channel.batch_bytes > sizeof header) ++channel.sent;
  channel.bytes_sent += channel.batch_bytes + cache_line;  // with the transport's own share
  // Asking well before the budget is spent keeps a stream flowing.
  if (channel.bytes_sent - channel.bytes_asked > self->budget / 4 && channel.sent > channel.asked) {
    header.flags |= MessageHeader::asks_confirmation;
  }
  if (header.has(MessageHeader::asks_confirmation)) {
    channel.asked = channel.sent;
    channel.bytes_asked = channel.bytes_sent;
    ++channel.answers_awaited;
  }
  std::memcpy(channel.batch, &header, sizeof header);
  --self->open_batches;
  ++self->sending;
  ++self->messages;
  return {std::exchange(channel.batch, nullptr), channel.batch_bytes};
}

std::size_t room_in(const Channel& channel) {
  const std::size_t used = channel.batch == nullptr ? sizeof(MessageHeader) : channel.batch_bytes;
  return self->message_size - std::min(self->message_size, used + sizeof(RecordHeader));
}

std::byte* add_record(Channel& channel, Effect effect, RecordHeader header) {
  header.may_overtake = handler_depth != 0 ? 1 : 0;
  CAFETTO_ASSERT(header.bytes <= largest_payload());
  if (channel.batch != nullptr && room_in(channel) < std::max<std::size_t>(header.bytes, 1)) {
    send_batch(channel);
  }
  if (channel.batch == nullptr) {
    if (self->open_batches >= most_open_batches) send_all_batches();
    open_batch(channel);
  }
  std::fill_n(channel.last_with_effect.begin(), static_cast<int>(effect) + 1, channel.sent + 1);
  if (effect == Effect::data) channel.data_moment = self->moment;
  if (effect != Effect::none) may_have_unconfirmed.store(true, std::memory_order_relaxed);
  if (!std::exchange(channel.listed, true)) self->listed.push_back(&channel);

  std::byte* start = channel.batch + channel.batch_bytes;
  std::memcpy(start, &header, sizeof header);
  channel.batch_bytes += sizeof header + round_up(header.bytes, wire_alignment);
  return start + sizeof header;
}

bool is_congested(const Channel& channel) {
  if (self->sending * self->message_size > self->budget) reclaim_buffers();
  return self->sending * self->message_size > self->budget ||
         (channel.bytes_sent - channel.bytes_confirmed > self->budget &&
          channel.answers_awaited != 0);
}

bool must_wait(int to) {
  return is_congested(channel_to(to)) || (!self->debtors.empty() && lacks_all_clear(to));
}

void discard_batch(Channel& channel) {
  if (channel.batch == nullptr) return;
  self->spare_buffers.push_back(std::exchange(channel.batch, nullptr));
  --self->open_batches;
}

}  // namespace

void reclaim_buffers() {
  while (self->sending != 0 && !self->halted) {
    std::byte* buffer = self->transport.next_sent();
    if (buffer == nullptr) return;
    self->spare_buffers.push_back(buffer);
    --self->sending;
  }
}

void send_batch(Channel& channel, std::uint32_t flags) {
  if (channel.is_lost) return discard_batch(channel);
  const std::span batch = close_batch(channel, flags);
  os::mark_as_defined({address_of(batch.data()), batch.size()});
  if (!self->halted) self->transport.send(channel.rank, batch.data(), batch.size());
}

void send_all_batches() {
  for (Channel* channel : self->listed) {
    if (channel->batch != nullptr) send_batch(*channel);
  }
}

Record::Record(int to, Effect effect) : to_(to), effect_(effect) {
  node::Uninterruptible::enter();
  self->mutex.lock();
  if (handler_depth != 0) return;
  self->image_is_active.store(true, std::memory_order_relaxed);
  if (!must_wait(to)) return;
  self->mutex.unlock();
  node::Uninterruptible::leave();
  wait_guarded([to] { return !must_wait(to); });
  node::Uninterruptible::enter();
  self->mutex.lock();
}

Record::~Record() {
  self->mutex.unlock();
  node::Uninterruptible::leave();
}

std::size_t Record::room() const {
  const std::size_t room = room_in(channel_to(to_));
  return room < smallest_useful_room ? largest_payload() : room;
}

std::byte* Record::reserve(Handler handler, std::size_t bytes) {
  return add_record(channel_to(to_), effect_, {HandlerCodes::encode(handler), bytes, 0});
}

void Record::write(Handler handler, Bytes payload) {
  while (payload.size() > largest_payload()) {
    const std::size_t part = room();
    std::memcpy(add_record(channel_to(to_), effect_, {0, part, 1}), payload.data(), part);
    payload = payload.subspan(part);
  }
  std::ranges::copy(payload, reserve(handler, payload.size()));
}

void Record::push(bool expects_reply) {
  send_batch(channel_to(to_), expects_reply ? MessageHeader::expects_reply : 0);
}

void Record::push_rows(Handler handler, Bytes head, const transport::Rows& rows) {
  std::byte* payload = reserve(handler, head.size() + rows.count * rows.bytes);
  const std::byte* gap = std::ranges::copy(head, payload).out;
  if (channel_to(to_).is_lost) return discard_batch(channel_to(to_));
  const std::span batch = close_batch(channel_to(to_), 0);
  if (self->halted) return;
  self->transport.send_rows(to_, batch.data(), batch.size(),
                            static_cast<std::size_t>(gap - batch.data()), rows);
}

void push(int to) {
  const Guard guard;
  if (Channel& channel = channel_to(to); channel.batch != nullptr) send_batch(channel);
}

bool reads_in_place(const transport::Rows& rows) { return self->transport.reads_in_place(rows); }

std::size_t largest_payload() {
  return self->message_size - sizeof(MessageHeader) - sizeof(RecordHeader);
}

bool send_unless_busy(int to, Handler handler, Bytes payload) {
  const TryGuard guard;
  if (!guard) return false;
  const AsHandler without_waiting;
  Record record(to, Effect::none);
  record.write(handler, payload);
  record.push();
  return true;
}

bool has_sent_all() {
  const TryGuard guard;
  if (!guard) return guard.lock.owns_lock();  // halted, or perhaps stuck in the library
  reclaim_buffers();
  reap_unattended_transfers();
  return self->sending == 0 && self->unattended.empty();
}

}  // namespace cafetto::network
