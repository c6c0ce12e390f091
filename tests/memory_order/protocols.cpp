// In each, images pass values in plain memory, ordered by one kind of synchronization alone.
#include <map>

#include "core/coordination/allocation.hpp"
#include "core/coordination/atomics.hpp"
#include "core/coordination/collectives.hpp"
#include "core/coordination/events.hpp"
#include "core/coordination/locks.hpp"
#include "core/coordination/sync_images.hpp"
#include "core/job/remote.hpp"
#include "node/wait.hpp"
#include "threaded_job.hpp"

namespace cafetto::memory_order {
namespace {

using core::job;
using Word = std::int64_t;

constexpr Word rounds = 300;
constexpr core::ElementType word_type{core::Category::integer, 8, 8};

// The words of each image. An event takes two.
enum Index : std::uint8_t { cell, lock, flag, full, empty = full + 2, word_count = empty + 2 };
core::Coarray words;

Word& cell_on(int rank) { return reinterpret_cast<Word*>(words.address_on(rank))[cell]; }
int next() { return (job.rank + 1) % job.size; }
int previous() { return (job.rank + job.size - 1) % job.size; }

void expect(Word value, Word wanted) {
  if (value != wanted) core::fault("it has ", value, " instead of ", wanted);
}

// Each image writes the next one's cell. `filled` and `emptied` run between that and its reading.
template <class Filled, class Emptied>
void pass_round_the_ring(Filled filled, Emptied emptied) {
  for (Word round = 1; round <= rounds; ++round) {
    cell_on(next()) = round;
    filled();
    expect(cell_on(job.rank), round);
    emptied();
  }
}

void sync_all() { core::synchronize(core::current_team()); }

void sync_with_neighbours() {
  const std::array neighbours{1 + next(), 1 + previous()};
  core::sync_images(std::span(neighbours).first(job.size == 2 ? 1 : 2), core::Stat::absent);
}

void post_and_wait(Index event, int rank) {
  const std::size_t offset = words.offset + event * sizeof(Word);
  core::post_event({offset, offset + sizeof(Word)}, rank, core::Stat::absent);
  core::wait_for_event({offset, offset + sizeof(Word)}, 1, false);
}

void count_under_lock() {
  for (Word round = 0; round < rounds; ++round) {
    core::acquire_lock(words, lock, 0, true);
    ++cell_on(0);
    if (round % 8 == 0) sched_yield();  // so that others wait
    core::release_lock(words, lock, 0);
  }
  sync_all();
  expect(cell_on(0), rounds * job.size);
}

void count_in_turns() {
  const auto apply = [](core::AtomicOp op, Word value) {
    return core::apply_atomic(words, flag * sizeof(Word), 0, {op, sizeof(Word), value});
  };
  for (Word turn = job.rank; turn < rounds; turn += job.size) {
    while (apply(core::AtomicOp::load, 0) != turn) sched_yield();
    core::sync_memory();
    expect(cell_on(0)++, turn);
    core::sync_memory();
    apply(core::AtomicOp::exchange, turn + 1);
  }
}

// Small ones ride in the barrier's slots, and large ones pass through the heap.
void sum_and_broadcast() {
  for (Word round = 0; round < rounds / 10; ++round) {
    for (const std::size_t length : {1, 100, 20000}) {
      std::vector<Word> values(length, round);
      const auto section = core::Section::packed(values.data(), word_type, length);
      core::reduce(core::current_team(), section,
                   core::built_in_reduction(core::BuiltIn::sum, word_type), core::every_image);
      expect(values.back(), round * job.size);
      values.back() = job.rank;
      core::broadcast(core::current_team(), section, 1 + static_cast<int>(round % job.size));
      expect(values.back(), round % job.size);
    }
  }
}

void call_next_image() {
  for (Word round = 1; round <= rounds; ++round) {
    core::RemoteCall call([](int /*caller*/, Reader& arguments, Buffer& results) {
      results.write(cell_on(job.rank) += arguments.read<Word>());
    });
    call.arguments().write<Word>(2);
    expect(call.call(next()).read<Word>(), 2 * round);
  }
}

}  // namespace

void allocate_words() {
  const auto clear = [](std::byte* memory) {
    std::fill_n(memory, word_count * sizeof(Word), std::byte{0});
  };
  core::allocate_coarray(words, word_count * sizeof(Word), {.initialize = clear});
  sync_all();
}

bool play(std::string_view protocol) {
  const std::map<std::string_view, void (*)()> protocols{
      {"barrier", [] { pass_round_the_ring(sync_all, sync_all); }},
      {"pairs", [] { pass_round_the_ring(sync_with_neighbours, sync_with_neighbours); }},
      {"events",
       [] {
         pass_round_the_ring([] { post_and_wait(full, next()); },
                             [] { post_and_wait(empty, previous()); });
       }},
      {"locks", count_under_lock},
      {"atomics", count_in_turns},
      {"collectives", sum_and_broadcast},
      {"mailbox", call_next_image}};
  if (!protocols.contains(protocol)) return false;
  protocols.at(protocol)();
  return true;
}

}  // namespace cafetto::memory_order
