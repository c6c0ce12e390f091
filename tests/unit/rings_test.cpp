#include "network/rings.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <random>

#include "support/wire.hpp"

namespace {

using cafetto::network::RingLayout;
using cafetto::network::Rings;
using cafetto::transport::Message;
using cafetto::transport::message_margin;
using cafetto::transport::Place;
using Data = std::vector<std::byte>;

// As unhelpful as the interface allows: it delivers the pieces of all puts in random order.
struct Wire {
  struct Piece {
    int sender;
    Place to;
    Data data;
    std::size_t put;
    bool is_last;
  };

  void deliver(std::size_t index) {
    const Piece& piece = pieces[index];
    const auto comes_before = [&](const Piece& p) { return p.put == piece.put && !p.is_last; };
    if (piece.is_last && std::ranges::any_of(pieces, comes_before)) return;
    std::ranges::copy(piece.data, at(piece.to));
    pieces.erase(pieces.begin() + static_cast<std::ptrdiff_t>(index));
  }

  std::byte* at(Place place) { return &segments[place.rank].at(place.offset); }

  std::mt19937 random;
  std::vector<Data> segments;
  std::vector<Piece> pieces;
  std::size_t puts = 0;
};

class Memory final : public cafetto::transport::RemoteMemory {
 public:
  Memory(Wire& wire, int rank, bool orders) : wire_(wire), rank_(rank), orders_(orders) {}

  std::byte* attach(std::size_t bytes) override {
    return wire_.segments.emplace_back(bytes, std::byte{0xA5}).data();
  }
  [[nodiscard]] std::size_t largest_put() const override { return 1 << 20; }
  [[nodiscard]] bool orders_for_free() const override { return orders_; }

  void put(Place to, const std::byte* data, std::size_t size) override {
    ++wire_.puts;
    for (std::size_t done = 0, bytes = 0; done < size; done += bytes) {
      bytes = std::min<std::size_t>(size - done, 1 + wire_.random() % size);
      wire_.pieces.push_back(
          {rank_, {to.rank, to.offset + done}, {data + done, data + done + bytes}, wire_.puts});
    }
  }

  void put_first_word_last(Place to, const std::byte* data, std::size_t size) override {
    put({to.rank, to.offset + 8}, data + 8, size - 8);
    wire_.pieces.push_back({rank_, to, {data, data + 8}, wire_.puts, true});
  }

  void fence(int rank) override {
    for (std::size_t index = wire_.pieces.size(); index-- > 0;) {
      const Wire::Piece& piece = wire_.pieces[index];
      if (piece.sender == rank_ && piece.to.rank == rank) wire_.deliver(index);
    }
  }

  std::uint64_t fetch_add(Place word, int amount) override {
    auto& value = *reinterpret_cast<std::uint64_t*>(wire_.at(word));
    return (value += amount) - amount;
  }

  void progress() override {
    for (int count = 0; count < 3 && !wire_.pieces.empty(); ++count) {
      wire_.deliver(wire_.random() % wire_.pieces.size());
    }
  }

 private:
  Wire& wire_;
  int rank_;
  bool orders_;
};

class Job {
 public:
  static constexpr int size = 4;

  explicit Job(unsigned seed) : wire_{std::mt19937(seed)} {
    constexpr std::array<std::size_t, 3> counts{0, 1, size};
    const RingLayout layout{.rings_per_pool = counts[seed % 3], .ring_bytes = 4096};
    for (int rank = 0; rank < size; ++rank) {
      images_.emplace_back(memories_.emplace_back(wire_, rank, seed % 2 == 0), rank, size, layout);
    }
  }

  std::size_t pick(std::size_t count) { return wire_.random() % count; }

  // Mostly zeros, so that much of a frame equals the one that it replaces.
  void send(int from, int to) {
    const std::size_t bytes = 1 + pick(pick(2) == 0 ? 40 : images_[from].largest_message());
    Data& message = expected_[from][to].emplace_back(bytes);
    message[pick(bytes)] = static_cast<std::byte>(pick(256));
    Data& buffer = buffers_.emplace_back(bytes + 2 * message_margin);
    std::ranges::copy(message, &buffer[message_margin]);
    images_[from].send(to, &buffer[message_margin], bytes);
  }

  // Holds on to some messages, and checks each only when it releases it.
  void serve(int rank) {
    while (images_[rank].next_sent() != nullptr) ++returned_;
    auto& held = held_[rank];
    if (Message message{}; images_[rank].receive(message)) {
      auto& queue = expected_[message.sender][rank];
      REQUIRE(!queue.empty());
      held.emplace_back(message, queue.front());
      queue.pop_front();
    }
    if (held.empty() || pick(4) == 0) return;
    const auto chosen = held.begin() + static_cast<std::ptrdiff_t>(pick(held.size()));
    const auto& [message, contents] = *chosen;
    REQUIRE(message.size == contents.size());
    REQUIRE(std::memcmp(message.data, contents.data(), message.size) == 0);
    images_[rank].release(message);
    held.erase(chosen);
    ++delivered_;
  }

  [[nodiscard]] bool is_done() const {
    return delivered_ == buffers_.size() && returned_ == buffers_.size();
  }

 private:
  template <class T>
  using PerImage = std::array<T, size>;

  Wire wire_;
  std::deque<Memory> memories_;
  std::deque<Rings> images_;
  std::deque<Data> buffers_;
  PerImage<PerImage<std::deque<Data>>> expected_;
  PerImage<std::vector<std::pair<Message, Data>>> held_;
  std::size_t delivered_ = 0;
  std::size_t returned_ = 0;
};

}  // namespace

TEST_CASE("private and shared rings deliver messages whole and in order") {
  for (unsigned seed = 0; seed < 18; ++seed) {
    CAPTURE(seed);
    Job job(seed);
    for (int burst = 0; burst < 120; ++burst) {
      const auto from = static_cast<int>(job.pick(Job::size));
      const auto to = static_cast<int>(job.pick(2));
      for (std::size_t count = job.pick(16); count > 0; --count) {
        job.send(from, to);
        if (burst % 3 == 0) job.send(to, from);
      }
      for (std::size_t count = job.pick(100); count > 0; --count) {
        job.serve(static_cast<int>(job.pick(Job::size)));
      }
    }
    for (int step = 0; step < 100000 && !job.is_done(); ++step) job.serve(step % Job::size);
    CHECK(job.is_done());
  }
}

TEST_CASE("a sealed frame has arrived only when each of its bytes has") {
  using namespace cafetto::network;
  constexpr std::size_t payload_bytes = 200;
  alignas(FrameHeader) std::array<std::byte, frame_size(payload_bytes)> frame{};
  const FrameHeader header{.stamp = stamp_of(640), .payload_bytes = payload_bytes};
  std::memcpy(frame.data(), &header, sizeof header);
  seal_frame(frame.data());
  CHECK(has_arrived(frame.data(), 640, frame.size()));
  CHECK_FALSE(has_arrived(frame.data(), 704, frame.size()));
  for (std::size_t bit = 0; bit < 8 * frame.size(); ++bit) {
    auto torn = frame;
    torn[bit / 8] ^= std::byte{1} << bit % 8;
    REQUIRE_FALSE(has_arrived(torn.data(), 640, torn.size()));
  }
}

TEST_CASE("a frame whose header is wrong is refused") {
  using cafetto::network::FrameHeader;
  const RingLayout layout{.rings_per_pool = 0, .ring_bytes = 4096};
  const auto receive = [&](FrameHeader header) {
    Wire wire{std::mt19937(header.payload_bytes)};
    Memory memory(wire, 0, true);
    Rings rings(memory, 0, 2, layout);
    header.stamp = cafetto::network::stamp_of(0);
    std::memcpy(wire.at({0, layout.frame_offset(0, 0)}), &header, sizeof header);
    cafetto::transport::Message message{};
    return rings.receive(message);
  };
  CHECK(receive({.payload_bytes = 8, .sender = 1}));
  CHECK_THROWS_AS(receive({.payload_bytes = 8, .sender = 2}), cafetto::MalformedMessage);
  CHECK_THROWS_AS(receive({.payload_bytes = 8, .sender = -1}), cafetto::MalformedMessage);
  CHECK_THROWS_AS(receive({.payload_bytes = 1024, .sender = 1}), cafetto::MalformedMessage);
  CHECK_THROWS_AS(receive({.freed = 64, .payload_bytes = 8, .sender = 1}),
                  cafetto::MalformedMessage);
}
