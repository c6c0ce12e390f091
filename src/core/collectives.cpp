#include "core/collectives.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/copy.hpp"
#include "core/sync.hpp"
#include "node/local_heap.hpp"
#include "node/node.hpp"
#include "support/wire.hpp"

namespace cafetto::core {
namespace {

// Small data rides on the barrier. Of larger data each image shows the others a window at a time.
constexpr std::size_t window_bytes = mib;
constexpr std::size_t block_bytes = 8 * kib;  // stays in the first-level cache

// Up to this many images all read each other. With more, only as many do as the work calls for.
constexpr int largest_redundant_team = 16;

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

  void show(Team& team, bool with_contents) const {
    const void* address = copy_ != nullptr ? copy_ : data_.base + first_ * data_.type.bytes;
    if (copy_ != nullptr && with_contents) pack(copy_, data_, first_, count_);
    std::memcpy(team.barrier.outgoing().payload.data(), &address, sizeof address);
  }

  static std::byte* shown_by(const Team& team, int position) {
    std::byte* address = nullptr;
    std::memcpy(&address, payload_of(team, position), sizeof address);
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

// Needs two members or more.
template <class Contribution>
void fold(const Team& team, const Reduction& reduction, std::byte* result, std::size_t count,
          Contribution contribution) {
  reduction(result, contribution(0), contribution(1), count);
  for (int position = 2; position < team.size(); ++position) {
    reduction(result, result, contribution(position), count);
  }
}

void reduce_small(Team& team, const Section& data, const Reduction& reduction, Purpose purpose,
                  bool wants_result) {
  const std::size_t count = data.count();
  const std::size_t bytes = count * data.type.bytes;
  const int own_position = team.barrier.position();
  // Our own slot is on its way to the others' caches, so it is not read again.
  alignas(16) std::array<std::byte, node::barrier_payload_bytes> own;
  alignas(16) std::array<std::byte, node::barrier_payload_bytes> result;
  const auto contribution = [&](int position) {
    return position == own_position ? own.data() : payload_of(team, position);
  };
  pack(own.data(), data, 0, count);
  move_bytes(team.barrier.outgoing().payload.data(), own.data(), bytes);
  synchronize(team, purpose, bytes);

  if (team.size() > largest_redundant_team) {
    if (own_position == 0) {
      fold(team, reduction, team.barrier.outgoing().payload.data(), count, contribution);
    }
    synchronize(team, Purpose::plain);
    if (wants_result) unpack(data, 0, count, payload_of(team, 0));
  } else if (wants_result) {
    fold(team, reduction, result.data(), count, contribution);
    unpack(data, 0, count, result.data());
  }
}

// Each image reduces its share of the window, and writes the result into the receivers' windows.
void reduce_large(Team& team, const Section& data, const Reduction& reduction, int result_image) {
  const std::size_t size = data.type.bytes;
  const std::size_t block_count = std::max<std::size_t>(block_bytes / size, 1);
  const Buffer block(block_count * size);
  const int first_receiver = result_image == every_image ? 0 : result_image - 1;
  const int last_receiver = result_image == every_image ? team.size() - 1 : result_image - 1;
  const int own_position = team.barrier.position();

  for (Window window(data); window.advance();) {
    window.show(team, true);
    synchronize(team, Purpose::reduce, data.bytes());
    const std::size_t members = team.size() <= largest_redundant_team
                                    ? team.ranks.size()
                                    : std::min(team.ranks.size(), window.count() / block_count + 1);
    const std::size_t share = round_up((window.count() + members - 1) / members,
                                       std::max<std::size_t>(cache_line / size, 1));
    const std::size_t start = share * static_cast<std::size_t>(own_position);
    const std::size_t end = std::min(start + share, window.count());
    for (std::size_t first = start; first < end; first += block_count) {
      const std::size_t count = std::min(block_count, end - first);
      const auto part = [&](int position) {
        return Window::shown_by(team, position) + first * size;
      };
      fold(team, reduction, block.data(), count, part);
      for (int position = first_receiver; position <= last_receiver; ++position) {
        std::memcpy(part(position), block.data(), count * size);
      }
    }
    synchronize(team, Purpose::plain);
    if (own_position >= first_receiver && own_position <= last_receiver) window.write_back();
  }
}

void combine_agreements(const Reduction& /*self*/, std::byte* result, const std::byte* left,
                        const std::byte* right, std::size_t /*count*/) {
  const auto& a = *reinterpret_cast<const Agreement*>(left);
  const auto& b = *reinterpret_cast<const Agreement*>(right);
  new (result) Agreement{std::min(a.smallest, b.smallest), std::max(a.largest, b.largest),
                         a.all_succeeded && b.all_succeeded};
}

}  // namespace

void reduce(Team& team, const Section& data, const Reduction& reduction, int result_image) {
  if (result_image != every_image) static_cast<void>(team.rank_of(result_image));
  if (team.size() == 1) return;
  if (data.bytes() > node::barrier_payload_bytes) {
    reduce_large(team, data, reduction, result_image);
  } else {
    reduce_small(team, data, reduction, Purpose::reduce,
                 result_image == every_image || result_image == team.own_image);
  }
}

void broadcast(Team& team, const Section& data, int source_image) {
  static_cast<void>(team.rank_of(source_image));
  if (team.size() == 1) return;
  const bool is_source = source_image == team.own_image;
  if (data.bytes() <= node::barrier_payload_bytes) {
    if (is_source) pack(team.barrier.outgoing().payload.data(), data, 0, data.count());
    synchronize(team, Purpose::broadcast, data.bytes());
    if (!is_source) unpack(data, 0, data.count(), payload_of(team, source_image - 1));
    return;
  }
  for (Window window(data); window.advance();) {
    window.show(team, is_source);
    synchronize(team, Purpose::broadcast, data.bytes());
    if (!is_source) window.fill_data_from(Window::shown_by(team, source_image - 1));
    synchronize(team, Purpose::plain);
  }
}

Agreement agree_on_allocation(Team& team, std::size_t bytes, bool succeeded) {
  Agreement agreement{bytes, bytes, succeeded};
  const ElementType type{.bytes = sizeof agreement};
  if (team.size() > 1) {
    reduce_small(team, Section(&agreement, type), {combine_agreements, type}, Purpose::allocate,
                 true);
  }
  return agreement;
}

}  // namespace cafetto::core
