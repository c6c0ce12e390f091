// The start of a job's shared object: what the launcher and the images of one machine share.
// All of it starts as zeros, and its pages exist only once they are touched.
#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "node/barrier_state.hpp"
#include "node/mapping_vote.hpp"
#include "node/wait_queue.hpp"
#include "support/arithmetic.hpp"

namespace cafetto::node {

enum class ImageState : std::uint32_t { running, stopped, failed };

struct Message;
struct SharedTable;

// What an image does with its core; see contention.hpp.
struct alignas(cache_line) CoreUse {
  std::atomic<int> core;
  std::atomic<std::int64_t> idle_since;  // while it yields or sleeps, else 0
  std::atomic<std::uint32_t> queue;      // while it sleeps, the offset in the control block
  std::atomic<std::uint32_t> ticket;
  // A sleeping thread that offers to be moved, and 0 if there is none. The image that takes the
  // offer puts its own index here, complemented, for as long as that takes.
  std::atomic<pid_t> movable;
};

struct ImageRecord {
  // Read by everyone, written rarely.
  alignas(cache_line) std::atomic<ImageState> state;
  std::atomic<pid_t> pid;       // 0 before the image has joined, -1 after its process has ended
  std::atomic<bool> has_voted;  // on the mapping
  std::atomic<bool> has_made_last_call;
  WaitQueue own_waiters;    // this image waits for a signal, an event or a reply
  WaitQueue group_waiters;  // members of a group led by this image wait at its barrier
  WaitQueue lock_waiters;   // images wait for a lock that lives on this one

  alignas(cache_line) std::atomic<Message*> mailbox;
  WaitQueue service_waiters;
  std::atomic<std::uint64_t> missing_signals;  // see core/coordination/sync_images.cpp
  std::atomic<std::uint64_t> stall_mark;       // see wait.hpp

  CoreUse core_use;

  // Here rather than in the heaps, each of which costs its visitors page tables.
  BarrierState initial_barrier;
};

struct ControlBlock {
  std::uint64_t layout;  // launcher and runtime must agree
  int image_count;
  bool oversubscribed;
  bool output_is_relayed;
  pid_t supervisor;  // 0: none
  std::uint64_t seed;
  MappingVote mapping_vote;

  std::atomic<std::int64_t> contended_until;  // see contention.hpp

  // Counts up after an image's state has left `running`.
  alignas(cache_line) std::atomic<int> departures;
  std::atomic<bool> anyone_failed;  // set before the image's state
  std::atomic<bool> start_failed;   // set by the image that reports it
  std::atomic<int> error_status;    // non-zero once error termination has begun
  WaitQueue end_waiters;            // stopped images wait for the others

  alignas(cache_line) std::atomic<std::size_t> committed_early;  // see arena.cpp

  // For all of the job so far; see core/coordination/network_barrier.cpp.
  alignas(cache_line) std::atomic<std::uint64_t> marks_sent;
  std::atomic<std::uint64_t> marks_received;

  alignas(cache_line) std::array<std::atomic<const SharedTable*>, 64> shared_tables;  // by hash

  static std::size_t size_for(int image_count);
  static ControlBlock& create(int object, int image_count);
  static ControlBlock& open(int object);

  ImageRecord& image(int index) { return reinterpret_cast<ImageRecord*>(this + 1)[index]; }

  // Wakes everyone who may be waiting for that image. Only its first departure counts.
  void record_departure(int index, ImageState state);

  // Returns true to the first caller alone, who then reports the error.
  bool claim_error(int status);
};

}  // namespace cafetto::node
