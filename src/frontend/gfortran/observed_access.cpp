#include "frontend/gfortran/observed_access.hpp"

#include "core/job.hpp"
#include "core/remote.hpp"
#include "frontend/gfortran/descriptor.hpp"
#include "frontend/gfortran/footprint.hpp"

namespace cafetto::gfortran {
namespace {

using core::observer;
using core::Use;

void probe_at_target(int /*caller*/, Reader& arguments, Buffer& results) {
  const Access access = Access::read_from(arguments);
  const std::optional<Footprint> footprint = footprint_of(access, arguments.read<Errand>());
  if (!footprint) return;
  results.write(footprint->size());
  results.write_bytes(footprint->data(), footprint->size() * sizeof(Run));
}

std::optional<Footprint> find_footprint(const Access& access, const Errand& errand) {
  if (!access.has_pointers) return footprint_of(access, errand);
  core::RemoteCall probe(probe_at_target);
  access.write_to(probe.arguments());
  probe.arguments().write(errand);
  Reader results = probe.call(access.rank);
  if (results.at_end()) return std::nullopt;
  Footprint footprint(results.read<std::size_t>());
  for (Run& run : footprint) run = results.read<Run>();
  return footprint;
}

// `array` is the result or the value, if that is no scalar.
void observe(const Access& access, Errand::Kind kind, std::size_t size, const std::size_t* length,
             const Descriptor* array) {
  if (access.coarray.size == 0) return;  // an accessor is fetching its subscripts
  const bool is_get = kind == Errand::Kind::get_scalar || kind == Errand::Kind::get_array;
  const Use use = is_get ? Use::read : Use::write;
  const bool counts_characters = kind == Errand::Kind::get_scalar && length != nullptr;
  observer->transfer(access.rank, use, counts_characters ? size * *length : size);
  if (!observer->wants_addresses) return;

  Errand errand{kind, length != nullptr, length == nullptr ? 0 : *length, size, {}};
  if (array != nullptr) {
    const core::Section local = section_of(*array, 0);
    observer->access(core::job.rank, is_get ? Use::write : Use::read, local);
    errand.array.head = *array;
    describe_packed(errand.array.head, nullptr, local, nullptr);
  }
  const std::optional<Footprint> footprint = find_footprint(access, errand);
  if (!footprint) return observer->access_unknown_bytes();
  for (const Run& run : *footprint) {
    core::Section section(pointer_to(run.start), {.bytes = run.bytes});
    section.add(run.count, run.stride);
    observer->access(access.rank, use, section);
  }
}

}  // namespace

void observe_scalar_get(const Access& access, std::size_t size, const std::size_t* length) {
  observe(access, Errand::Kind::get_scalar, size, length, nullptr);
}

void observe_scalar_put(const Access& access, Bytes value, const std::size_t* length) {
  observe(access, Errand::Kind::put_scalar, value.size(), length, nullptr);
}

void observe_array_get(const Access& access, const Descriptor& result, const std::size_t* length) {
  // The accessor leaves the span unset, and a result is packed.
  FullDescriptor packed;
  packed.copy_from(result);
  packed.head.span = 0;
  observe(access, Errand::Kind::get_array, section_of(packed.head, 0).bytes(), length,
          &packed.head);
}

void observe_array_put(const Access& access, const Descriptor& value, const std::size_t* length) {
  observe(access, Errand::Kind::put_array, section_of(value, 0).bytes(), length, &value);
}

void observe_own(Use use, AddressRange bytes) {
  observer->access(core::job.rank, use, {pointer_to(bytes.start), {.bytes = bytes.size}});
}

}  // namespace cafetto::gfortran
