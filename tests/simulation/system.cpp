// Takes the place of the kernel, and of the few functions of the runtime that are about processes.
#include "system.hpp"

#include <sys/mman.h>

#include <cstdlib>

#include "core/job/remote.hpp"
#include "core/lifecycle/start.hpp"
#include "core/lifecycle/static_sharing.hpp"
#include "node/ending.hpp"
#include "node/lifelines.hpp"
#include "node/mailbox.hpp"
#include "node/shared_malloc.hpp"
#include "node/wait.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "os/signals.hpp"
#include "os/source_lines.hpp"
#include "os/topology.hpp"
#include "support/text.hpp"
#include "wire.hpp"

namespace cafetto::simulation {
namespace {

constexpr std::size_t coarray_bytes = 16 * mib;
constexpr std::size_t heap_bytes = 8 * mib;

Time nap;
std::uintptr_t memory = 0;
std::vector<node::ControlBlock*>* control_blocks = nullptr;

std::size_t own_node() {
  return static_cast<std::size_t>(scheduler->rank() / scheduler->images_per_node());
}

}  // namespace

void prepare_system(Time longest_nap) {
  nap = longest_nap;
  const auto images = static_cast<std::size_t>(scheduler->size());
  const std::size_t bytes = images * (coarray_bytes + heap_bytes) + os::huge_page;
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  madvise(start, bytes, MADV_NOHUGEPAGE);
  memory = round_up(address_of(start), os::huge_page);
  control_blocks = new std::vector<node::ControlBlock*>(images);
  setenv("CAFETTO_HUGE_PAGES", "off", 1);
  setenv("CAFETTO_PIN", "off", 1);
}

void start_image() {
  core::job.transport = &own_port();
  core::job.rank = scheduler->rank();
  const network::Placement placement = network::join_nodes(own_port());
  node::here.control->oversubscribed = true;  // so that waits do not spin
  core::start_core(placement);
  node::start_service(core::run_requested_procedure, nullptr);
  core::share_static_data({{gib, os::page_size()}, 0});
}

void compute(Time duration) {
  for (const Time end = scheduler->now() + duration; scheduler->now() < end;) {
    if (!node::wait_policy.serve()) own_port().sleep_until(end);
  }
}

}  // namespace cafetto::simulation

namespace cafetto::os {

using simulation::scheduler;

bool futex_wait(std::atomic<std::uint32_t>& word, std::uint32_t expected,
                std::chrono::nanoseconds /*timeout*/) {
  if (word == expected)
    simulation::own_port().sleep_until(scheduler->now() + simulation::nap, &word);
  return word != expected;
}

void futex_wake_all(std::atomic<std::uint32_t>& word) { scheduler->wake_sleepers_on(&word); }

std::string machine_identity() { return text(simulation::own_node()); }
std::vector<Cpus> allowed_cores() { return {{0}}; }
void start_background_thread(std::function<void()> /*body*/) {}  // NOLINT(performance-*)
int create_shared_object() { return -1; }
int open_descriptor_of(pid_t /*process*/, int /*descriptor*/) { return -1; }
std::string fortran_source_line() { return ""; }

void SharedMemory::adopt(AddressRange /*pages*/, std::size_t /*file_bytes*/,
                         std::byte* /*copy*/) const {}

}  // namespace cafetto::os

namespace cafetto::node {

ControlBlock& ControlBlock::create(int /*object*/, int image_count) {
  void* memory = std::calloc(1, size_for(image_count) + cache_line);
  auto* block = pointer_to<ControlBlock>(round_up(address_of(memory), cache_line));
  block->image_count = image_count;
  return *((*simulation::control_blocks)[simulation::own_node()] = block);
}

ControlBlock& ControlBlock::open(int /*object*/) {
  return *(*simulation::control_blocks)[simulation::own_node()];
}

void join(int /*object*/, ControlBlock& control, int index) {
  using simulation::coarray_bytes;
  using simulation::heap_bytes;
  const auto first = static_cast<std::size_t>(simulation::scheduler->rank() - index);
  const auto images = static_cast<std::size_t>(control.image_count);
  here = {&control,
          index,
          control.image_count,
          {simulation::memory + first * (coarray_bytes + heap_bytes),
           images * (coarray_bytes + heap_bytes)},
          coarray_bytes,
          heap_bytes};
}

int create_lifelines(int /*image_count*/) { return -1; }
void hold_lifeline(int /*lifelines*/) {}
void copy_on_fork(AddressRange /*pages*/, const std::byte* /*contents*/) {}

void end_job(int /*status*/, std::string_view report) {
  simulation::scheduler->end_job(std::string(report));
}

}  // namespace cafetto::node

std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  return time_point(cafetto::simulation::scheduler->now() + seconds(1));
}

extern "C" int sched_yield() noexcept { return 0; }

// The coarse clock, which stands still so that no image takes the cores for contended.
extern "C" int clock_gettime(clockid_t /*clock*/, timespec* tp) noexcept {
  *tp = {1, 0};
  return 0;
}
