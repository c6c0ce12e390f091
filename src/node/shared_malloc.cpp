#include "node/shared_malloc.hpp"

#include <malloc.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "node/ending.hpp"
#include "node/local_heap.hpp"
#include "node/node.hpp"
#include "os/memory.hpp"
#include "os/modules.hpp"
#include "support/settings.hpp"

namespace cafetto::node {
namespace {

// The code whose calls to malloc we serve; ends with an empty range. Sorting callers keeps the
// state of libc, MPI and OpenMP private, as they expect it to be after fork.
constinit std::array<AddressRange, 32> fortran_code{};
constinit bool serving = false;
constinit AddressRange own_heap;
constinit std::array<Arena*, 2> arenas{};

[[gnu::tls_model("initial-exec")]] constinit thread_local bool forking_to_execute = false;
constinit thread_local std::array<os::Snapshot, 2> snapshots{};

void* malloc_for_fortran(std::size_t size) {
  return serving && !forking_to_execute ? allocate_local(size) : nullptr;
}

void before_fork() {
  if (here.forked || forking_to_execute) return;
  for (std::size_t i = 0; i < arenas.size(); ++i) {
    const AddressRange used = arenas[i]->used();
    snapshots[i] = {here.object, used.start - here.mapping.start + here.mapping_offset, used};
  }
}

void in_parent_after_fork() {
  for (os::Snapshot& snapshot : snapshots) snapshot.discard();
}

// The child keeps its blocks but never allocates or frees in the arenas, whose locks may be held.
void in_child_after_fork() {
  for (os::Snapshot& snapshot : snapshots) snapshot.replace_original();
  here.forked = true;
  serving = false;
  own_heap = {};
}

// If an allocator that is linked earlier, such as a sanitizer's, receives free, we must stay out.
bool receives_free() {
  return std::ranges::any_of(os::loaded_modules(), [](const os::Module& module) {
    return module.range.contains(&serving) && module.range.contains(os::global_symbol("free"));
  });
}

}  // namespace

void start_shared_malloc(Arena& local_heap, Arena& coarrays) {
  arenas = {&local_heap, &coarrays};
  own_heap = here.heap_region(here.index);
  pthread_atfork(before_fork, in_parent_after_fork, in_child_after_fork);
  if (!flag_setting(Setting::shared_malloc) || !receives_free()) return;
  std::size_t count = 0;
  for (const os::Module& module : os::loaded_modules()) {
    const bool is_fortran = module.name.empty() || module.name.starts_with("libgfortran") ||
                            module.needs("libgfortran") || module.needs("libcafetto");
    if (is_fortran && count + 1 < fortran_code.size()) fortran_code[count++] = module.range;
  }
  serving = true;
}

void* fortran_malloc(std::size_t size) {
  void* block = malloc_for_fortran(size);
  return block != nullptr ? block : std::malloc(size);
}

ForkToExecute::ForkToExecute() { forking_to_execute = true; }
ForkToExecute::~ForkToExecute() { forking_to_execute = false; }

}  // namespace cafetto::node

// A sanitized runtime leaves malloc to the sanitizer.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

namespace {

using cafetto::node::here;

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

void leave_if_fake(const void* block) {
  const auto* fake = cafetto::node::fake_memory;
  if (fake != nullptr && fake->is_fake(block)) siglongjmp(*cafetto::node::bad_access_landing, 1);
}

void* next_malloc(std::size_t size) { return next_definition<&malloc>("malloc")(size); }

}  // namespace

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved

extern "C" void* malloc(std::size_t size) noexcept {
  if (is_fortran_code(__builtin_return_address(0))) {
    if (void* block = cafetto::node::malloc_for_fortran(size)) return block;
  }
  return next_malloc(size);
}

// Blocks of other images are ignored: gfortran copies their components shallowly and frees them.
extern "C" void free(void* block) noexcept {
  if (cafetto::node::own_heap.contains(block)) return cafetto::node::release_local(block);
  if (block == nullptr || here.mapping.contains(block)) return;
  leave_if_fake(block);
  if (auto* next_free = next_definition<&free>("free")) next_free(block);
}

extern "C" void* realloc(void* block, std::size_t size) noexcept {
  if (block == nullptr && is_fortran_code(__builtin_return_address(0))) {
    return cafetto::node::fortran_malloc(size);
  }
  leave_if_fake(block);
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
