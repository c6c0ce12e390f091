#include "frontend/gfortran/access.hpp"

#include <cstring>
#include <utility>

#include "frontend/gfortran/accessor_table.hpp"

namespace cafetto::gfortran {
namespace {

constexpr std::size_t fixed_part = offsetof(Access, descriptor);

}  // namespace

void FullDescriptor::write_to(Message& message) const {
  message.write_bytes(this, sizeof head + static_cast<std::size_t>(head.ndims) * sizeof(Bounds));
}

void FullDescriptor::read_from(Reader& message) {
  head = message.read<Descriptor>();
  require_in_message(head.ndims >= 0 && head.ndims <= CAFETTO_MAX_DIMS,
                     "an array has no such rank");
  std::ranges::copy(message.read_array<Bounds>(static_cast<std::size_t>(head.ndims)),
                    bounds.begin());
}

void Access::write_to(Message& message) const {
  message.write_bytes(this, fixed_part);
  if (is_described) descriptor.write_to(message);
  message.write_bytes(extra.data(), extra.size());
}

Access Access::read_from(Reader& message) {
  Access access;
  std::memcpy(static_cast<void*>(&access), message.read_bytes(fixed_part), fixed_part);
  require_in_message(is_registered(access.accessor), "there is no such accessor");
  if (access.is_described) access.descriptor.read_from(message);
  access.extra = {message.read_bytes(access.extra.size()), access.extra.size()};
  return access;
}

bool Access::can_run_here() const {
  if (rank == own_rank()) return true;
  return coarray.size != 0 && shares_memory(rank) && !has_pointers;
}

template <class Call>
void Access::run(Call call) {
  const Origin* const outer = std::exchange(running_origin, &origin);
  call();
  running_origin = outer;
}

const std::byte* Access::locate_scalar(std::size_t* length, bool& must_free) {
  const std::byte* address = nullptr;
  std::int32_t allocated = 0;
  run([&] {
    reinterpret_cast<Getter>(accessor_at(accessor))(extra.data(), &caller_image, &address,
                                                    &allocated, base_argument(), &origin, 0, length,
                                                    &base_length);
  });
  must_free = allocated != 0;
  return address;
}

void Access::get_array(Descriptor& result, std::size_t* length) {
  std::int32_t allocated = 0;
  run([&] {
    reinterpret_cast<Getter>(accessor_at(accessor))(extra.data(), &caller_image, &result,
                                                    &allocated, base_argument(), &origin, 0, length,
                                                    &base_length);
  });
}

void Access::put(const void* value, std::size_t length) {
  run([&] {
    reinterpret_cast<Putter>(accessor_at(accessor))(
        extra.data(), &caller_image, base_argument(), value, &origin, 0,
        base_is_string ? &base_length : &length, &length);
  });
}

bool Access::is_present(bool passes_pointer) {
  std::int32_t present = 0;
  void* argument = passes_pointer && !is_described ? static_cast<void*>(&base) : base_argument();
  run([&] {
    reinterpret_cast<Inquirer>(accessor_at(accessor))(extra.data(), &caller_image, &present,
                                                      argument, &origin, 0);
  });
  return present != 0;
}

}  // namespace cafetto::gfortran
