// Gets of values with allocatable components, which their own image packs.
#include <algorithm>
#include <memory>

#include "api/place.hpp"
#include "api/serialization.hpp"
#include "core/data/network_sections.hpp"
#include "core/data/transfer.hpp"
#include "core/job/remote.hpp"

namespace cafetto::api {
namespace {

// A word of a type's description. Its descriptor holds no data, so any address is a type table's.
struct DescriptionWord {
  std::uintptr_t value;
  std::optional<PortableAddress> address;
};

void write_description(Buffer& message, const TypeDescription& type) {
  const auto modules = ModuleMap::own();
  const auto write = [&](std::uintptr_t word) {
    message.write(DescriptionWord{word, modules->encode(word)});
  };
  write(reinterpret_cast<std::uintptr_t>(type.clone_procedure));
  message.write(type.tables);
  message.write(type.held_bytes);
  message.write(type.descriptor_words);
  std::for_each_n(type.descriptor.begin(), type.descriptor_words, write);
}

TypeDescription read_description(Reader& message) {
  const auto modules = ModuleMap::own();
  const auto read = [&] {
    const auto [value, address] = message.read<DescriptionWord>();
    return address ? modules->decode(*address) : value;
  };
  TypeDescription type{};
  type.clone_procedure = reinterpret_cast<TypeDescription::Clone>(pointer_to<void>(read()));
  type.tables = message.read<TypeDescription::Tables>();
  type.held_bytes = message.read<std::size_t>();
  type.descriptor_words = message.read<std::size_t>();
  require_in_message(type.descriptor_words <= type.descriptor.size(), "its descriptor is too long");
  std::generate_n(type.descriptor.begin(), type.descriptor_words, read);
  return type;
}

void pack_for_caller(int /*caller*/, Reader& arguments, Buffer& results) {
  const core::Section values = core::read_own_section(arguments);
  serialize(results, values, read_description(arguments));
}

class FetchedObjects {
 public:
  FetchedObjects(const Place& place, const TypeDescription& type) {
    const core::Section values = place.resolved();
    core::write_shape(call_.arguments(), values);
    write_description(call_.arguments(), type);
    Reader results = call_.call(place.rank);
    serialized_.emplace(results);
    if (core::observer == nullptr) return;
    core::observer->transfer(place.rank, core::Use::read, serialized_->storage_bytes());
    core::observer->access(place.rank, core::Use::read, values);
    serialized_->observe_reading(place.rank);
  }

  [[nodiscard]] const SerializedValues& serialized() const { return *serialized_; }

 private:
  core::RemoteCall call_{pack_for_caller};
  std::optional<SerializedValues> serialized_;
};

// Zeros are values with no component allocated, for a place on a failed image.
void fill_with_zeros(const Place& place, std::byte* values) {
  std::fill_n(values, place.section.bytes(), std::byte{0});
}

}  // namespace

CAFETTO_EXPORT void cafetto_describe_type(TypeDescription* type, const std::uintptr_t* mold,
                                          std::size_t bytes, TypeDescription::Clone clone,
                                          TypeDescription::Destroy destroy,
                                          TypeDescription::Tables tables, std::size_t held_bytes) {
  *type = {
      clone, destroy, tables, held_bytes, std::min(bytes / sizeof *mold, type->descriptor.size()),
      {}};
  std::copy_n(mold + 1, type->descriptor_words - 1, type->descriptor.begin() + 1);
}
CAFETTO_FORTRAN_NAMES(cafetto_describe_type);

CAFETTO_EXPORT decltype(&cafetto_describe_type) cafetto_type_describer() {
  return cafetto_describe_type;
}

CAFETTO_EXPORT void cafetto_get_objects(const Place* place, const TypeDescription* type,
                                        void* address) {
  if (place->has_failed || place->usable(type) == nullptr) return;
  statement("get", {}, [&] {
    unless_killed(*place, [&] {
      FetchedObjects(*place, *type).serialized().unpack(place->section.packed_at(address));
    });
  });
}

CAFETTO_EXPORT void cafetto_fetch(Place* place, std::size_t* bytes, const TypeDescription* type) {
  *bytes = place->section.bytes();
  place->state = nullptr;
  if (place->has_failed || place->usable(type) == nullptr) return;
  statement("get", {}, [&] {
    unless_killed(*place, [&] {
      auto* objects = new FetchedObjects(*place, *type);
      *bytes = objects->serialized().storage_bytes();
      place->state = objects;
    });
  });
}

CAFETTO_EXPORT void cafetto_deliver(Place* place, std::byte* storage) {
  if (place->has_failed) return fill_with_zeros(*place, storage);
  statement("get", {}, [&] {
    const std::unique_ptr<FetchedObjects> objects(static_cast<FetchedObjects*>(place->state));
    if (objects) return objects->serialized().unpack_within(storage);
    unless_killed(*place, [&] {
      core::get(place->section.packed_at(storage), place->rank, place->resolved());
    });
    if (place->has_failed) fill_with_zeros(*place, storage);
  });
}

}  // namespace cafetto::api
