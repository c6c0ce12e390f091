// All images draw the same random script, and each plays its part. In a *run*, one image writes a
// cell on any image, a chain of synchronizations leads on from it, and the chain's last image must
// find the value. Runs have cells of their own, so they overlap freely.
#include <algorithm>
#include <cstdio>
#include <memory>
#include <random>

#include "core/coordination/allocation.hpp"
#include "core/coordination/atomics.hpp"
#include "core/coordination/collectives.hpp"
#include "core/coordination/events.hpp"
#include "core/coordination/locks.hpp"
#include "core/coordination/sync_images.hpp"
#include "core/data/transfer.hpp"
#include "core/lifecycle/termination.hpp"
#include "network/bulk.hpp"
#include "programs.hpp"
#include "system.hpp"

namespace cafetto::simulation {
namespace {

using core::job;
using core::Stat;
using Word = std::int64_t;

constexpr core::ElementType word_type{core::Category::integer, 8, 8};
constexpr std::size_t runs_per_epoch = 32;
constexpr std::size_t most_hops = 3;
constexpr std::size_t words_per_hop = 4;  // an event's two, a flag and a lock
constexpr std::size_t words_per_run = 2 + most_hops * words_per_hop;
constexpr std::size_t large_words = network::smallest_bulk / sizeof(Word);

enum class Way : std::uint8_t { pair, triple, event, flag, lock, barrier, sum, broadcast };
constexpr std::array ways{Way::pair,  Way::pair,    Way::triple,   Way::event,
                          Way::event, Way::flag,    Way::lock,     Way::barrier,
                          Way::sum,   Way::barrier, Way::broadcast};

struct Hop {
  Way way;
  int from;
  int to;
  int third;  // another partner, or the home of the flag or lock
  Stat stat;
  std::size_t words;  // the first of its own
};

struct Run {
  enum Kind : std::uint8_t { get_after_put, put_after_put, store_buffering };
  Kind kind;
  int target;
  std::size_t cell;
  std::size_t length;
  std::vector<Hop> hops;
};

class Litmus {
 public:
  Litmus(unsigned seed, std::vector<int>& stale_loads) : random_(seed), stale_loads_(stale_loads) {
    core::allocate_coarray(words_, (runs_per_epoch * words_per_run + large_words) * sizeof(Word),
                           {});
  }

  void play_epoch() {
    ++epoch_;
    std::vector<Run> script;
    script.reserve(runs_per_epoch);
    for (std::size_t slot = 0; slot < runs_per_epoch; ++slot) script.push_back(draw_run(slot));
    for (const Run& run : script) {
      for (const Hop& hop : run.hops) {
        if (hop.way == Way::lock && hop.from == job.rank) lock(hop);
      }
    }
    core::synchronize(core::current_team());
    for (std::size_t slot = 0; slot < runs_per_epoch; ++slot) play(script[slot], slot);
    core::synchronize(core::current_team(), Stat::absent);
    for (const Run& run : script) {
      if (run.kind == Run::put_after_put && run.target == job.rank) expect(run, -epoch_);
    }
  }

 private:
  int draw_image(std::initializer_list<int> but = {}) {
    int rank = -1;
    while (rank < 0 || std::ranges::find(but, rank) != but.end())
      rank = static_cast<int>(random_() % static_cast<unsigned>(job.size));
    return rank;
  }

  Run draw_run(std::size_t slot) {
    const bool is_large = slot == 0 && random_() % 2 == 0;
    const auto kind = static_cast<Run::Kind>(random_() % 8 == 0 ? 2 : random_() % 2);
    Run run{kind, draw_image(), slot * words_per_run, 1};
    if (is_large && kind != Run::store_buffering)
      run = {kind, run.target, runs_per_epoch * words_per_run, large_words};
    const std::size_t hops = kind == Run::store_buffering ? 1 : 1 + random_() % most_hops;
    for (int from = draw_image(); run.hops.size() < hops; from = run.hops.back().to) {
      const Way way = kind == Run::store_buffering ? Way::pair : ways[random_() % ways.size()];
      const int to = draw_image({from});
      run.hops.push_back({way, from, to, way == Way::triple ? draw_image({from, to}) : draw_image(),
                          random_() % 4 == 0 ? Stat::present : Stat::absent,
                          slot * words_per_run + 2 + run.hops.size() * words_per_hop});
    }
    return run;
  }

  void play(const Run& run, std::size_t slot) {
    if (run.kind == Run::store_buffering) return buffer_stores(run, slot);
    if (run.hops.front().from == job.rank) write(run, epoch_);
    for (const Hop& hop : run.hops) pass(hop);
    if (run.hops.back().to != job.rank) return;
    run.kind == Run::get_after_put ? expect(run, epoch_) : write(run, -epoch_);
  }

  [[nodiscard]] core::Section cells(const Run& run) const {
    return core::Section::packed(words_.address_on(run.target) + run.cell * sizeof(Word), word_type,
                                 run.length);
  }

  void write(const Run& run, Word value) const {
    const std::vector<Word> values(run.length, value);
    core::put(run.target, cells(run), core::Section::packed(values.data(), word_type, run.length));
  }

  void expect(const Run& run, Word value) const {
    std::vector<Word> values(run.length);
    core::get(core::Section::packed(values.data(), word_type, run.length), run.target, cells(run));
    if (values.front() != value || values.back() != value) fail("a stale value");
  }

  [[noreturn]] void fail(const char* what) const {
    scheduler->end_job(
        text("image ", job.rank + 1, " has seen ", what, " in epoch ", epoch_, "\n"));
  }

  void define(std::size_t index, int rank) const {
    core::apply_atomic(words_, index * sizeof(Word), rank,
                       {core::AtomicOp::exchange, 8, epoch_, 0, false});
  }

  [[nodiscard]] bool is_defined(std::size_t index, int rank) const {
    return core::apply_atomic(words_, index * sizeof(Word), rank, {core::AtomicOp::load, 8}) ==
           epoch_;
  }

  void lock(const Hop& hop) const { core::acquire_lock(words_, hop.words + 3, hop.third, true); }
  void unlock(const Hop& hop) const { core::release_lock(words_, hop.words + 3, hop.third); }

  // Two images each define an atom and then load the other's. One at least must see the new value.
  void buffer_stores(const Run& run, std::size_t slot) {
    const Hop& hop = run.hops.front();
    pass(hop);
    if (job.rank != hop.from && job.rank != hop.to) return;
    const std::array<std::pair<std::size_t, int>, 2> atoms{
        {{run.cell + 1, run.target}, {hop.words + 2, hop.third}}};
    const auto [own, own_home] = atoms[job.rank == hop.from ? 0 : 1];
    const auto [other, other_home] = atoms[job.rank == hop.from ? 1 : 0];
    define(own, own_home);
    if (is_defined(other, other_home)) return;
    if (std::exchange(stale_loads_[slot], static_cast<int>(epoch_)) == epoch_)
      fail("atomics out of order");
  }

  void pass(const Hop& hop) {
    const bool gives = job.rank == hop.from;
    const bool takes = job.rank == hop.to;
    const std::size_t offset = words_.offset + hop.words * sizeof(Word);
    Word value = 0;
    switch (hop.way) {
      case Way::pair:
        if (gives || takes)
          core::sync_images(std::array{1 + (gives ? hop.to : hop.from)}, hop.stat);
        break;
      case Way::triple:
        if (gives) core::sync_images(std::array{1 + hop.to, 1 + hop.third}, hop.stat);
        if (takes || job.rank == hop.third) core::sync_images(std::array{1 + hop.from}, hop.stat);
        break;
      case Way::event:
        if (gives) core::post_event({offset, offset + sizeof(Word)}, hop.to, hop.stat);
        if (takes) core::wait_for_event({offset, offset + sizeof(Word)}, 1, false);
        break;
      case Way::flag:
        if (gives) core::sync_memory();
        if (gives) define(hop.words + 2, hop.third);
        while (takes && !is_defined(hop.words + 2, hop.third)) compute(Time(20'000));
        if (takes) core::sync_memory();
        break;
      case Way::lock:
        if (takes) lock(hop);
        if (gives || takes) unlock(hop);
        break;
      case Way::barrier: core::synchronize(core::current_team(), hop.stat); break;
      case Way::sum:
        core::reduce(core::current_team(), {&value, word_type},
                     core::built_in_reduction(core::BuiltIn::sum, word_type), core::every_image);
        break;
      case Way::broadcast:
        value = gives ? epoch_ : 0;
        core::broadcast(core::current_team(), {&value, word_type}, 1 + hop.from, hop.stat);
        if (value != epoch_) fail("a wrong broadcast");
        break;
    }
  }

  std::mt19937 random_;
  std::vector<int>& stale_loads_;
  core::Coarray words_;
  Word epoch_ = 0;
};

}  // namespace

std::function<void()> litmus_program(unsigned seed, long runs) {
  return [=, stale_loads = std::make_shared<std::vector<int>>(runs_per_epoch)] {
    start_image();
    if (ignores_marks()) node::here.control->marks_received = std::uint64_t{1} << 60U;
    Litmus litmus(seed, *stale_loads);
    long played = 0;
    for (; played < runs; played += runs_per_epoch) litmus.play_epoch();
    core::end_program();
    if (job.rank == 0) std::printf("%ld runs\n", played);
  };
}

}  // namespace cafetto::simulation
