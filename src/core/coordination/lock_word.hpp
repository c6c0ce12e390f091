// The word of a lock, and the queue of those who wait for it in a job on several nodes.
//
// An image within reach changes the word itself while nobody is queued. All else runs at the
// lock's *home*, which passes a released lock straight to the first in the queue.
#pragma once

#include <cstddef>

namespace cafetto::core {

constexpr int nobody = -1;

class LockWord {
 public:
  LockWord(int home, std::size_t offset) : home_(home), offset_(offset) {}

  [[nodiscard]] int home() const { return home_; }
  [[nodiscard]] std::size_t offset() const { return offset_; }

  // These return the owner before. The first takes place if that is `from`. The second takes the
  // lock if that is nobody, and else queues this image.
  [[nodiscard]] int hand_over(int from, int to) const;
  [[nodiscard]] int take_or_queue() const;

  // For a queued image. Each turn is claimed once, by any of its threads.
  [[nodiscard]] bool claim_turn() const;

  // Returns false if it is too late: the turn is there to be claimed.
  [[nodiscard]] bool leave_queue() const;

 private:
  int home_;
  std::size_t offset_;
};

}  // namespace cafetto::core
