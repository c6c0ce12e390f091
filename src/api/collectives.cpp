#include "api/collectives.hpp"

#include "api/place.hpp"
#include "api/serialization.hpp"
#include "core/coordination/collectives.hpp"

namespace cafetto::api {
namespace {

void broadcast_objects(const core::Section& values, const TypeDescription& type, int source_image) {
  const bool is_source = core::current_team().rank_of(source_image) == job.rank;
  Buffer message;
  if (is_source) serialize(message, values, type);
  broadcast_message(message, source_image);
  if (core::observer != nullptr) {
    core::observer->access(job.rank, is_source ? core::Use::read : core::Use::write, values);
  }
  if (!is_source) replace_values(values, type, message);
}

}  // namespace

int result_image_of(const Int* image) {
  if (image == nullptr) return core::every_image;
  std::ignore = core::current_team().rank_of(*image);
  return narrowed(*image);
}

void broadcast_message(Buffer& message, int source_image) {
  core::Team& team = core::current_team();
  std::size_t bytes = message.size();
  core::broadcast(team, core::Section(&bytes, {.bytes = sizeof bytes}), source_image);
  if (team.own_image != source_image) message = Buffer(bytes);
  core::broadcast(team, core::Section::packed(message.data(), {.bytes = 1}, bytes), source_image);
}

void replace_values(const core::Section& values, const TypeDescription& type,
                    const Buffer& message) {
  Reader reader(message.bytes());
  const SerializedValues received(reader);
  if (received.value_bytes() != values.bytes()) {
    core::fault("the argument has ", values.bytes(), " bytes on this image, but ",
                received.value_bytes(), " on another");
  }
  for (std::size_t i = 0, count = values.count(); i < count; ++i)
    type.destroy(values.element(i), values.type.bytes);
  received.unpack(values);
}

// The operations have the same numbers in Fortran.
CAFETTO_EXPORT void cafetto_reduce(const CDescriptor* array, Int operation, Int category, Int kind,
                                   const Int* result_image, int* stat, char* message) {
  static constexpr std::array names{"CO_SUM", "CO_MIN", "CO_MAX"};
  waiting_statement(names[static_cast<std::size_t>(operation)], status_of(stat, message), [&] {
    const core::Section data = array->sized_section(category_of(category), static_cast<int>(kind));
    core::reduce(core::current_team(), data,
                 core::built_in_reduction(static_cast<core::BuiltIn>(operation), data.type),
                 result_image_of(result_image));
  });
}

CAFETTO_EXPORT void cafetto_broadcast(const CDescriptor* array, Int source_image, int* stat,
                                      char* message) {
  waiting_statement("CO_BROADCAST", status_of(stat, message), [&] {
    core::broadcast(core::current_team(), array->sized_section(), narrowed(source_image),
                    presence_of(stat));
  });
}

CAFETTO_EXPORT void cafetto_broadcast_place(const Place* place, Int source_image,
                                            const TypeDescription* type, int* stat, char* message) {
  waiting_statement("CO_BROADCAST", status_of(stat, message), [&] {
    if (place->usable(type) != nullptr)
      return broadcast_objects(place->section, *type, narrowed(source_image));
    core::broadcast(core::current_team(), place->section, narrowed(source_image),
                    presence_of(stat));
  });
}

}  // namespace cafetto::api
