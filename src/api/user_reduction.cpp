// CO_REDUCE, in steps between which the program applies its operation. The images' values are
// combined in one binary tree, whichever way they travel, so all images get the same bits.
#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "api/collectives.hpp"
#include "api/place.hpp"
#include "api/serialization.hpp"
#include "core/coordination/collectives.hpp"
#include "core/data/copy.hpp"
#include "core/job/remote.hpp"
#include "node/wait.hpp"

namespace cafetto::api {
namespace {

// Up to this size for the whole team, one collective gives every image all values.
constexpr std::size_t most_gathered_bytes = 8 * kib;

struct Operands {
  std::byte* left;
  std::byte* right;
};

// The partial results that other images have sent, by rank.
struct Inbox {
  std::mutex mutex;
  std::map<int, Buffer> messages;
};

Inbox& inbox() {
  static auto* const instance = new Inbox;
  return *instance;
}

void send_partial_result(int rank, const Buffer& message) {
  core::RemoteCall call([](int caller, Reader& arguments, Buffer& /*results*/) {
    Buffer contents;
    contents.write_bytes(arguments.rest().data(), arguments.rest().size());
    const std::scoped_lock lock(inbox().mutex);
    inbox().messages[caller] = std::move(contents);
    node::here.own_record().own_waiters.wake();
  });
  call.arguments().write_bytes(message.data(), message.size());
  try {
    call.call(rank);
  } catch (const core::Error& error) {
    if (error.condition != core::Condition::failed_image)
      throw;  // the last collective reports that
  }
}

// Nothing if that image has failed.
std::optional<Buffer> receive_partial_result(int rank) {
  std::optional<Buffer> message;
  const auto is_settled = [&] {
    const std::scoped_lock lock(inbox().mutex);
    if (auto entry = inbox().messages.extract(rank)) message = std::move(entry.mapped());
    return message || core::state_of(rank) == core::ImageState::failed;
  };
  node::wait_until(node::here.own_record().own_waiters, is_settled, node::Awaiting::reply);
  return message;
}

class UserReduction {
 public:
  UserReduction(const core::Section& values, int result_image, const TypeDescription* type)
      : values_(values),
        type_(type),
        result_image_(result_image),
        bytes_(values.bytes()),
        team_(core::current_team()),
        images_(team_.ranks.size()),
        gathers_(type == nullptr && bytes_ * images_ <= most_gathered_bytes) {}

  // Nothing once the result is stored.
  std::optional<Operands> step() {
    if (!std::exchange(has_begun_, true)) begin();
    if (images_ == 1 || bytes_ == 0) return std::nullopt;
    return gathers_ ? combine_gathered() : combine_received();
  }

 private:
  [[nodiscard]] bool gets_result() const {
    return result_image_ == core::every_image || result_image_ == team_.own_image;
  }

  // The collective here finds stopped and failed images, and those that are doing something else.
  void begin() {
    if (core::observer != nullptr) {
      core::observer->describe(
          text("of ", values_.count(), " elements of ", values_.type.bytes, " bytes"), nullptr);
      core::observer->access(job.rank, gets_result() ? core::Use::write : core::Use::read, values_);
    }
    if (gathers_) return gather();
    std::array<Int, 2> sizes{static_cast<Int>(bytes_), -static_cast<Int>(bytes_)};
    combine_words(sizes.data(), sizes.size(), core::BuiltIn::maximum);
    if (sizes[0] != -sizes[1])
      core::fault("the argument has ", -sizes[1], " bytes on one image and ", sizes[0],
                  " on another");
    if (images_ == 1) return;
    left_ = Buffer(bytes_);
    if (type_ == nullptr) return core::pack(left_.data(), values_, 0, values_.count());
    Buffer message;
    serialize(message, values_, *type_);
    Reader reader(message.bytes());
    SerializedValues(reader).unpack(values_.packed_at(left_.data()));
  }

  void combine_words(void* words, std::size_t count, core::BuiltIn operation) {
    const core::ElementType word{core::Category::integer, 8, 8};
    core::reduce(team_, core::Section::packed(words, word, count),
                 core::built_in_reduction(operation, word), core::every_image);
  }

  [[nodiscard]] std::byte* gathered(std::size_t index) const {
    return left_.data() + index * bytes_;
  }

  // Each image fills in its own entry of a table of zeros, so a sum gathers them.
  void gather() {
    left_ = Buffer(bytes_ * images_);
    std::fill_n(left_.data(), left_.size(), std::byte{0});
    core::pack(gathered(static_cast<std::size_t>(team_.own_image - 1)), values_, 0,
               values_.count());
    combine_words(left_.data(), left_.size() / sizeof(Int), core::BuiltIn::sum);
  }

  std::optional<Operands> combine_gathered() {
    if (!gets_result()) return std::nullopt;
    if (next_ + distance_ >= images_) {
      next_ = 0;
      distance_ *= 2;
    }
    if (distance_ >= images_) {
      core::unpack(values_, 0, values_.count(), gathered(0));
      return std::nullopt;
    }
    const std::size_t index = std::exchange(next_, next_ + 2 * distance_);
    return Operands{gathered(index), gathered(index + distance_)};
  }

  std::optional<Operands> combine_received() {
    const auto own = static_cast<std::size_t>(team_.own_image - 1);
    while (distance_ < images_ && own % (2 * distance_) == 0) {
      const std::size_t partner = own + std::exchange(distance_, 2 * distance_);
      if (partner < images_ && receive(team_.ranks[partner]))
        return Operands{left_.data(), right_.data()};
    }
    if (type_ != nullptr) {
      Buffer message;
      serialize(message, values_.packed_at(left_.data()), *type_, Components::free);
      left_ = std::move(message);
    }
    if (own != 0) send_partial_result(team_.ranks[own - distance_], left_);
    share_result();
    return std::nullopt;
  }

  bool receive(int rank) {
    std::optional<Buffer> message = receive_partial_result(rank);
    if (!message) return false;
    if (type_ == nullptr) {
      right_ = std::move(*message);
      return true;
    }
    Reader reader(message->bytes());
    const SerializedValues received(reader);
    right_ = Buffer(received.storage_bytes());
    received.unpack_within(right_.data());
    return true;
  }

  void share_result() {
    if (type_ == nullptr) {
      core::broadcast(team_, core::Section::packed(left_.data(), {.bytes = 1}, bytes_), 1);
      if (gets_result()) core::unpack(values_, 0, values_.count(), left_.data());
    } else {
      broadcast_message(left_, 1);
      if (gets_result()) replace_values(values_, *type_, left_);
    }
  }

  const core::Section& values_;
  const TypeDescription* type_;
  int result_image_;
  std::size_t bytes_;
  core::Team& team_;
  std::size_t images_;
  bool gathers_;
  bool has_begun_ = false;
  std::size_t distance_ = 1;  // between the images whose results are combined next
  std::size_t next_ = 0;
  Buffer left_;
  Buffer right_;
};

}  // namespace

CAFETTO_EXPORT void cafetto_begin_reduce(Place* place, const Int* result_image,
                                         const TypeDescription* type) {
  inquiry("CO_REDUCE", [&] {
    place->state =
        new UserReduction(place->section, result_image_of(result_image), place->usable(type));
  });
}

CAFETTO_EXPORT void cafetto_reduce_step(Place* place, std::size_t* count, void** left, void** right,
                                        int* stat, char* message) {
  auto* reduction = static_cast<UserReduction*>(place->state);
  *count = 0;
  waiting_statement("CO_REDUCE", status_of(stat, message), [&] {
    const std::optional<Operands> operands = reduction->step();
    if (!operands) return;
    *count = place->section.count();
    *left = operands->left;
    *right = operands->right;
  });
  if (*count == 0) delete reduction;
}

}  // namespace cafetto::api
