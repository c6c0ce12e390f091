// What a communication library must provide. Batching, ordering, flow control and collectives are
// written once, above this. Plug-ins carry their own C++ library, so only plain types cross here.
//
// Calls come from several threads, but never two at once.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cafetto::transport {

struct Options {
  // The program calls MPI, perhaps while one of our threads does.
  bool shared_with_program;
  // Reports a failure of the library and ends the job.
  void (*fail)(const char* cause);
  // The program is shutting the library down, in a way that we could not intercept.
  void (*closing)();
  // The most that RemoteMemory::attach() will ask for.
  std::size_t largest_segment;
  // For a profiling tool on MPI's PMPI interface; see network/profiling_tool.hpp.
  bool hides_calls;
  void (*after_mpi_start)();
  void (*before_mpi_end)();
  // Nobody has asked for this library. If it does not work on all processes, MPI takes its place.
  bool is_automatic;
  // Whether to offer DirectAccess, which pays only where an adapter does the work.
  bool wants_direct_access;
  // The same for all processes of one machine.
  std::size_t machine;
  // Returns a lasting copy that the processes of a machine share. From messages() on.
  const std::byte* (*share_table)(const std::byte* table, std::size_t bytes);
};

struct Message {
  int sender;
  const std::byte* data;  // aligned to 8 bytes
  std::size_t size;
};

// A process to which the connection has broken for good.
struct Loss {
  int rank;
  const char* cause;
};

// Data that lies in the program's memory with gaps, or without if `count` is 1.
struct Rows {
  const std::byte* first;
  std::size_t bytes;  // in each
  std::size_t count;
  std::size_t stride;
};

// The memory on either side of a message that is being sent, which its carrier may use.
constexpr std::size_t message_margin = 128;

// A transfer that goes on after the call that started it. Null if it has completed already.
using Request = void*;

// Large contiguous data, straight between the program's arrays. A send and a receive of the same
// size meet by their tag, in no order with messages.
class BulkTransfers {
 public:
  static constexpr std::size_t largest = std::size_t{1} << 28;
  static constexpr unsigned tags = 32768;  // every MPI has as many

  virtual Request start_send(int to, unsigned tag, const std::byte* data, std::size_t size) = 0;
  virtual Request start_receive(int from, unsigned tag, std::byte* data, std::size_t size) = 0;

  // True frees the request. A transfer that a death has cut short never completes.
  virtual bool has_completed(Request request) = 0;

 protected:
  ~BulkTransfers() = default;
};

// Puts and gets in which the target takes no part. BulkTransfers completes their requests.
class DirectAccess {
 public:
  struct Registration {
    void* handle;  // null if the library or the system refuses
    const std::byte* key;
    std::size_t key_bytes;
  };
  virtual Registration register_memory(std::byte* start, std::size_t bytes) = 0;
  virtual void deregister(const Registration& registration) = 0;

  // Another process's key, made ready for use. Null if its memory cannot be reached.
  using Key = void*;
  virtual Key import_key(int rank, const std::byte* key) = 0;
  virtual void drop_key(Key key) = 0;

  // The local memory needs no registration. A put completes when its data is at the target.
  virtual Request start_put(int to, Key key, std::uintptr_t address, const std::byte* data,
                            std::size_t size) = 0;
  virtual Request start_get(int from, Key key, std::uintptr_t address, std::byte* data,
                            std::size_t size) = 0;

 protected:
  ~DirectAccess() = default;
};

// For a two-sided library. Messages from one process to another arrive once each and in order.
class Messages {
 public:
  [[nodiscard]] virtual std::size_t largest_message() const = 0;

  // `size` is not 0. `data` stays untouched until next_sent() has returned it.
  virtual void send(int to, std::byte* data, std::size_t size) = 0;
  virtual std::byte* next_sent() = 0;  // null if there is none

  // Optional. Like send(), but the bytes from `offset` on come from `rows`, before this returns.
  [[nodiscard]] virtual bool reads_in_place(const Rows& /*rows*/) const { return false; }
  virtual void send_rows(int /*to*/, std::byte* /*data*/, std::size_t /*size*/,
                         std::size_t /*offset*/, const Rows& /*rows*/) {}

  // Makes progress. A message stays readable until release(); several may be out at once.
  virtual bool receive(Message& message) = 0;
  virtual void release(const Message& message) = 0;

  // Optional, and the same on all processes. The second needs the first.
  virtual BulkTransfers* bulk_transfers() { return nullptr; }
  virtual DirectAccess* direct_access() { return nullptr; }

  // Optional. After arm() has returned true, the descriptor becomes readable when receive() has
  // something to do. It returns false if that is so already.
  [[nodiscard]] virtual int descriptor() const { return -1; }
  virtual bool arm() { return false; }

  // Optional, for a library that goes on working when a process has died. No call then waits for
  // that process, and after forget() neither does next_sent() or receive(). Deaths that next_loss()
  // does not report are found in other ways. After one, the transport is never closed.
  [[nodiscard]] virtual bool survives_losses() const { return false; }
  virtual bool next_loss(Loss& /*loss*/) { return false; }
  virtual void forget(int /*rank*/) {}

 protected:
  ~Messages() = default;
};

// A place in some process's segment.
struct Place {
  int rank;
  std::size_t offset;
};

// For a one-sided library. A call may wait for the target's progress(), and must meanwhile do
// what progress() does.
class RemoteMemory {
 public:
  // Collective, once. Returns this process's segment, aligned to 16 bytes and not yet cleared.
  virtual std::byte* attach(std::size_t bytes) = 0;

  [[nodiscard]] virtual std::size_t largest_put() const = 0;

  // Returns when `data` may change. Its first 8 bytes arrive after all the others, with no further
  // call but progress(). The place is aligned to 16 bytes.
  virtual void put_first_word_last(Place to, const std::byte* data, std::size_t size) = 0;

  // If that takes more than one transfer, a plug-in returns false here and provides the next two.
  [[nodiscard]] virtual bool orders_for_free() const { return true; }

  // The bytes arrive in any order.
  virtual void put(Place to, const std::byte* data, std::size_t size) {
    put_first_word_last(to, data, size);
  }

  // Earlier puts to that process do not overwrite later ones.
  virtual void fence(int /*rank*/) {}

  // Optional, for rows that need not be packed first. They land without gaps, and before the first
  // word of the next put_first_word_last().
  [[nodiscard]] virtual bool reads_in_place(const Rows& /*rows*/) const { return false; }
  virtual void put_rows(Place /*to*/, const Rows& /*rows*/) {}

  // Atomic among these calls. Returns what the 64-bit word held before.
  virtual std::uint64_t fetch_add(Place word, int amount) = 0;

  // For polling a word that others change with fetch_add(). It may be late to return true.
  virtual bool exceeds(Place own_word, std::uint64_t value) {
    return fetch_add(own_word, 0) > value;
  }

  // Advances transfers in both directions, without waiting.
  virtual void progress() = 0;

 protected:
  ~RemoteMemory() = default;
};

class Transport {
 public:
  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  // Exactly one of these is not null. The first is collective, and is called once or never.
  virtual Messages* messages() { return nullptr; }
  virtual RemoteMemory* remote_memory() { return nullptr; }

  // For start-up and shut-down. Transfers that are under way advance meanwhile.
  virtual void allgather(const void* own, void* all, std::size_t bytes) = 0;

  // The Fortran handle of an MPI communicator of these ranks, all of which make the call, or of
  // all processes if `ranks` is null. False if there is no MPI. Other calls may overlap this one.
  virtual bool communicator(const int* ranks, int count, int& handle) = 0;

  virtual void close() = 0;

  // Instead of close(), just before the process exits: sees that the launcher returns `status`.
  virtual void abort(int status) = 0;

 protected:
  ~Transport() = default;
};

// Each plug-in exports one such function. The number changes with this interface.
using Open = Transport*(const Options&);
constexpr const char* open_symbol = "cafetto_open_transport_4";
extern "C" [[gnu::visibility("default")]] Open cafetto_open_transport_4;

}  // namespace cafetto::transport
