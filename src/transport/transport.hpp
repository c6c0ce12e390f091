// What a communication library must provide. Batching, ordering, flow control and collectives are
// written once, above this. Plug-ins carry their own C++ library, so only plain types cross here.
#pragma once

#include <cstddef>

namespace cafetto::transport {

struct Options {
  // The program calls the same library, perhaps while one of our threads does.
  bool shared_with_program;
  // Reports a failure of the library and ends the job.
  void (*fail)(const char* cause);
  // The program is shutting the library down, in a way that we could not intercept.
  void (*closing)();
};

struct Message {
  int sender;
  const std::byte* data;  // aligned to 16 bytes
  std::size_t size;
};

// Calls come from several threads, but never two at once. Messages from one process to another
// arrive once each and in order. Only allgather(), communicator() and close() may block.
class Transport {
 public:
  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  [[nodiscard]] virtual std::size_t largest_message() const = 0;

  // For start-up and shut-down, when no messages are under way.
  virtual void allgather(const void* own, void* all, std::size_t bytes) = 0;

  // `data` stays untouched until next_sent() has returned it.
  virtual void send(int to, std::byte* data, std::size_t size) = 0;
  virtual std::byte* next_sent() = 0;  // null if there is none

  // Makes progress. A message stays readable until release(); several may be out at once.
  virtual bool receive(Message& message) = 0;
  virtual void release(const Message& message) = 0;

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
constexpr const char* open_symbol = "cafetto_open_transport_1";

}  // namespace cafetto::transport
