#include "node/mailbox.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "node/local_heap.hpp"
#include "node/node.hpp"
#include "node/wait.hpp"
#include "os/signals.hpp"

namespace cafetto::node {

// Lives in its writer's heap, followed by its bytes. Only the writer can free it.
struct alignas(16) Letter {
  enum class Stage : std::uint32_t { posted, taken, answered, spent };

  Letter* next = nullptr;
  int writer = 0;
  std::atomic<Stage> stage{Stage::posted};
  std::size_t size = 0;
  std::size_t capacity = 0;
  Letter* long_reply = nullptr;  // for a reply that does not fit in place of the request

  std::byte* data() { return reinterpret_cast<std::byte*>(this + 1); }
};

namespace {

using namespace std::chrono_literals;
using Stage = Letter::Stage;

constexpr std::size_t smallest_capacity = 256;
constexpr int spins_before_waking = 200;  // a few microseconds
constexpr auto chore_interval = 250ms;

RequestHandler handle_request = nullptr;

Letter* write_letter(Bytes contents) {
  const std::size_t capacity = std::max(contents.size(), smallest_capacity);
  auto* letter = new (allocate_shared(sizeof(Letter) + capacity))
      Letter{.writer = here.index, .size = contents.size(), .capacity = capacity};
  std::ranges::copy(contents, letter->data());
  return letter;
}

void post(Letter* letter, ImageRecord& target) {
  letter->next = target.mailbox.load(std::memory_order_relaxed);
  while (!target.mailbox.compare_exchange_weak(letter->next, letter)) continue;
}

void answer(Letter& letter) {
  letter.stage.store(Stage::taken, std::memory_order_relaxed);
  Buffer reply;
  handle_request({letter.data(), letter.size}, reply);
  if (reply.size() <= letter.capacity) {
    letter.size = reply.size();
    std::ranges::copy(reply.bytes(), letter.data());
  } else {
    letter.long_reply = write_letter(reply.bytes());
  }
  WaitQueue& queue = here.record(letter.writer).own_waiters;
  letter.stage.store(Stage::answered);  // the writer may free the letter from here on
  queue.wake_after_seq_cst_write();
}

// A stopped image stays to serve, unless it left through exit(). Under MPI a failed one stays too.
bool is_gone(const ImageRecord& image) {
  return image.state != ImageState::running && image.pid < 0;
}

// Waking the service thread costs far more than a request, so first see if the target is waiting.
void summon_server(const Letter& letter, ImageRecord& target) {
  for (int spins = wait_policy.tight_spins == 0 ? 0 : spins_before_waking; spins > 0; --spins) {
    if (letter.stage.load(std::memory_order_relaxed) != Stage::posted) return;
    if (!serve_mailbox()) os::relax();
  }
  target.service_waiters.wake_after_seq_cst_write();
}

}  // namespace

void start_service(RequestHandler handler, bool (*chore)()) {
  handle_request = handler;
  os::start_background_thread([chore] {
    WaitQueue& queue = here.own_record().service_waiters;
    auto chore_due = os::Clock::now() + chore_interval;
    while (true) {
      const std::uint32_t ticket = queue.prepare_to_wait();
      if (serve_mailbox()) continue;
      if (os::Clock::now() >= chore_due) {
        if (chore()) continue;
        chore_due = os::Clock::now() + chore_interval;
      }
      queue.sleep(ticket, chore_interval);
    }
  });
}

bool serve_mailbox() {
  std::atomic<Letter*>& mailbox = here.own_record().mailbox;
  if (mailbox.load(std::memory_order_relaxed) == nullptr) return false;
  for (Letter* letter = mailbox.exchange(nullptr); letter != nullptr;) {
    Letter* next = letter->next;
    if (letter->stage.load(std::memory_order_relaxed) == Stage::spent) {
      release_local(letter);
    } else {
      answer(*letter);
    }
    letter = next;
  }
  return true;
}

bool call(int target, Bytes request, Buffer& reply) {
  ImageRecord& server = here.record(target);
  if (is_gone(server)) return false;
  Letter* letter = write_letter(request);
  post(letter, server);
  summon_server(*letter, server);
  const auto answered = [&] {
    return letter->stage.load(std::memory_order_acquire) == Stage::answered;
  };
  wait_until(
      here.own_record().own_waiters, [&] { return answered() || is_gone(server); },
      Awaiting::reply);
  if (!answered()) return false;  // the letter stays, linked into a mailbox that nobody reads

  Letter* contents = letter->long_reply != nullptr ? letter->long_reply : letter;
  reply.write_bytes(contents->data(), contents->size);
  if (contents != letter) {
    contents->stage.store(Stage::spent, std::memory_order_relaxed);
    post(contents, server);
    server.service_waiters.wake_after_seq_cst_write();
  }
  release_local(letter);
  return true;
}

}  // namespace cafetto::node
