// TEST_DELAY_SEED=N holds messages back, each pair of images differently but in order.
// TEST_DAMAGE=cut or =function spoils the first message with a record that image 2 receives.
// TEST_WITHOUT_FLUSH=1 takes out the waits for puts to third images, which litmus tests must
// notice. It also makes the link from image 1 to image 3 very slow.
#include <cstdlib>
#include <deque>
#include <map>
#include <random>
#include <string_view>

#include "network/endpoint.hpp"
#include "network/message_format.hpp"
#include "network/promises.hpp"
#include "os/futex.hpp"

namespace {

using cafetto::os::Clock;
using cafetto::transport::Message;
using cafetto::transport::Messages;
using cafetto::transport::Transport;

bool skips_waits() {
  static const bool skips = std::getenv("TEST_WITHOUT_FLUSH") != nullptr;
  return skips;
}

class Delayed final : public Messages {
 public:
  Delayed(Messages& inner, unsigned seed, int rank)
      : inner_(inner), random_(seed * 1000 + rank), has_slow_link_(skips_waits() && rank == 2) {}

  [[nodiscard]] std::size_t largest_message() const override { return inner_.largest_message(); }
  void send(int to, std::byte* data, std::size_t size) override { inner_.send(to, data, size); }
  std::byte* next_sent() override { return inner_.next_sent(); }
  void release(const Message& message) override { inner_.release(message); }

  bool receive(Message& message) override {
    const auto now = Clock::now();
    for (Message arrived{}; inner_.receive(arrived);) {
      std::chrono::microseconds delay(random_() % 4 == 0 ? random_() % 3000 : 0);
      if (has_slow_link_ && arrived.sender == 0) delay = std::chrono::milliseconds(100);
      held_[arrived.sender].emplace_back(now + delay, arrived);
    }
    for (auto& [sender, queue] : held_) {
      if (queue.empty() || queue.front().first > now) continue;
      message = queue.front().second;
      queue.pop_front();
      return true;
    }
    return false;
  }

 private:
  Messages& inner_;
  std::mt19937 random_;
  bool has_slow_link_;
  std::map<int, std::deque<std::pair<Clock::time_point, Message>>> held_;
};

class Damaged final : public Messages {
 public:
  Damaged(Messages& inner, bool cuts) : inner_(inner), cuts_(cuts) {}

  [[nodiscard]] std::size_t largest_message() const override { return inner_.largest_message(); }
  void send(int to, std::byte* data, std::size_t size) override { inner_.send(to, data, size); }
  std::byte* next_sent() override { return inner_.next_sent(); }
  void release(const Message& message) override { inner_.release(message); }

  bool receive(Message& message) override {
    constexpr std::size_t first_record = sizeof(cafetto::network::MessageHeader);
    if (!inner_.receive(message)) return false;
    if (message.size == first_record || std::exchange(is_done_, true)) return true;
    if (cuts_) {
      message.size = first_record + 4;
    } else {
      const_cast<std::byte*>(message.data)[first_record] ^= std::byte{1};
    }
    return true;
  }

 private:
  Messages& inner_;
  bool cuts_;
  bool is_done_ = false;
};

}  // namespace

using cafetto::network::Effect;

#define OPEN_MESSAGES "_ZN7cafetto7network13open_messagesERNS_9transport9TransportE"
#define CONFIRM "_ZN7cafetto7network7confirmENS0_6EffectEi"
#define RELY_ON "_ZN7cafetto7network7rely_onEm"
void real_rely_on(cafetto::network::Topic topic) asm("__real_" RELY_ON);
void rely_on(cafetto::network::Topic topic) asm("__wrap_" RELY_ON);
Messages& real_open_messages(Transport& transport) asm("__real_" OPEN_MESSAGES);
Messages& open_messages(Transport& transport) asm("__wrap_" OPEN_MESSAGES);
void real_confirm(Effect least, int except) asm("__real_" CONFIRM);
void confirm(Effect least, int except) asm("__wrap_" CONFIRM);

Messages& open_messages(Transport& transport) {
  Messages& messages = real_open_messages(transport);
  if (const char* damage = std::getenv("TEST_DAMAGE"); damage != nullptr && transport.rank() == 1) {
    return *new Damaged(messages, std::string_view(damage) == "cut");
  }
  const char* seed = std::getenv("TEST_DELAY_SEED");
  if (seed == nullptr) return messages;
  return *new Delayed(messages, std::strtoul(seed, nullptr, 10), transport.rank());
}

void confirm(Effect least, int except) {
  if (!skips_waits() || least == Effect::none) real_confirm(least, except);
}

void rely_on(cafetto::network::Topic topic) {
  if (!skips_waits()) real_rely_on(topic);
}
