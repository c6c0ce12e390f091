// One coindexed reference of gfortran 15 or 16: runs its accessor here, or describes it to the
// target.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "frontend/gfortran/abi.hpp"
#include "frontend/gfortran/request.hpp"

namespace cafetto::gfortran {

// A descriptor with room for any number of dimensions.
struct FullDescriptor {
  Descriptor head;
  std::array<Bounds, CAFETTO_MAX_DIMS> bounds;

  void copy_from(const Descriptor& other) {
    CAFETTO_ASSERT(other.ndims >= 0 && other.ndims <= CAFETTO_MAX_DIMS);
    head = other;
    // Not std::copy_n, whose call of memmove costs more than the few bounds of a typical array.
    for (int d = 0; d < other.ndims; ++d) {
      bounds[static_cast<std::size_t>(d)] = other.bounds()[d];
      asm("");
    }
  }
  void write_to(Message& message) const;
  void read_from(Reader& message);
};

// An accessor may ask the calling image for parts of its subscripts, with this as the token.
struct Origin {
  int rank;
  const void* extra;
};

// The origin of the accessor that this thread is running, or null.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local const Origin* running_origin =
    nullptr;

// Accessors pass this on as an image index, but we go by the token.
inline constexpr int caller_image = 1;

// Subscripts of fewer bytes hold no array descriptor, for which an accessor would call back.
constexpr std::size_t least_bytes_that_call_back = sizeof(Descriptor) + sizeof(Bounds);

struct Access {
  int accessor = 0;
  int rank = 0;
  AddressRange coarray;       // on that image
  bool has_pointers = false;  // or may have
  std::size_t element_bytes = 0;
  std::byte* base = nullptr;
  bool is_described = false;
  bool base_is_string = false;  // if not, the accessor has no argument for its length
  std::size_t base_length = 0;
  Origin origin{};
  Bytes extra;
  FullDescriptor descriptor;  // last, since only its used part travels

  void write_to(Message& message) const;
  static Access read_from(Reader& message);

  // Whether the accessor certainly does the same on this image as on the target.
  [[nodiscard]] bool can_run_here() const;

  // Whether the accessor may call back for subscripts, so that the caller must wait for it.
  [[nodiscard]] bool may_call_back() const { return extra.size() >= least_bytes_that_call_back; }

  // These run the accessor on this image.
  const std::byte* locate_scalar(std::size_t* length, bool& must_free);
  void get_array(Descriptor& result, std::size_t* length);
  void put(const void* value, std::size_t length);
  bool is_present(bool passes_pointer);

 private:
  void* base_argument() { return is_described ? static_cast<void*>(&descriptor) : base; }
  template <class Call>
  void run(Call call);
};

}  // namespace cafetto::gfortran
