#include "node/shared_malloc.hpp"

#include <malloc.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include "node/local_heap.hpp"
#include "node/node.hpp"
#include "os/limits.hpp"
#include "os/memory.hpp"
#include "os/modules.hpp"
#include "os/valgrind.hpp"
#include "support/compiler_libraries.hpp"
#include "support/settings.hpp"

namespace cafetto::node {

constinit CoarrayHooks coarray_hooks{};

namespace {

// The code whose calls to malloc we serve; ends with an empty range. Sorting callers keeps the
// state of libc, MPI and OpenMP private, as they expect it to be after fork.
constinit std::array<AddressRange, 32> fortran_code{};
constinit bool serving = false;
constinit AddressRange own_heap;
constinit std::array<Arena*, 2> arenas{};

[[gnu::tls_model("initial-exec")]] constinit thread_local bool forking_to_execute = false;

// Volatile, because compilers assume that malloc reads no variables.
using Sizes = AllocationRecord::Sizes;
[[gnu::tls_model("initial-exec")]] constinit thread_local Sizes* volatile recorded = nullptr;

struct Mapping {
  AddressRange pages;
  const std::byte* contents;
};

struct ForkState {
  std::mutex mutex;  // held through a fork that copies
  std::vector<Mapping> second_mappings;
  std::vector<os::Snapshot> snapshots;
};
constinit ForkState* fork_state = nullptr;

// Runs change(sizes) with the recording suspended.
template <class Change>
auto update_record(Change change) {
  Sizes* sizes = recorded;
  recorded = nullptr;
  const auto result = change(*sizes);
  recorded = sizes;
  return result;
}

[[gnu::noinline]] void* allocate_recorded(std::size_t size) {
  return update_record([size](Sizes& sizes) {
    void* block = std::calloc(1, size);
    if (block != nullptr) sizes[block] = size;
    return block;
  });
}

[[gnu::noinline]] void forget_recorded(void* block) {
  update_record([block](Sizes& sizes) { return sizes.erase(block); });
}

[[gnu::noinline]] void* resize_recorded(void* block, std::size_t size) {
  return update_record([=](Sizes& sizes) {
    const bool was_recorded = sizes.erase(block) != 0 || block == nullptr;
    void* moved = std::realloc(block, size);
    if (was_recorded && moved != nullptr) sizes[moved] = size;
    return moved;
  });
}

// Under strict overcommit a block of ours would get the pages that the program may never touch.
void* malloc_for_fortran(std::size_t size) {
  if (size >= 32 * mib && local_commit == Commit::lazily && os::overcommit_is_strict())
    return nullptr;
  return serving && !forking_to_execute ? allocate_local(size) : nullptr;
}

// Large blocks get fresh pages, so that those which the program never touches cost nothing.
void* calloc_for_fortran(std::size_t size) {
  if (size < 32 * mib) {
    void* block = malloc_for_fortran(size);
    return block == nullptr ? nullptr : std::memset(block, 0, size);
  }
  const Commit usual = std::exchange(local_commit, Commit::lazily);
  void* block = malloc_for_fortran(size);
  local_commit = usual;
  if (block == nullptr) return nullptr;
  const std::size_t page = os::page_size();
  const std::size_t head = round_up(address_of(block), page) - address_of(block);
  const AddressRange pages{address_of(block) + head, (size - head) / page * page};
  os::release_pages(pages);
  std::memset(pointer_to(pages.end()), 0, size - head - pages.size);
  return std::memset(block, 0, head);
}

bool fork_copies() { return !here.forked && !forking_to_execute; }

void before_fork() {
  if (!fork_copies()) return;
  fork_state->mutex.lock();
  std::vector<Mapping> mappings = fork_state->second_mappings;
  for (const Arena* arena : arenas) {
    mappings.push_back({arena->used(), pointer_to(arena->used().start)});
  }
  for (const auto& [pages, contents] : mappings) {
    fork_state->snapshots.emplace_back(here.memory, pages, contents);
  }
}

void finish_fork(void (os::Snapshot::*use)()) {
  if (!fork_copies()) return;
  for (os::Snapshot& snapshot : fork_state->snapshots) (snapshot.*use)();
  fork_state->snapshots.clear();
  fork_state->mutex.unlock();
}

void in_parent_after_fork() { finish_fork(&os::Snapshot::discard); }

// The child keeps its blocks but never allocates or frees in the arenas, whose locks may be held.
void in_child_after_fork() {
  finish_fork(&os::Snapshot::replace_original);
  here.forked = true;
  serving = false;
  own_heap = {};
}

// If an allocator that is linked earlier, such as a sanitizer's, receives free, we must stay out.
bool receives_free() {
  if (os::runs_under_valgrind()) return false;  // which replaces the code of ours
  return std::ranges::any_of(os::loaded_modules(), [](const os::Module& module) {
    return module.range.contains(&serving) && module.range.contains(os::global_symbol("free"));
  });
}

}  // namespace

void start_shared_malloc(Arena& local_heap, Arena& coarrays) {
  arenas = {&local_heap, &coarrays};
  own_heap = here.heap_region(here.index);
  fork_state = new ForkState;
  pthread_atfork(before_fork, in_parent_after_fork, in_child_after_fork);
  if (!flag_setting(Setting::shared_malloc) || !receives_free()) return;
  std::size_t count = 0;
  for (const os::Module& module : os::loaded_modules()) {
    const bool is_fortran = module.name.empty() || is_compiler_library(module.name) ||
                            std::ranges::any_of(module.needed, is_compiler_library) ||
                            (module.needs("libcafetto") && !module.name.starts_with("libcafetto"));
    if (is_fortran && count + 1 < fortran_code.size()) fortran_code[count++] = module.range;
  }
  serving = true;
}

void copy_on_fork(AddressRange pages, const std::byte* contents) {
  const std::scoped_lock lock(fork_state->mutex);
  fork_state->second_mappings.push_back({pages, contents});
}

void* fortran_malloc(std::size_t size) noexcept {
  if (recorded != nullptr) return allocate_recorded(size);
  void* block = malloc_for_fortran(size);
  return block != nullptr ? block : std::malloc(size);
}

void* fortran_calloc(std::size_t count, std::size_t size) noexcept {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) return std::calloc(count, size);
  if (recorded != nullptr) return allocate_recorded(bytes);
  void* block = calloc_for_fortran(bytes);
  return block != nullptr ? block : std::calloc(count, size);
}

void* fortran_realloc(void* block, std::size_t size) noexcept {
  if (block == nullptr) return fortran_malloc(size);
  if (coarray_hooks.region.contains(block)) return coarray_hooks.resize(block, size);
  return recorded != nullptr ? resize_recorded(block, size) : std::realloc(block, size);
}

void fortran_free(void* block) noexcept {
  if (recorded != nullptr) forget_recorded(block);
  if (own_heap.contains(block)) return release_local(block);
  std::free(block);
}

AllocationRecord::AllocationRecord() { recorded = &sizes_; }
AllocationRecord::~AllocationRecord() { recorded = nullptr; }

Sizes AllocationRecord::finish() {
  recorded = nullptr;
  return std::move(sizes_);
}

ForkToExecute::ForkToExecute() { forking_to_execute = true; }
ForkToExecute::~ForkToExecute() { forking_to_execute = false; }

}  // namespace cafetto::node

// A sanitized runtime leaves malloc to the sanitizer.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

namespace {

using cafetto::node::coarray_hooks;
using cafetto::node::here;
using cafetto::node::recorded;

bool is_fortran_code(const void* instruction) {
  for (const cafetto::AddressRange& range : cafetto::node::fortran_code) {
    if (range.contains(instruction)) return true;
    if (range.size == 0) break;
  }
  return false;
}

// The allocator that we stand in front of. Looking it up frees the loader's last error message,
// so a call that comes back here meanwhile gets null.
template <auto function>
auto* next_definition(const char* name) {
  static constinit std::atomic<void*> cached{nullptr};
  [[gnu::tls_model("initial-exec")]] static constinit thread_local volatile bool searching = false;
  void* found = cached.load(std::memory_order_relaxed);
  if (found == nullptr && !searching) [[unlikely]] {
    searching = true;
    found = cafetto::os::overridden_symbol(name);
    searching = false;
    cached.store(found, std::memory_order_relaxed);
  }
  return reinterpret_cast<decltype(function)>(found);
}

void* next_malloc(std::size_t size) { return next_definition<&malloc>("malloc")(size); }

}  // namespace

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved

extern "C" void* malloc(std::size_t size) noexcept {
  if (recorded != nullptr) return cafetto::node::allocate_recorded(size);
  if (is_fortran_code(__builtin_return_address(0))) {
    if (void* block = cafetto::node::malloc_for_fortran(size)) return block;
  }
  return next_malloc(size);
}

extern "C" void* calloc(std::size_t count, std::size_t size) noexcept {
  if (std::size_t bytes = 0; !__builtin_mul_overflow(count, size, &bytes)) {
    if (recorded != nullptr) return cafetto::node::allocate_recorded(bytes);
    if (is_fortran_code(__builtin_return_address(0))) {
      if (void* block = cafetto::node::calloc_for_fortran(bytes)) return block;
    }
  }
  auto* next_calloc = next_definition<&calloc>("calloc");
  return next_calloc == nullptr ? nullptr : next_calloc(count, size);
}

// Blocks of other images are ignored: compiled code may free a shallow copy of their components.
extern "C" void free(void* block) noexcept {
  if (recorded != nullptr) cafetto::node::forget_recorded(block);
  if (cafetto::node::own_heap.contains(block)) return cafetto::node::release_local(block);
  if (coarray_hooks.region.contains(block)) return coarray_hooks.release(block);
  if (block == nullptr || here.mapping.contains(block)) return;
  if (auto* next_free = next_definition<&free>("free")) next_free(block);
}

extern "C" void* realloc(void* block, std::size_t size) noexcept {
  if (recorded != nullptr) return cafetto::node::resize_recorded(block, size);
  if (coarray_hooks.region.contains(block)) return coarray_hooks.resize(block, size);
  if (block == nullptr && is_fortran_code(__builtin_return_address(0))) {
    return cafetto::node::fortran_malloc(size);
  }
  if (!here.mapping.contains(block)) return next_definition<&realloc>("realloc")(block, size);
  if (cafetto::node::own_heap.contains(block)) {
    if (void* resized = cafetto::node::resize_local(block, size)) return resized;
  }
  void* moved = next_malloc(size);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, block, std::min(size, cafetto::node::block_size(block).value_or(0)));
  free(block);
  return moved;
}

extern "C" std::size_t malloc_usable_size(void* block) noexcept {
  if (here.mapping.contains(block)) return cafetto::node::block_size(block).value_or(0);
  return next_definition<&malloc_usable_size>("malloc_usable_size")(block);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility pop

#endif
