// The steps that allocate, move and combine data, and tell observers of it.
#include <cstring>
#include <type_traits>

#include "api/step.hpp"
#include "core/coordination/allocation.hpp"
#include "core/coordination/collectives.hpp"
#include "core/data/copy.hpp"
#include "core/data/copy_box.hpp"
#include "core/data/transfer.hpp"
#include "node/local_heap.hpp"
#include "node/shared_malloc.hpp"
#include "support/assert.hpp"

namespace cafetto::api {
namespace {

// Clients' structures are used in place, since copying a section costs as much as a small put.
static_assert(sizeof(cafetto_section) == sizeof(core::Section) &&
              offsetof(cafetto_section, type.category) == offsetof(core::Section, type.category) &&
              offsetof(cafetto_section, type.kind) == offsetof(core::Section, type.kind) &&
              offsetof(cafetto_section, type.bytes) == offsetof(core::Section, type.bytes) &&
              offsetof(cafetto_section, ndims) == offsetof(core::Section, ndims) &&
              offsetof(cafetto_section, dims) == offsetof(core::Section, dims));
static_assert(offsetof(cafetto_dim, stride) == offsetof(core::Dim, stride) &&
              offsetof(cafetto_dim, offsets) == offsetof(core::Dim, offsets));
static_assert(static_cast<int>(core::Category::character) == CAFETTO_CHARACTER &&
              static_cast<int>(core::Category::opaque) == CAFETTO_OPAQUE);
static_assert(sizeof(cafetto_coarray) >= sizeof(core::Coarray) &&
              std::is_trivially_copyable_v<core::Coarray> &&
              offsetof(cafetto_coarray, offset) == offsetof(core::Coarray, offset) &&
              offsetof(cafetto_coarray, size) == offsetof(core::Coarray, size));

const core::Section& section_in(const cafetto_section* section) {
  CAFETTO_ASSERT(section->ndims >= 0 && section->ndims <= core::max_dims);
  return *reinterpret_cast<const core::Section*>(section);
}

struct ClientOperation {
  cafetto_combiner* combine;
  const void* context;
};

void combine_for_client(const core::Reduction& self, std::byte* result, const std::byte* left,
                        const std::byte* right, std::size_t count) {
  const auto& operation = *static_cast<const ClientOperation*>(self.context);
  operation.combine(operation.context, result, left, right, count);
}

}  // namespace

CAFETTO_EXPORT int cafetto_add_saved_coarray(cafetto_coarray* coarray, std::size_t bytes) {
  return step([&] { new (coarray) core::Coarray{core::reserve_symmetric(bytes), bytes}; });
}

CAFETTO_EXPORT int cafetto_allocate_coarray(cafetto_coarray* coarray, std::size_t bytes,
                                            bool zeroed) {
  return step([&] {
    core::Proposal proposal;
    if (zeroed) proposal.initialize = [=](std::byte* storage) { std::memset(storage, 0, bytes); };
    core::allocate_coarray(*new (coarray) core::Coarray, bytes, proposal);
  });
}

CAFETTO_EXPORT int cafetto_deallocate_coarray(cafetto_coarray* coarray) {
  return step([&] {
    if (core::observer != nullptr) {
      core::observer->describe(
          text("of the coarray with ", coarray->size, " bytes at offset ", coarray->offset),
          nullptr);
      core::observer->meet(core::current_team(), {});
    }
    core::release_coarray(*std::launder(reinterpret_cast<core::Coarray*>(coarray)));
  });
}

CAFETTO_EXPORT void* cafetto_malloc(std::size_t bytes) { return node::fortran_malloc(bytes); }

CAFETTO_EXPORT std::size_t cafetto_block_bytes(const void* address) {
  CAFETTO_ASSERT(node::here.mapping.contains(address));
  return node::block_size(address).value_or(0);
}

CAFETTO_EXPORT int cafetto_assign(int to_rank, const cafetto_section* to, int from_rank,
                                  const cafetto_section* from) {
  CAFETTO_ASSERT(to_rank >= CAFETTO_LOCAL && to_rank < job.size);
  CAFETTO_ASSERT(from_rank >= CAFETTO_LOCAL && from_rank < job.size);
  return step([&] {
    const core::Section& target = section_in(to);
    const core::Section& source = section_in(from);
    if (to_rank == CAFETTO_LOCAL && from_rank == CAFETTO_LOCAL) return core::assign(target, source);
    if (to_rank == CAFETTO_LOCAL) return core::get(target, from_rank, source);
    if (from_rank == CAFETTO_LOCAL) return core::put(to_rank, target, source);
    core::copy(to_rank, target, from_rank, source);
  });
}

CAFETTO_EXPORT int cafetto_check_bounds(const cafetto_section* section, std::uintptr_t start,
                                        std::size_t bytes) {
  return step([&] {
    if (const AddressRange span = section_in(section).span(); span.size != 0)
      core::Coarray{.size = bytes}.check_bounds(span.start - start, span.size);
  });
}

CAFETTO_EXPORT bool cafetto_copy_strided(void* to, const void* from, std::size_t element_bytes,
                                         int count, const cafetto_axis* axes) {
  core::Box box;
  box.unit = element_bytes;
  for (int d = 0; d < count; ++d) {
    if (!box.add({axes[d].extent, axes[d].to_stride, axes[d].from_stride})) return false;
  }
  box.copy(static_cast<std::byte*>(to), static_cast<const std::byte*>(from));
  return true;
}

CAFETTO_EXPORT int cafetto_reduce_with(const cafetto_section* values, cafetto_combiner* combine,
                                       const void* context, int result_image) {
  static_assert(core::every_image == 0);
  return step([&] {
    const ClientOperation operation{combine, context};
    const core::Section& data = section_in(values);
    core::reduce(core::current_team(), data, {combine_for_client, data.type, &operation},
                 result_image);
  });
}

CAFETTO_EXPORT void cafetto_observe(int rank, bool writes, std::size_t bytes,
                                    const cafetto_section* section) {
  if (core::observer == nullptr) return;
  const core::Use use = writes ? core::Use::write : core::Use::read;
  if (rank != CAFETTO_LOCAL) core::observer->transfer(rank, use, bytes);
  if (section == nullptr) return core::observer->access_unknown_bytes();
  core::observer->access(rank == CAFETTO_LOCAL ? job.rank : rank, use, section_in(section));
}

CAFETTO_EXPORT void cafetto_describe(const char* detail, const void* procedure) {
  if (core::observer != nullptr) core::observer->describe(detail, procedure);
}

}  // namespace cafetto::api
