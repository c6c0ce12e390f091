#include "node/mailbox.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>

#include "node/ending.hpp"
#include "node/local_heap.hpp"
#include "node/mapping.hpp"
#include "node/node.hpp"
#include "node/wait.hpp"
#include "os/signals.hpp"
#include "os/valgrind.hpp"
#include "support/assert.hpp"
#include "support/text.hpp"

namespace cafetto::node {

// Lives in its sender's heap, followed by its bytes. Only the sender can free it. A request or a
// reply for which a heap has no room travels in pieces, and the server holds the whole meanwhile.
struct alignas(16) Message {
  enum class Stage : std::uint8_t { posted, taken, answered, consumed };
  enum class Kind : std::uint8_t {
    request,      // or its last piece
    early_piece,  // of a request
    fetch,        // for the piece of the reply that starts at `size`
  };

  Message* next = nullptr;
  int sender = 0;
  std::atomic<Stage> stage{Stage::posted};
  Kind kind = Kind::request;
  std::size_t size = 0;
  std::size_t capacity = 0;
  Message* long_reply = nullptr;  // for a reply that does not fit in place of the request
  Buffer* whole = nullptr;        // in the server's private memory

  std::byte* data() { return reinterpret_cast<std::byte*>(this + 1); }
};

namespace {

using namespace std::chrono_literals;
using Stage = Message::Stage;
using Kind = Message::Kind;

constexpr std::size_t smallest_capacity = 256;
constexpr int spins_before_waking = 200;  // a few microseconds
constexpr auto housekeeping_interval = 250ms;

RequestHandler handle_request = nullptr;

struct ReleaseMessage {
  void operator()(Message* message) const { release_local(message); }
};
using OwnMessage = std::unique_ptr<Message, ReleaseMessage>;

Message* message_in(void* block, std::size_t capacity) {
  return new (block) Message{.sender = here.index, .capacity = capacity};
}

// With room for `bytes`, or else for a piece.
OwnMessage new_message(std::size_t bytes) {
  std::size_t capacity = std::max(bytes, smallest_capacity);
  void* block = allocate_local(sizeof(Message) + capacity);
  if (block == nullptr) {
    capacity = std::min(capacity, modest_block_size());
    block = allocate_shared(sizeof(Message) + capacity);
  }
  return OwnMessage(message_in(block, capacity));
}

// With as much as fits.
void fill(Message& message, Bytes contents) {
  message.size = std::min(contents.size(), message.capacity);
  std::ranges::copy(contents.first(message.size), message.data());
}

// Another image has written it, perhaps over bytes that were undefined here.
Bytes contents_of(Message& message) {
  os::mark_as_defined({address_of(&message), sizeof message});
  os::mark_as_defined({address_of(message.data()), message.size});
  return {message.data(), message.size};
}

void post(Message* message, ImageRecord& target) {
  message->next = target.mailbox.load(std::memory_order_relaxed);
  while (!target.mailbox.compare_exchange_weak(message->next, message)) continue;
}

void collect(Message& message) {
  if (message.whole == nullptr) message.whole = new Buffer;
  try {
    message.whole->write_bytes(contents_of(message).data(), message.size);
  } catch (const std::bad_alloc&) {
    end_job(EXIT_FAILURE,
            text("cafetto: no memory for another image's data", limits_in_force(), "\n"));
  }
}

void run_request(Message& message) {
  Buffer reply;
  if (message.whole == nullptr) {
    handle_request(contents_of(message), reply);
  } else {
    collect(message);
    handle_request(message.whole->bytes(), reply);
    delete std::exchange(message.whole, nullptr);
  }
  if (reply.size() <= message.capacity) return fill(message, reply.bytes());
  if (void* block = allocate_local(sizeof(Message) + reply.size())) {
    message.long_reply = message_in(block, reply.size());
    return fill(*message.long_reply, reply.bytes());
  }
  message.size = reply.size();
  message.whole = new Buffer(std::move(reply));
}

void hand_over_piece(Message& message) {
  CAFETTO_ASSERT(message.whole != nullptr && message.size < message.whole->size());
  const Bytes rest = message.whole->bytes().subspan(message.size);
  fill(message, rest);
  if (message.size == rest.size()) delete std::exchange(message.whole, nullptr);
}

void answer(Message& message) {
  CAFETTO_ASSERT(message.stage.load(std::memory_order_relaxed) == Stage::posted);
  CAFETTO_ASSERT(message.kind == Kind::fetch || message.size <= message.capacity);
  message.stage.store(Stage::taken, std::memory_order_relaxed);
  switch (message.kind) {
    case Kind::request: run_request(message); break;
    case Kind::early_piece: collect(message); break;
    case Kind::fetch: hand_over_piece(message); break;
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

// Returns false if the server is gone. The message then stays, in a mailbox that nobody reads.
bool exchange(OwnMessage& message, Kind kind, ImageRecord& server) {
  message->kind = kind;
  message->stage.store(Stage::posted, std::memory_order_relaxed);
  Message* sent = message.release();
  post(sent, server);
  wake_server(*sent, server);
  const auto answered = [&] {
    return sent->stage.load(std::memory_order_acquire) == Stage::answered;
  };
  wait_until(
      here.own_record().own_waiters, [&] { return answered() || is_gone(server); },
      Awaiting::reply);
  if (answered()) message.reset(sent);
  return message != nullptr;
}

bool fetch_pieces(Buffer* whole, std::size_t size, ImageRecord& server, Buffer& reply) {
  std::byte* contents = reply.extend(size);
  OwnMessage message = new_message(size);
  message->whole = whole;
  for (std::size_t done = 0; done < size; done += message->size) {
    message->size = done;
    if (!exchange(message, Kind::fetch, server)) return false;
    std::ranges::copy(contents_of(*message), contents + done);
  }
  return true;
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
    os::mark_as_defined({address_of(message), sizeof(Message)});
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
  OwnMessage message = new_message(request.size());
  for (bool is_last = false; !is_last;) {
    fill(*message, request);
    request = request.subspan(message->size);
    is_last = request.empty();
    if (!exchange(message, is_last ? Kind::request : Kind::early_piece, server)) return false;
  }
  if (message->whole != nullptr) return fetch_pieces(message->whole, message->size, server, reply);
  Message& answer = message->long_reply != nullptr ? *message->long_reply : *message;
  const Bytes contents = contents_of(answer);
  reply.write_bytes(contents.data(), contents.size());
  if (&answer != message.get()) {
    answer.stage.store(Stage::consumed, std::memory_order_relaxed);
    post(&answer, server);
    server.service_waiters.wake_after_seq_cst_write();
  }
  return true;
}

}  // namespace cafetto::node
