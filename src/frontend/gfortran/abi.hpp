// The data that gfortran's generated code passes to a coarray library.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace cafetto::gfortran {

enum class TypeCode : std::int8_t {
  integer = 1,
  logical = 2,
  real = 3,
  complex = 4,
  derived = 5,
  character = 6,
  polymorphic = 7,
};

struct Bounds {
  std::ptrdiff_t stride;  // in elements
  std::ptrdiff_t lower;
  std::ptrdiff_t upper;

  [[nodiscard]] std::ptrdiff_t extent() const { return upper < lower ? 0 : upper - lower + 1; }
};

// Followed by the bounds of each dimension and codimension, and then perhaps by a token.
struct Descriptor {
  void* data;
  std::ptrdiff_t offset;
  std::size_t element_bytes;
  std::int32_t version;
  std::int8_t ndims;
  TypeCode type;
  std::int16_t attribute;
  std::ptrdiff_t span;  // bytes from one element to the next; not always set

  Bounds* bounds() { return reinterpret_cast<Bounds*>(this + 1); }
  [[nodiscard]] const Bounds* bounds() const { return reinterpret_cast<const Bounds*>(this + 1); }
};
static_assert(sizeof(Descriptor) == 40);

struct Triplet {
  std::ptrdiff_t first;
  std::ptrdiff_t last;
  std::ptrdiff_t step;
};

// One subscript of a reference that has a vector subscript.
struct Subscript {
  std::size_t vector_size;  // 0: a triplet
  union {
    struct {
      const void* values;
      int kind;
    } vector;
    Triplet triplet;
  };
};

enum class SubscriptMode : std::uint8_t { none, vector, full, range, single, open_end, open_start };

// One link of a designator such as a(i)%b%c(:).
struct Reference {
  enum class Kind : int { component, described_array, fixed_array };

  struct Component {
    std::ptrdiff_t offset;
    std::ptrdiff_t token_offset;  // 0 unless it is allocatable or a pointer
  };
  union Index {
    Triplet triplet;
    struct {
      const void* values;
      std::size_t size;
      int kind;
    } vector;
  };
  // A fixed array's subscripts count elements from its start, already scaled for their dimension.
  struct Array {
    std::array<SubscriptMode, 15> modes;
    int element_type;
    std::array<Index, 15> indices;
  };

  const Reference* next;
  Kind kind;
  std::size_t item_bytes;  // 0 for deferred-length characters
  union {
    Component component;
    Array array;
  };
};

enum class Registration : int {
  static_data,
  allocatable_data,
  static_locks,
  allocatable_locks,
  critical,
  static_events,
  allocatable_events,
  component_token,
  component_memory,
  association,
};

enum class Deregistration : int { token_and_memory, memory };

}  // namespace cafetto::gfortran
