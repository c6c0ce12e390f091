#include "api/allocatables.hpp"

#include <cstdlib>
#include <cstring>
#include <map>
#include <string_view>

#include "api/cobounds.hpp"
#include "core/coordination/allocation.hpp"
#include "core/coordination/collectives.hpp"
#include "node/local_heap.hpp"
#include "node/shared_malloc.hpp"
#include "support/assert.hpp"

namespace cafetto::api {

// Components' addresses lie in the coarrays, where a leak checker does not look by itself.
extern "C" [[gnu::weak]] void __lsan_register_root_region(const void* start, std::size_t bytes);
extern "C" [[gnu::weak]] void __lsan_unregister_root_region(const void* start, std::size_t bytes);

namespace {

using Stage = Allocatable::Stage;

constexpr Int stat_allocated = -1;

struct Allocatables {
  std::map<std::uint64_t, Allocatable> by_number;
  std::vector<Allocatable*> marked;
  std::uint64_t next_number = 0;
};

Allocatables& allocatables() {
  static auto* const instance = new Allocatables;
  return *instance;
}

std::string cobounds_text(std::span<const Int> list) {
  std::string all;
  for (std::size_t i = 0; i < list.size(); ++i) all += text(list[i], i % 2 == 0 ? ":" : ",");
  return text("with cobounds [", all, "*]");
}

std::string bounds_text(const CDescriptor& bounds) {
  const auto* lower = static_cast<const Int*>(bounds.data);
  const std::ptrdiff_t rank = bounds.dims()[0].extent / 2;
  std::string all;
  for (std::ptrdiff_t d = 0; d < rank; ++d)
    all += text(d == 0 ? "" : ",", lower[d], ":", lower[rank + d]);
  return text("with bounds (", all, ")");
}

core::Proposal proposal_for(Int local_stat, const Cobounds& cobounds) {
  if (local_stat == stat_allocated) return {core::Condition::other};
  if (local_stat != 0) return {core::Condition::no_memory};
  cobounds.check();
  const std::span list = cobounds.list();
  if (core::observer != nullptr) core::observer->describe(cobounds_text(list), nullptr);
  const std::string_view bytes(reinterpret_cast<const char*>(list.data()), list.size_bytes());
  return {core::Condition::ok, std::hash<std::string_view>()(bytes), sizeof(CoarrayHeader)};
}

// Returns the rank of a failed image, or -1.
int adopt(std::uintptr_t* descriptor, const core::Proposal& proposal, std::size_t bytes,
          const Cobounds& cobounds, std::size_t ndims) {
  Allocatables& all = allocatables();
  const std::uint64_t number = all.next_number++;
  Allocatable& coarray = all.by_number[number];
  int failed = -1;
  try {
    failed = core::allocate_among_survivors(coarray.storage, bytes, proposal);
  } catch (...) {
    all.by_number.erase(number);
    throw;
  }
  coarray.number = number;
  coarray.descriptor = descriptor;
  coarray.ndims = ndims;
  coarray.cobounds.assign(cobounds.list().begin(), cobounds.list().end());
  coarray.header() = {~address_of(coarray.data()), bytes, coarray.cobounds[0], &coarray};
  if (__lsan_register_root_region != nullptr) {
    __lsan_register_root_region(&coarray.header(), coarray.storage.size);
  }
  if (core::observer != nullptr) {
    core::observer->name_coarray(job.rank, {coarray.storage.offset + sizeof(CoarrayHeader), bytes});
  }
  std::free(pointer_to(std::exchange(*descriptor, address_of(coarray.data()))));
  return failed;
}

void release(Allocatable& coarray) {
  if (__lsan_unregister_root_region != nullptr) {
    __lsan_unregister_root_region(&coarray.header(), coarray.storage.size);
  }
  CAFETTO_ASSERT(coarray.stage == Stage::synchronized);
  coarray.header().seal = 0;
  core::release_coarray(coarray.storage);
  std::erase(allocatables().marked, &coarray);
  allocatables().by_number.extract(coarray.number);
}

void mark(Allocatable& coarray) {
  if (coarray.stage != Stage::in_use) return;
  core::require_current_team(coarray.storage);
  coarray.stage = Stage::marked;
  allocatables().marked.push_back(&coarray);
}

void synchronize_for_release() {
  std::vector<Allocatable*>& marked = allocatables().marked;
  if (marked.empty()) return;
  if (core::observer != nullptr) {
    for (const Allocatable* coarray : marked) {
      core::observer->describe(text("of the coarray with ", coarray->header().bytes,
                                    " bytes at offset ", coarray->storage.offset),
                               nullptr);
    }
  }
  const int missing = core::synchronize_survivors(core::current_team());
  // Without the synchronization that a stopped image cuts short, others may still be reading.
  const bool cut_short = missing >= 0 && core::state_of(missing) == core::ImageState::stopped;
  for (Allocatable* coarray : marked)
    coarray->stage = cut_short ? Stage::in_use : Stage::synchronized;
  marked.clear();
  if (missing >= 0) core::raise_departed(missing);
}

// A forked child is no image, and one that has ended has nobody to synchronize with.
bool is_running_image() {
  return !node::here.forked && node::here.own_record().state == core::ImageState::running;
}

void on_free(void* block) noexcept {
  if (!is_running_image()) return;
  waiting_statement("DEALLOCATE", {}, [&] {
    Allocatable& coarray = *header_of(address_of(block)).record;
    mark(coarray);
    if (coarray.stage == Stage::marked) synchronize_for_release();
    release(coarray);
  });
}

void* on_realloc(void* block, std::size_t size) noexcept {
  return inquiry("assignment", [&] {
    if (std::max<std::size_t>(size, 1) !=
        std::max<std::size_t>(header_of(address_of(block)).bytes, 1)) {
      core::fault("an assignment must not change the shape, length or type of a coarray");
    }
    return block;
  });
}

}  // namespace

const CoarrayHeader& header_of(std::uintptr_t coarray) {
  if (coarray == 0) core::fault("the coarray is not allocated");
  const bool may_be_one =
      core::own_coarray_region.contains(pointer_to(coarray)) && coarray % cache_line == 0;
  if (const CoarrayHeader* header = may_be_one ? find_header(coarray) : nullptr) return *header;
  core::fault(
      "the variable was not allocated as a coarray, or the memory before it was overwritten");
}

std::vector<Allocatable*> components_in(AddressRange variable) {
  std::vector<Allocatable*> components;
  for (auto& [number, coarray] : allocatables().by_number) {
    const void* holder = coarray.descriptor != nullptr ? coarray.descriptor : coarray.owner;
    if (holder != nullptr && variable.contains(holder)) components.push_back(&coarray);
  }
  return components;
}

void start_allocatables() { node::coarray_hooks = {core::own_coarray_region, on_free, on_realloc}; }

void release_team_coarrays() {
  std::map<std::uint64_t, Allocatable>& all = allocatables().by_number;
  std::vector<std::uint64_t> numbers;
  for (auto& [number, coarray] : all) {
    if (coarray.storage.team != &core::current_team()) continue;
    coarray.stage = Stage::synchronized;
    numbers.push_back(number);
  }
  for (const std::uint64_t number : numbers) {
    const auto entry = all.find(number);
    if (entry == all.end()) continue;  // destroying another has deallocated it
    Allocatable& coarray = entry->second;
    if (coarray.descriptor == nullptr) {
      core::fault(
          "gfortran hides the descriptor of a polymorphic coarray array; deallocate it before END "
          "TEAM");
    }
    if (coarray.type) coarray.type->destroy(coarray.data(), coarray.header().bytes);
    if (*coarray.descriptor == address_of(coarray.data())) *coarray.descriptor = 0;
    release(coarray);
  }
}

CAFETTO_EXPORT void cafetto_begin_allocate() { node::local_commit = node::Commit::lazily; }

CAFETTO_EXPORT void cafetto_allocate(std::uintptr_t* descriptor, Int local_stat, std::size_t bytes,
                                     bool has_value, const Int* list, Int corank, int* stat,
                                     char* message, const CDescriptor* bounds) {
  node::local_commit = node::Commit::early;
  waiting_statement("ALLOCATE", status_of(stat, message), [&] {
    if (core::observer != nullptr && bounds != nullptr && local_stat == 0) {
      core::observer->describe(bounds_text(*bounds), nullptr);
    }
    const Cobounds cobounds(list, corank);
    core::Proposal proposal = proposal_for(local_stat, cobounds);
    if (has_value && bytes != 0) {
      proposal.initialize = [=](std::byte* storage) {
        std::memcpy(storage + sizeof(CoarrayHeader), pointer_to(*descriptor), bytes);
      };
    }
    // Nothing is copied from the compiler's block, and under a limit the coarray may need its room.
    if (!has_value && local_stat == 0 && bytes >= mib &&
        !node::here.mapping.contains(pointer_to(*descriptor))) {
      if (void* shrunk = std::realloc(pointer_to(*descriptor), 1)) *descriptor = address_of(shrunk);
    }
    const auto ndims =
        static_cast<std::size_t>(bounds == nullptr ? 0 : bounds->dims()[0].extent / 2);
    const int failed = adopt(descriptor, proposal, local_stat == 0 ? bytes : 0, cobounds, ndims);
    if (failed >= 0) core::raise_departed(failed);
  });
}

CAFETTO_EXPORT Int cafetto_cobound(std::uintptr_t coarray, Int position) {
  return inquiry("cobounds", [&] {
    return header_of(coarray).record->cobounds.at(static_cast<std::size_t>(position - 1));
  });
}

CAFETTO_EXPORT void cafetto_set_type(std::uintptr_t coarray, const TypeDescription* type) {
  inquiry("ALLOCATE",
          [&] { header_of(coarray).record->type = std::make_unique<TypeDescription>(*type); });
}

CAFETTO_EXPORT void cafetto_moved(std::uintptr_t* descriptor) {
  if (*descriptor == 0) return;
  inquiry("MOVE_ALLOC", [&] { header_of(*descriptor).record->descriptor = descriptor; });
}

CAFETTO_EXPORT void cafetto_lose_descriptor(std::uintptr_t coarray, const void* owner) {
  if (coarray == 0) return;
  inquiry("ALLOCATE", [&] {
    Allocatable& record = *header_of(coarray).record;
    record.descriptor = nullptr;
    record.owner = owner;
  });
}

CAFETTO_EXPORT bool cafetto_belongs_to_team(std::uintptr_t coarray) {
  return coarray != 0 && inquiry("END TEAM", [&] {
           return header_of(coarray).record->storage.team == &core::current_team();
         });
}

CAFETTO_EXPORT void cafetto_mark_for_release(std::uintptr_t coarray) {
  if (coarray == 0 || !is_running_image()) return;
  inquiry("DEALLOCATE", [&] { mark(*header_of(coarray).record); });
}

CAFETTO_EXPORT void cafetto_mark_components_for_release(std::uintptr_t address, std::size_t bytes) {
  if (!is_running_image()) return;
  inquiry("DEALLOCATE", [&] {
    for (Allocatable* coarray : components_in({address, bytes})) mark(*coarray);
  });
}

CAFETTO_EXPORT void cafetto_sync_for_release(int* stat, char* message) {
  waiting_statement("DEALLOCATE", status_of(stat, message), synchronize_for_release);
}

}  // namespace cafetto::api
