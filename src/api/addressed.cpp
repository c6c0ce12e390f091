// Statements for clients that keep their own records of coarrays, and name data by its address.
#include <algorithm>
#include <cstring>
#include <span>

#include "api/collectives.hpp"
#include "api/place.hpp"
#include "core/coordination/allocation.hpp"
#include "core/coordination/collectives.hpp"
#include "core/coordination/events.hpp"
#include "core/data/copy.hpp"
#include "core/data/transfer.hpp"
#include "diagnostics/check/reach.hpp"

namespace cafetto::api {
namespace {

int running_rank(Int image) {
  if (image < 1 || image > job.size)
    core::fault("image ", image, " is not one of the job's ", job.size);
  const int rank = static_cast<int>(image) - 1;
  core::require_not_failed(rank);
  return rank;
}

// Whether loads and stores reach that image's shared memory with no more ado.
[[gnu::always_inline]] inline bool is_direct(Int image) {
  return cafetto_direct_access.image_count != 0 && image >= 1 && image <= job.size &&
         core::is_on_node(static_cast<int>(image) - 1) && !node::here.anyone_departed();
}

core::Counter counter_at(int rank, std::uintptr_t address, bool is_event) {
  const std::size_t offset = core::shared_offset(rank, address);
  using Kind = core::SyncPoint::Kind;
  return {offset, offset + sizeof(Int), is_event ? Kind::event : Kind::counter};
}

struct InPlaceOperation {
  cafetto_in_place_combiner* combine;
  void* context;
};

void combine_in_place(const core::Reduction& self, std::byte* result, const std::byte* left,
                      const std::byte* right, std::size_t count) {
  const auto& [combine, context] = *static_cast<const InPlaceOperation*>(self.context);
  const std::size_t bytes = count * self.type.bytes;
  const Buffer spare(result == left ? bytes : 0);
  std::byte* target = result == left ? spare.data() : result;
  std::memmove(target, right, bytes);
  combine(left, target, count, context);
  std::memmove(result, target, bytes);
}

void reduce_in_place(const core::Section& values, const InPlaceOperation& operation,
                     const Int* result_image) {
  core::reduce(core::current_team(), values, {combine_in_place, values.type, &operation},
               result_image_of(result_image));
}

}  // namespace

CAFETTO_EXPORT Int cafetto_initial_image(Int image, const TeamVariable* team, const Int* number,
                                         int* stat) {
  int rank = -1;
  statement("image selector", {stat}, [&] {
    rank = number == nullptr ? team_or_current(team).rank_of(image)
                             : core::rank_in_sibling(*number, narrowed(image));
    if (stat != nullptr) core::require_not_failed(rank);
  });
  return rank + 1;
}

CAFETTO_EXPORT void* cafetto_new_coarray(cafetto_coarray* coarray, std::size_t bytes, int* stat,
                                         char* message) {
  void* memory = nullptr;
  diagnostics::reach_all_memory();  // its type is the client's secret
  waiting_statement("ALLOCATE", status_of(stat, message), [&] {
    core::Coarray& own = *new (coarray) core::Coarray;
    const int failed = core::allocate_among_survivors(own, bytes, {});
    memory = own.address_on(job.rank);
    if (failed >= 0) core::raise_departed(failed);
  });
  return memory;
}

CAFETTO_EXPORT void cafetto_delete_coarray(cafetto_coarray* coarray) {
  statement("DEALLOCATE", {}, [&] {
    core::Coarray& own = *std::launder(reinterpret_cast<core::Coarray*>(coarray));
    core::require_current_team(own);
    core::release_coarray(own);
  });
}

CAFETTO_EXPORT std::uintptr_t cafetto_coarray_address(const cafetto_coarray* coarray, Int image,
                                                      std::size_t offset) {
  if (image < 1 || image > job.size || offset > coarray->size) [[unlikely]] {
    inquiry("coindexed access", [&] {
      running_rank(image);
      core::Coarray{.size = coarray->size}.check_bounds(offset, 1);
    });
  }
  return job.coarray_bases[image - 1] + coarray->offset + offset;
}

CAFETTO_EXPORT bool cafetto_try_move_word(bool puts, const cafetto_coarray* coarray, Int image,
                                          std::size_t offset, void* local, std::size_t bytes) {
  if ((bytes != 8 && bytes != 4) || !is_direct(image) || offset > coarray->size ||
      bytes > coarray->size - offset)
    return false;
  void* far = pointer_to(job.coarray_bases[image - 1] + coarray->offset + offset);
  void* to = puts ? far : local;
  const void* from = puts ? local : far;
  bytes == 8 ? std::memmove(to, from, 8) : std::memmove(to, from, 4);
  return true;
}

CAFETTO_EXPORT void cafetto_move(bool puts, Int image, std::uintptr_t remote, void* local,
                                 std::size_t element_bytes, Int rank, const std::size_t* extents,
                                 const std::ptrdiff_t* remote_strides,
                                 const std::ptrdiff_t* local_strides, int* stat, char* message) {
  if (rank == 0 && is_direct(image) && node::here.mapping.covers({remote, element_bytes})) {
    if (stat != nullptr) *stat = 0;
    void* far = pointer_to(remote);
    if (element_bytes <= sizeof(Int) || image == job.rank + 1) {
      std::memmove(puts ? far : local, puts ? local : far, element_bytes);
      return;
    }
  }
  statement(puts ? "put" : "get", status_of(stat, message), [&] {
    if (rank > core::max_dims) core::fault("a transfer has at most 15 dimensions");
    const int owner = running_rank(image);
    // As single bytes, a large block can travel in parts.
    const core::ElementType type{.bytes = rank == 0 ? 1 : element_bytes};
    core::Section far(pointer_to(core::shared_address(owner, remote)), type);
    core::Section near(local, type);
    if (owner == job.rank) far.base = pointer_to(remote);
    if (rank == 0) far.add(static_cast<std::ptrdiff_t>(element_bytes), 1);
    if (rank == 0) near.add(static_cast<std::ptrdiff_t>(element_bytes), 1);
    for (Int d = 0; d < rank; ++d) {
      far.add(static_cast<std::ptrdiff_t>(extents[d]), remote_strides[d]);
      near.add(static_cast<std::ptrdiff_t>(extents[d]), local_strides[d]);
    }
    puts ? core::put(owner, far, near) : core::get(near, owner, far);
  });
}

CAFETTO_EXPORT void cafetto_select_addresses(Place* place, Int image) {
  const bool is_near = is_direct(image);
  if (!is_near && (image < 1 || image > job.size))
    inquiry("image selector", [&] { running_rank(image); });
  place->rank = static_cast<int>(image) - 1;
  place->direct = {is_near ? node::here.mapping : AddressRange{}};
  place->bias = 0;
  place->purpose = Purpose::atomic;
  place->origin = Origin::view;
  place->has_failed = !is_near && core::state_of(place->rank) == core::ImageState::failed;
  place->has_stat = false;
}

CAFETTO_EXPORT void cafetto_signal(bool is_event, Int image, std::uintptr_t counter, int* stat,
                                   char* message) {
  waiting_statement(is_event ? "EVENT POST" : "notify", status_of(stat, message), [&] {
    const int rank = running_rank(image);
    if (!is_event) return core::notify(counter_at(rank, counter, false), rank);
    if (stat != nullptr) core::require_running(rank);
    core::post_event(counter_at(rank, counter, true), rank, presence_of(stat));
  });
}

CAFETTO_EXPORT void cafetto_await_signals(bool is_event, std::uintptr_t counter, Int until_count,
                                          int* stat, char* message) {
  waiting_statement(is_event ? "EVENT WAIT" : "NOTIFY WAIT", status_of(stat, message), [&] {
    core::wait_for_event(counter_at(job.rank, counter, is_event), until_count, stat != nullptr);
  });
}

CAFETTO_EXPORT Int cafetto_count_signals(std::uintptr_t counter, int* stat) {
  Int count = -1;
  statement("EVENT_QUERY", {stat},
            [&] { count = core::query_event(counter_at(job.rank, counter, true)); });
  return count;
}

CAFETTO_EXPORT void cafetto_reduce_array_by(const CDescriptor* array,
                                            cafetto_in_place_combiner* combine, void* context,
                                            const Int* result_image, int* stat, char* message) {
  waiting_statement("CO_REDUCE", status_of(stat, message), [&] {
    reduce_in_place(array->sized_section(), {combine, context}, result_image);
  });
}

CAFETTO_EXPORT void cafetto_reduce_block_by(void* elements, std::size_t element_bytes,
                                            std::size_t count, cafetto_in_place_combiner* combine,
                                            void* context, const Int* result_image, int* stat,
                                            char* message) {
  waiting_statement("CO_REDUCE", status_of(stat, message), [&] {
    reduce_in_place(core::Section::packed(elements, {.bytes = element_bytes}, count),
                    {combine, context}, result_image);
  });
}

CAFETTO_EXPORT std::size_t cafetto_element_type(const CDescriptor* array, std::int8_t* codes) {
  std::ranges::copy(array->compilers_codes, codes);
  return array->element_bytes;
}

}  // namespace cafetto::api
