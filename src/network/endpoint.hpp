// Records between images, batched into the transport's messages.
//
// The records from one image to another run in the order in which they were written, except that
// one from a handler may overtake others that are held. A record is *confirmed* once its writer
// knows that it has run. core/coordination/segment.hpp builds the language's rules on this, on
// promises.hpp and on phases.hpp.
//
// batching.cpp writes records, delivery.cpp runs them, and confirmation.cpp tracks them.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/wire.hpp"
#include "transport/transport.hpp"

namespace cafetto::network {

// Runs at the target, on any thread, while no other handler runs. It throws MalformedMessage if it
// cannot use the payload, and nothing else.
using Handler = void (*)(int sender, Reader& payload);

// What a record changes at its target, which decides who must wait for its confirmation.
enum class Effect : std::uint8_t {
  none,   // or only what the target alone looks at
  count,  // of an event
  data,
  atomic,
};

constexpr int no_rank = -1;

// These run like handlers.
struct Listeners {
  // Must end the job. `sender` is no_rank if even that is unknown.
  void (*malformed)(int sender, const char* flaw);
  // Runs once for each image, before is_lost() is true. `cause` is null unless the transport of
  // this image has found the loss.
  void (*lost)(int rank, const char* cause);
  // Must end the job. That image was lost before it had kept a promise on which this one relies.
  void (*broken_promise)(int rank);
};

// Collective.
void start_endpoint(transport::Transport& transport, const Listeners& listeners);

// While one exists, its thread acts as a handler: no other runs, and writing a record never waits.
class HandlerScope {
 public:
  HandlerScope();
  HandlerScope(const HandlerScope&) = delete;
  HandlerScope& operator=(const HandlerScope&) = delete;
  ~HandlerScope();
};

// Holds the endpoint while a record is written into the batch for one image. Outside a handler it
// first waits for the promises of third images, and if too much is under way.
class Record {
 public:
  Record(int to, Effect effect);
  Record(const Record&) = delete;
  Record& operator=(const Record&) = delete;
  ~Record();

  // The largest payload that the current batch, or a fresh one if that is nearly full, can take.
  [[nodiscard]] std::size_t room() const;

  // Either of these, once. `bytes` is at most largest_payload(); `payload` may have any size.
  std::byte* reserve(Handler handler, std::size_t bytes);
  void write(Handler handler, Bytes payload);

  // Sends the batch now. `expects_reply` keeps the target's helper thread alert.
  void push(bool expects_reply = false);

  // Instead of all those, if reads_in_place(rows): a record of `head` and the rows leaves now.
  void push_rows(Handler handler, Bytes head, const transport::Rows& rows);

 private:
  int to_;
  Effect effect_;
};

std::size_t largest_payload();
bool reads_in_place(const transport::Rows& rows);

// A small record that leaves at once.
template <class Payload>
void send(int to, Effect effect, Handler handler, const Payload& payload) {
  Record record(to, effect);
  std::memcpy(record.reserve(handler, sizeof payload), &payload, sizeof payload);
  record.push();
}

// Sends what has been written for that image, if anything.
void push(int to);

// For emergencies and the helper thread: never waits. Returns false if the endpoint was not free.
bool send_unless_busy(int to, Handler handler, Bytes payload = {});

// False while all records with an effect are known to be confirmed, and no promise is awaited.
extern constinit std::atomic<bool> may_have_unconfirmed;

// A quick test for the common case: true only if there is neither for any image but that one.
bool owes_nothing_but_to(int rank);

// Waits until all records so far with at least this effect are confirmed, but for those to
// `except`.
void confirm(Effect least, int except = no_rank);

// The same in two steps, for the data written since moment() returned `since`.
struct Receipt {
  int rank;
  std::uint64_t message;
};
std::uint64_t moment();
std::vector<Receipt> request_confirmation(std::uint64_t since);
bool is_confirmed(const std::vector<Receipt>& receipts);

// Runs the records that have arrived. Returns true if there were any.
bool poll();

// For the helper thread: also sends the batches that have been lying since the last call.
struct Traffic {
  bool image_was_active;  // since the last call
  bool someone_waits;     // for this image, it seems
  int descriptor;         // that becomes readable when there is more to do, or -1
};
Traffic poll_in_background();
bool has_descriptor();

// Asks for the confirmation of old messages. Returns an image that has owed one through `limit`
// calls in a row, unless that is 0. Calls count, not time, so that a suspended job can resume.
int find_silent_image(long limit);

bool has_unconfirmed_effects();

bool is_quiet();  // everything sent is confirmed, and no confirmation is on its way to us
bool has_sent_all();

// Nothing may use the endpoint afterwards. Gives up if another thread holds it for long.
void halt_endpoint();

std::uint64_t messages_sent();

}  // namespace cafetto::network
