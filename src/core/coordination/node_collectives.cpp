#include "core/coordination/node_collectives.hpp"

#include <algorithm>
#include <cstring>

#include "core/data/copy.hpp"
#include "node/local_heap.hpp"
#include "node/node.hpp"
#include "support/assert.hpp"
#include "support/wire.hpp"

namespace cafetto::core {
namespace {

// Small data rides on the barrier. Of larger data each image shows the others a window at a time.
constexpr std::size_t window_bytes = mib;
constexpr std::size_t block_bytes = 8 * kib;  // stays in the first-level cache

// Up to this many images all read each other. With more, only as many do as the work calls for.
constexpr int largest_redundant_group = 16;

// A run of elements, packed, where the other images can reach it: the data itself if it is packed
// and shared, or else a copy.
class Window {
 public:
  explicit Window(const Section& data)
      : data_(data),
        capacity_(std::max<std::size_t>(window_bytes / data.type.bytes, 1)),
        copy_(data.is_packed() && node::here.mapping.contains(data.base)
                  ? nullptr
                  : node::allocate_shared(std::min(capacity_, data.count()) * data.type.bytes)) {}
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window() {
    if (copy_ != nullptr) node::release_local(copy_);
  }

  // Moves on to the next run; returns false after the last.
  bool advance() {
    first_ += count_;
    count_ = std::min(capacity_, data_.count() - first_);
    return count_ != 0;
  }

  [[nodiscard]] std::size_t count() const { return count_; }

  void show(NodeGroup& group, bool with_contents) const {
    const void* address = copy_ != nullptr ? copy_ : data_.base + first_ * data_.type.bytes;
    if (copy_ != nullptr && with_contents) pack(copy_, data_, first_, count_);
    std::memcpy(group.outgoing(), &address, sizeof address);
  }

  static std::byte* shown_by(const NodeGroup& group, int position) {
    std::byte* address = nullptr;
    std::memcpy(&address, group.incoming(position), sizeof address);
    return address;
  }

  void fill_data_from(const void* packed) const { unpack(data_, first_, count_, packed); }

  void write_back() const {
    if (copy_ != nullptr) fill_data_from(copy_);
  }

 private:
  const Section& data_;
  std::size_t capacity_;
  void* copy_;
  std::size_t first_ = 0;
  std::size_t count_ = 0;
};

template <class Contribution>
void fold(const NodeGroup& group, const Reduction& reduction, std::byte* result, std::size_t count,
          Contribution contribution) {
  reduction(result, contribution(0), contribution(1), count);
  for (int position = 2; position < group.size(); ++position) {
    reduction(result, result, contribution(position), count);
  }
}

void reduce_small(NodeGroup& group, const Section& data, const Reduction& reduction,
                  std::uint64_t label, bool wants_result) {
  const std::size_t count = data.count();
  const std::size_t bytes = count * data.type.bytes;
  const int own_position = group.position();
  // Our own slot is on its way to the others' caches, so it is not read again.
  alignas(16) std::array<std::byte, node::barrier_payload_bytes> own;
  alignas(16) std::array<std::byte, node::barrier_payload_bytes> result;
  const auto contribution = [&](int position) {
    return position == own_position ? own.data() : group.incoming(position);
  };
  CAFETTO_ASSERT(bytes <= own.size());
  pack(own.data(), data, 0, count);
  move_bytes(group.outgoing(), own.data(), bytes);
  group.synchronize(label);

  if (group.size() > largest_redundant_group) {
    if (own_position == 0) {
      fold(group, reduction, group.outgoing(), count, contribution);
    }
    group.synchronize(plain_label);
    if (wants_result) unpack(data, 0, count, group.incoming(0));
  } else if (wants_result) {
    fold(group, reduction, result.data(), count, contribution);
    unpack(data, 0, count, result.data());
  }
}

// Each image reduces its share of the window, and writes the result into the receivers' windows.
void reduce_large(NodeGroup& group, const Section& data, const Reduction& reduction,
                  std::uint64_t label, int receiver) {
  const std::size_t size = data.type.bytes;
  const std::size_t block_count = std::max<std::size_t>(block_bytes / size, 1);
  const Buffer block(block_count * size);
  const int first_receiver = receiver == every_position ? 0 : receiver;
  const int last_receiver = receiver == every_position ? group.size() - 1 : receiver;
  const int own_position = group.position();

  for (Window window(data); window.advance();) {
    window.show(group, true);
    group.synchronize(label);
    const std::size_t members =
        group.size() <= largest_redundant_group
            ? static_cast<std::size_t>(group.size())
            : std::min(static_cast<std::size_t>(group.size()), window.count() / block_count + 1);
    const std::size_t share = round_up((window.count() + members - 1) / members,
                                       std::max<std::size_t>(cache_line / size, 1));
    const std::size_t start = share * static_cast<std::size_t>(own_position);
    const std::size_t end = std::min(start + share, window.count());
    for (std::size_t first = start; first < end; first += block_count) {
      const std::size_t count = std::min(block_count, end - first);
      const auto part = [&](int position) {
        return Window::shown_by(group, position) + first * size;
      };
      fold(group, reduction, block.data(), count, part);
      for (int position = first_receiver; position <= last_receiver; ++position) {
        std::memcpy(part(position), block.data(), count * size);
      }
    }
    group.synchronize(plain_label);
    if (own_position >= first_receiver && own_position <= last_receiver) window.write_back();
  }
}

}  // namespace

void reduce_on_node(NodeGroup& group, const Section& data, const Reduction& reduction,
                    std::uint64_t label, int receiver) {
  CAFETTO_ASSERT(group.size() > 1 && receiver >= every_position && receiver < group.size());
  if (data.bytes() > node::barrier_payload_bytes) {
    reduce_large(group, data, reduction, label, receiver);
  } else {
    reduce_small(group, data, reduction, label,
                 receiver == every_position || receiver == group.position());
  }
}

void broadcast_on_node(NodeGroup& group, const Section& data, std::uint64_t label, int source) {
  CAFETTO_ASSERT(group.size() > 1 && source >= 0 && source < group.size());
  const bool is_source = source == group.position();
  if (data.bytes() <= node::barrier_payload_bytes) {
    if (is_source) pack(group.outgoing(), data, 0, data.count());
    group.synchronize(label);
    if (!is_source) unpack(data, 0, data.count(), group.incoming(source));
    return;
  }
  for (Window window(data); window.advance();) {
    window.show(group, is_source);
    group.synchronize(label);
    if (!is_source) window.fill_data_from(Window::shown_by(group, source));
    group.synchronize(plain_label);
  }
}

}  // namespace cafetto::core
