#include "node/mailbox.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "node/local_heap.hpp"
#include "node/node.hpp"
#include "node/wait.hpp"
#include "os/signals.hpp"

namespace cafetto::node {

// Lives in its sender's heap, followed by its bytes. Only the sender can free it.
struct alignas(16) Message {
  enum class Stage : std::uint32_t { posted, taken, answered, consumed };

  Message* next = nullptr;
  int sender = 0;
  std::atomic<Stage> stage{Stage::posted};
  std::size_t size = 0;
  std::size_t capacity = 0;
  Message* long_reply = nullptr;  // for a reply that does not fit in place of the request

  std::byte* data() { return reinterpret_cast<std::byte*>(this + 1); }
};

namespace {

using namespace std::chrono_literals;
using Stage = Message::Stage;

constexpr std::size_t smallest_capacity = 256;
constexpr int spins_before_waking = 200;  // a few microseconds
constexpr auto housekeeping_interval = 250ms;

RequestHandler handle_request = nullptr;

Message* new_message(Bytes contents) {
  const std::size_t capacity = std::max(contents.size(), smallest_capacity);
  auto* message = new (allocate_shared(sizeof(Message) + capacity))
      Message{.sender = here.index, .size = contents.size(), .capacity = capacity};
  std::ranges::copy(contents, message->data());
  return message;
}

void post(Message* message, ImageRecord& target) {
  message->next = target.mailbox.load(std::memory_order_relaxed);
  while (!target.mailbox.compare_exchange_weak(message->next, message)) continue;
}

void answer(Message& message) {
  message.stage.store(Stage::taken, std::memory_order_relaxed);
  Buffer reply;
  handle_request({message.data(), message.size}, reply);
  if (reply.size() <= message.capacity) {
    message.size = reply.size();
    std::ranges::copy(reply.bytes(), message.data());
  } else {
    message.long_reply = new_message(reply.bytes());
  }
  WaitQueue& queue = here.record(message.sender).own_waiters;
  message.stage.store(Stage::answered);  // the sender may free the message from here on
  queue.wake_after_seq_cst_write();
}

// A stopped image stays to serve, unless it left through exit(). Under MPI a failed one stays too.
bool is_gone(const ImageRecord& image) {
  return image.state != ImageState::running && image.pid < 0;
}

// Waking the service thread costs far more than a request, so first see if the target is waiting.
void wake_server(const Message& message, ImageRecord& target) {
  for (int spins = wait_policy.tight_spins == 0 ? 0 : spins_before_waking; spins > 0; --spins) {
    if (message.stage.load(std::memory_order_relaxed) != Stage::posted) return;
    if (!serve_mailbox()) os::relax();
  }
  target.service_waiters.wake_after_seq_cst_write();
}

}  // namespace

void start_service(RequestHandler handler, bool (*housekeeping)()) {
  handle_request = handler;
  os::start_background_thread([housekeeping] {
    WaitQueue& queue = here.own_record().service_waiters;
    auto housekeeping_due = os::Clock::now() + housekeeping_interval;
    while (true) {
      const std::uint32_t ticket = queue.prepare_to_wait();
      if (serve_mailbox()) continue;
      if (os::Clock::now() >= housekeeping_due) {
        if (housekeeping()) continue;
        housekeeping_due = os::Clock::now() + housekeeping_interval;
      }
      queue.sleep(ticket, housekeeping_interval);
    }
  });
}

bool serve_mailbox() {
  std::atomic<Message*>& mailbox = here.own_record().mailbox;
  if (mailbox.load(std::memory_order_relaxed) == nullptr) return false;
  for (Message* message = mailbox.exchange(nullptr); message != nullptr;) {
    Message* next = message->next;
    if (message->stage.load(std::memory_order_relaxed) == Stage::consumed) {
      release_local(message);
    } else {
      answer(*message);
    }
    message = next;
  }
  return true;
}

bool call(int target, Bytes request, Buffer& reply) {
  ImageRecord& server = here.record(target);
  if (is_gone(server)) return false;
  Message* message = new_message(request);
  post(message, server);
  wake_server(*message, server);
  const auto answered = [&] {
    return message->stage.load(std::memory_order_acquire) == Stage::answered;
  };
  wait_until(
      here.own_record().own_waiters, [&] { return answered() || is_gone(server); },
      Awaiting::reply);
  if (!answered()) return false;  // the message stays, linked into a mailbox that nobody reads

  Message* contents = message->long_reply != nullptr ? message->long_reply : message;
  reply.write_bytes(contents->data(), contents->size);
  if (contents != message) {
    contents->stage.store(Stage::consumed, std::memory_order_relaxed);
    post(contents, server);
    server.service_waiters.wake_after_seq_cst_write();
  }
  release_local(message);
  return true;
}

}  // namespace cafetto::node
