#include "network/endpoint.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <thread>

#include "network/channel.hpp"
#include "network/messaging.hpp"
#include "node/ending.hpp"
#include "node/node.hpp"
#include "node/wait.hpp"
#include "support/code_address.hpp"
#include "support/settings.hpp"

namespace cafetto::network {

constinit std::atomic<bool> may_have_unconfirmed{false};

namespace {

using namespace std::chrono_literals;

constexpr std::size_t smallest_useful_room = kib;
constexpr std::size_t most_open_batches = 64;
constexpr int messages_per_poll = 16;

struct Endpoint {
  transport::Messages& transport;
  std::size_t message_size;
  std::size_t budget;  // for messages not yet sent, and for each image, not yet confirmed
  std::vector<std::unique_ptr<Channel>> channels;

  std::recursive_mutex mutex;
  bool halted = false;
  std::vector<Channel*> listed;
  std::vector<std::byte*> spare_buffers;
  std::size_t open_batches = 0;
  std::size_t sending = 0;
  std::uint64_t moment = 0;
  std::uint64_t messages = 0;
  bool someone_waits = false;
  std::atomic<bool> image_is_active = false;
};

Endpoint* self = nullptr;
[[gnu::tls_model("initial-exec")]] constinit thread_local int handler_depth = 0;

// The image must not be made to exit while it is inside the transport.
struct Guard {
  node::Uninterruptible scope;
  std::unique_lock<std::recursive_mutex> lock{self->mutex};
};
struct TryGuard {
  node::Uninterruptible scope;
  std::unique_lock<std::recursive_mutex> lock{self->mutex, std::try_to_lock};
  explicit operator bool() const { return lock.owns_lock() && !self->halted; }
};

template <class Condition>
void wait_guarded(Condition condition) {
  node::Waiter waiter(node::here.own_record().own_waiters, node::Awaiting::reply);
  while (true) {
    if (const Guard guard; condition()) return;
    waiter.pause();
  }
}

Channel& channel_to(int rank) {
  std::unique_ptr<Channel>& channel = self->channels[static_cast<std::size_t>(rank)];
  if (!channel) channel = std::make_unique<Channel>(Channel{.rank = rank});
  return *channel;
}

void reclaim_buffers() {
  while (self->sending != 0 && !self->halted) {
    std::byte* buffer = self->transport.next_sent();
    if (buffer == nullptr) return;
    self->spare_buffers.push_back(buffer);
    --self->sending;
  }
}

void open_batch(Channel& channel) {
  if (self->spare_buffers.empty()) reclaim_buffers();
  if (self->spare_buffers.empty()) {
    constexpr std::size_t margin = transport::message_margin;
    auto* memory = new std::byte[self->message_size + 2 * margin];
    self->spare_buffers.push_back(memory + margin);
  }
  channel.batch = self->spare_buffers.back();
  self->spare_buffers.pop_back();
  channel.batch_bytes = sizeof(MessageHeader);
  ++self->open_batches;
}

// Returns the batch, which the caller must send.
std::span<std::byte> close_batch(Channel& channel, MessageHeader header) {
  if (channel.batch == nullptr) open_batch(channel);
  if (channel.batch_bytes > sizeof header) ++channel.sent;
  channel.bytes_sent += channel.batch_bytes + cache_line;  // with the transport's own share
  // Asking well before the budget is spent keeps a stream flowing.
  if (channel.bytes_sent - channel.bytes_asked > self->budget / 4 && channel.sent > channel.asked) {
    header.asks_confirmation = true;
  }
  if (header.asks_confirmation) {
    channel.asked = channel.sent;
    channel.bytes_asked = channel.bytes_sent;
    ++channel.answers_awaited;
  }
  header.confirms = channel.completed;
  std::memcpy(channel.batch, &header, sizeof header);
  --self->open_batches;
  ++self->sending;
  ++self->messages;
  return {std::exchange(channel.batch, nullptr), channel.batch_bytes};
}

void send_batch(Channel& channel, MessageHeader header = {}) {
  const std::span batch = close_batch(channel, header);
  if (!self->halted) self->transport.send(channel.rank, batch.data(), batch.size());
}

void send_all_batches() {
  for (Channel* channel : self->listed) {
    if (channel->batch != nullptr) send_batch(*channel);
  }
}

void ask_confirmation(Channel& channel, std::uint64_t message) {
  if (message > channel.asked) send_batch(channel, {.asks_confirmation = true});
}

std::size_t room_in(const Channel& channel) {
  const std::size_t used = channel.batch == nullptr ? sizeof(MessageHeader) : channel.batch_bytes;
  return self->message_size - std::min(self->message_size, used + sizeof(RecordHeader));
}

std::byte* add_record(Channel& channel, Effect effect, const RecordHeader& header) {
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

void run_record(Channel& channel, const RecordHeader& header, Bytes payload) {
  Buffer whole;
  if (header.more || channel.parts.size() != 0) {
    channel.parts.write_bytes(payload.data(), payload.size());
    if (header.more) return;
    std::swap(whole, channel.parts);
    payload = whole.bytes();
  }
  Reader reader(payload);
  ++handler_depth;
  decode_function<Handler>(header.handler)(channel.rank, reader);
  --handler_depth;
}

void run_message(const transport::Message& message) {
  Channel& channel = channel_to(message.sender);
  Reader reader({message.data, message.size});
  const auto header = reader.read<MessageHeader>();
  channel.confirmed = std::max(channel.confirmed, header.confirms);
  channel.silent_checks = 0;
  if (header.answers) {
    --channel.answers_awaited;
    // Each answer covers about a quarter of the budget, and the last one everything asked for.
    channel.bytes_confirmed =
        channel.answers_awaited == 0
            ? channel.bytes_asked
            : std::min(channel.bytes_asked, channel.bytes_confirmed + self->budget / 4);
  }
  const std::uint64_t number = reader.at_end() ? channel.received : ++channel.received;
  while (!reader.at_end()) {
    const auto record = reader.read<RecordHeader>();
    const Bytes payload(reader.read_bytes(record.bytes), record.bytes);
    // A request ends its message and has no effect, so its answer can confirm the whole message.
    if (reader.at_end() && header.expects_answer) channel.completed = number;
    run_record(channel, record, payload);
  }
  channel.completed = std::max(channel.completed, number);
  if (header.asks_confirmation) send_batch(channel, {.answers = true});
  self->someone_waits = self->someone_waits || header.asks_confirmation || header.expects_answer;
}

int receive_messages() {
  int count = 0;
  for (transport::Message message{};
       count < messages_per_poll && self->transport.receive(message);) {
    run_message(message);
    self->transport.release(message);
    ++count;
    // A short message is likely what the image waits for, and looking for more would delay it.
    if (message.size < self->message_size / 2 && self->image_is_active) break;
  }
  if (count == 0) reclaim_buffers();
  return count;
}

bool has_unconfirmed(const Channel& channel, Effect least) {
  return channel.last_with_effect[static_cast<std::size_t>(least)] > channel.confirmed;
}

void forget_confirmed_channels() {
  std::erase_if(self->listed, [](Channel* channel) {
    channel->listed = has_unconfirmed(*channel, Effect::none) || channel->answers_awaited != 0;
    return !channel->listed;
  });
  const auto has_effect = [](Channel* channel) { return has_unconfirmed(*channel, Effect::count); };
  may_have_unconfirmed.store(std::ranges::any_of(self->listed, has_effect),
                             std::memory_order_relaxed);
}

template <class Filter>
std::vector<Receipt> request_receipts(Effect least, Filter wanted) {
  const Guard guard;
  forget_confirmed_channels();
  std::vector<Receipt> receipts;
  for (Channel* channel : self->listed) {
    if (!has_unconfirmed(*channel, least) || !wanted(*channel)) continue;
    receipts.push_back({channel->rank, channel->last_with_effect[static_cast<std::size_t>(least)]});
    ask_confirmation(*channel, receipts.back().message);
  }
  return receipts;
}

}  // namespace

void start_endpoint(transport::Transport& transport) {
  transport::Messages& messages = open_messages(transport);
  self = new Endpoint{
      messages, messages.largest_message(),
      static_cast<std::size_t>(number_setting(Setting::network_buffer_mib)) * mib,
      std::vector<std::unique_ptr<Channel>>(static_cast<std::size_t>(transport.size()))};
}

Record::Record(int to, Effect effect) : to_(to), effect_(effect) {
  node::Uninterruptible::enter();
  self->mutex.lock();
  if (handler_depth != 0) return;
  self->image_is_active.store(true, std::memory_order_relaxed);
  if (!is_congested(channel_to(to))) return;
  self->mutex.unlock();
  node::Uninterruptible::leave();
  wait_guarded([to] { return !is_congested(channel_to(to)); });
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
  return add_record(channel_to(to_), effect_,
                    {encode_function(handler), static_cast<std::uint32_t>(bytes), false});
}

void Record::write(Handler handler, Bytes payload) {
  while (payload.size() > largest_payload()) {
    const std::size_t part = room();
    std::memcpy(add_record(channel_to(to_), effect_, {0, static_cast<std::uint32_t>(part), true}),
                payload.data(), part);
    payload = payload.subspan(part);
  }
  std::ranges::copy(payload, reserve(handler, payload.size()));
}

void Record::push(bool expects_answer) {
  send_batch(channel_to(to_), {.expects_answer = expects_answer});
}

void Record::push_rows(Handler handler, Bytes head, const transport::Rows& rows) {
  std::byte* payload = reserve(handler, head.size() + rows.count * rows.bytes);
  const std::byte* gap = std::ranges::copy(head, payload).out;
  const std::span batch = close_batch(channel_to(to_), {});
  if (self->halted) return;
  self->transport.send_rows(to_, batch.data(), batch.size(),
                            static_cast<std::size_t>(gap - batch.data()), rows);
}

bool reads_in_place(const transport::Rows& rows) { return self->transport.reads_in_place(rows); }

std::size_t largest_payload() {
  return self->message_size - sizeof(MessageHeader) - sizeof(RecordHeader);
}

bool send_unless_busy(int to, Handler handler, Bytes payload) {
  const TryGuard guard;
  if (!guard) return false;
  ++handler_depth;  // so that it does not wait
  {
    Record record(to, Effect::none);
    record.write(handler, payload);
    record.push();
  }
  --handler_depth;
  return true;
}

void confirm(Effect least, int except) {
  const std::vector<Receipt> receipts =
      request_receipts(least, [except](const Channel& channel) { return channel.rank != except; });
  if (!receipts.empty()) wait_guarded([&] { return is_confirmed(receipts); });
}

std::uint64_t moment() {
  const Guard guard;
  return ++self->moment;
}

std::vector<Receipt> request_confirmation(std::uint64_t since) {
  return request_receipts(Effect::data,
                          [since](const Channel& channel) { return channel.data_moment >= since; });
}

bool is_confirmed(const std::vector<Receipt>& receipts) {
  const Guard guard;
  return std::ranges::all_of(receipts, [](const Receipt& receipt) {
    return channel_to(receipt.rank).confirmed >= receipt.message;
  });
}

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

int find_silent_image(long limit) {
  const TryGuard guard;
  if (!guard) return no_rank;
  forget_confirmed_channels();
  for (Channel* channel : self->listed) {
    if (++channel->silent_checks > limit && limit != 0) return channel->rank;
    if (channel->silent_checks > 1) ask_confirmation(*channel, channel->last_with_effect[0]);
  }
  return no_rank;
}

bool has_unconfirmed_effects() {
  const Guard guard;
  forget_confirmed_channels();
  for (Channel* channel : self->listed) ask_confirmation(*channel, channel->last_with_effect[1]);
  return may_have_unconfirmed;
}

bool is_quiet() {
  const Guard guard;
  forget_confirmed_channels();
  for (Channel* channel : self->listed) ask_confirmation(*channel, channel->last_with_effect[0]);
  return self->listed.empty();
}

bool has_sent_all() {
  const TryGuard guard;
  if (!guard) return guard.lock.owns_lock();  // halted, or perhaps stuck in the library
  reclaim_buffers();
  return self->sending == 0;
}

void halt_endpoint() {
  for (int tries = 0; tries < 100; ++tries) {
    if (const std::unique_lock lock(self->mutex, std::try_to_lock); lock) {
      self->halted = true;
      return;
    }
    std::this_thread::sleep_for(1ms);
  }
}

std::uint64_t messages_sent() {
  const Guard guard;
  return self->messages;
}

}  // namespace cafetto::network
