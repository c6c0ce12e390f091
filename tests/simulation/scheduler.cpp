#include "scheduler.hpp"

#include <cxxabi.h>
#include <link.h>
#include <sys/mman.h>

#include <cstring>
#include <span>
#include <utility>

#include "support/arithmetic.hpp"

extern "C" std::byte __data_start;
extern "C" std::byte _end;

namespace cafetto::simulation {
namespace {

constexpr std::size_t stack_bytes = 128 * kib;
constexpr Time longest_job = std::chrono::hours(1);

using Ranges = std::vector<std::pair<std::byte*, std::size_t>>;

// The program is the first module.
int add_thread_local_data(dl_phdr_info* program, std::size_t /*size*/, void* ranges) {
  for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
    if (segment.p_type != PT_TLS) continue;
    static_cast<Ranges*>(ranges)->emplace_back(static_cast<std::byte*>(program->dlpi_tls_data),
                                               segment.p_memsz);
  }
  return 1;
}

}  // namespace

Scheduler::Scheduler(int images, int images_per_node)
    : images_(static_cast<std::size_t>(images)), images_per_node_(images_per_node) {
  static_ranges_.emplace_back(&__data_start, address_of(&_end) - address_of(&__data_start));
  dl_iterate_phdr(add_thread_local_data, &static_ranges_);
  // An image may wait inside a catch block. These are the two words of the Itanium ABI.
  static_ranges_.emplace_back(reinterpret_cast<std::byte*>(abi::__cxa_get_globals()),
                              2 * sizeof(void*));
}

void Scheduler::enter() {
  scheduler->program_();
  scheduler->image(scheduler->running_).has_ended = true;
}

void Scheduler::put_statics_in_place(int rank) {
  if (rank == in_place_) return;
  std::size_t offset = 0;
  for (const auto& [start, bytes] : static_ranges_) {
    if (in_place_ >= 0) std::memcpy(image(in_place_).statics.data() + offset, start, bytes);
    std::memcpy(start, image(rank).statics.data() + offset, bytes);
    offset += bytes;
  }
  in_place_ = rank;
}

std::string Scheduler::run(std::function<void()> program) {
  program_ = std::move(program);
  auto* stacks =
      static_cast<std::byte*>(mmap(nullptr, images_.size() * stack_bytes, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0));
  for (int rank = 0; Image & each : images_) {
    for (const auto& [start, bytes] : static_ranges_)
      each.statics.insert(each.statics.end(), start, start + bytes);
    getcontext(&each.context);
    each.context.uc_stack = {std::exchange(stacks, stacks + stack_bytes), 0, stack_bytes};
    each.context.uc_link = &own_context_;
    makecontext(&each.context, enter, 0);
    turns_.push({{}, turn_count_++, rank++});
  }
  while (!turns_.empty() && report_.empty()) {
    const Turn turn = turns_.top();
    turns_.pop();
    Image& next = image(turn.rank);
    if (next.has_ended || next.wakes_at != turn.time) continue;
    if (turn.time > longest_job) return "the job does not end\n";
    running_ = turn.rank;
    next.now = std::max(next.now, turn.time);
    next.wakes_at = Time::min();
    if (next.now >= next.time_of_death) {
      next.has_ended = true;
      on_death(turn.rank, next.now);
      continue;
    }
    put_statics_in_place(turn.rank);
    swapcontext(&own_context_, &next.context);
  }
  return report_;
}

void Scheduler::sleep_until(Time time, const void* word) {
  Image& own = image(running_);
  own.word = word;
  own.wakes_at = std::max(std::min(time, own.time_of_death), own.now);
  turns_.push({own.wakes_at, turn_count_++, running_});
  swapcontext(&own.context, &own_context_);
  own.word = nullptr;
}

void Scheduler::wake(int rank, Time time) {
  Image& sleeper = image(rank);
  time = std::max(time, sleeper.now);
  if (time >= sleeper.wakes_at) return;
  sleeper.wakes_at = time;
  turns_.push({time, turn_count_++, rank});
}

void Scheduler::wake_sleepers_on(const void* word) {
  const int first = running_ / images_per_node_ * images_per_node_;
  for (int rank = first; rank < std::min(first + images_per_node_, size()); ++rank) {
    if (image(rank).word == word) wake(rank, now());
  }
}

void Scheduler::end_job(std::string report) {
  report_ = std::move(report);
  on_end();
  setcontext(&own_context_);
  std::abort();
}

}  // namespace cafetto::simulation
