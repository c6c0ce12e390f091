// The one seam through which checking and profiling watch a program. When both are off, each call
// site costs a load and a branch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "support/arithmetic.hpp"

namespace cafetto::core {

struct Section;
struct Team;

enum class Use : std::uint8_t { read, write, atomic_read, atomic_write };

constexpr bool is_write(Use use) { return use == Use::write || use == Use::atomic_write; }
constexpr bool is_atomic(Use use) { return use == Use::atomic_read || use == Use::atomic_write; }

// Something on one image through which another's segments come to precede a third's.
struct SyncPoint {
  enum class Kind : std::uint8_t { pairing, notification, event, counter, lock, atomic };
  Kind kind;
  int rank;
  std::size_t key;  // the sender's rank for the first two kinds, else an offset among the coarrays
};

// Something that all images of a team must do alike.
struct Meeting {
  bool orders_segments = false;  // a collective subroutine does not
  bool same_statement = false;   // all must come to it from one statement
  const Section* data = nullptr;
  int image = 0;  // RESULT_IMAGE= or SOURCE_IMAGE=
};

// Calls come from any of the program's threads. Those of the middle group come inside a statement.
class Observer {
 public:
  // Statements may nest. `call_site` is the address in the program that the statement returns to.
  virtual void begin_statement(const char* operation, const void* call_site) = 0;
  virtual void end_statement() = 0;

  virtual void transfer(int /*rank*/, Use /*use*/, std::size_t /*bytes*/) {}
  // The section has the addresses of that image.
  virtual void access(int /*rank*/, Use /*use*/, const Section& /*section*/) {}
  virtual void access_unknown_bytes() {}
  // Comes first in an image control statement that is no meeting.
  virtual void end_segment() {}
  // release() comes before the signal is given, and acquire() after it has been taken.
  virtual void release(const SyncPoint& /*point*/) {}
  virtual void acquire(const SyncPoint& /*point*/, std::int64_t /*count*/) {}
  // Adds to what must be alike in this statement's next meeting.
  virtual void describe(std::string_view /*detail*/, const void* /*procedure*/) {}
  virtual void meet(Team& /*team*/, const Meeting& /*meeting*/) {}
  virtual void query_event() {}
  // Tells where a coarray lies among that image's, which the core does not always know.
  virtual void name_coarray(int /*rank*/, AddressRange /*offsets*/) {}

  // See cafetto_remark in cafetto_api.f90.
  virtual void remark(const void* /*call_site*/, std::string_view /*remarks*/) {}
  // The offsets of a coarray that is being deallocated.
  virtual void forget(AddressRange /*offsets*/) {}
  // The program has been told of a stopped or failed image.
  virtual void notice_departures() {}

  virtual void before_error_termination() {}
  virtual void before_departure(bool /*fails*/) {}
  // All images have departed, unless this one fails. It can still call image 1.
  virtual void before_disconnection() {}
  virtual void after_departure() {}
  [[nodiscard]] virtual bool found_errors() const { return false; }

  // Whether access() matters enough to work out addresses that the transfer itself does not need.
  const bool wants_addresses;

 protected:
  explicit Observer(bool wants_addresses) : wants_addresses(wants_addresses) {}
  ~Observer() = default;
};

inline constinit Observer* observer = nullptr;

// The one that the settings ask for, or null. Defined by the layer above.
Observer* make_observer();

}  // namespace cafetto::core
