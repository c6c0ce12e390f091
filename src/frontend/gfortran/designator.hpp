// Follows a chain of references, such as a(i)[p]%b%c(:), to the section that it names.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "frontend/gfortran/descriptor.hpp"
#include "frontend/gfortran/request.hpp"
#include "frontend/gfortran/token.hpp"

namespace cafetto::gfortran {

struct Designator {
  std::size_t offset;  // of the coarray
  std::size_t size;
  std::span<const Bounds> bounds;  // of an allocatable coarray
  const Reference* references;
  TypeCode type;
  int kind;

  void write_to(Message& message) const;
  // The result refers to the message's bytes and to `links`.
  static Designator read_from(Reader& message, std::vector<Reference>& links);
};

// The address of a single element in shared memory, for the common case that must be fast. Null
// for anything else, valid or not. `bytes` is set to the element's size.
std::byte* find_element(const Token* token, int image, const Reference* references,
                        std::size_t& bytes);

class Resolution {
 public:
  enum class Outcome {
    found,
    unallocated,
    out_of_reach,  // it leads into memory that only its image can read
  };

  // Faults if a subscript is out of bounds.
  Resolution(const Designator& designator, int rank);

  // The lower bounds that an allocatable gets from being assigned the section; null for ones.
  [[nodiscard]] const std::ptrdiff_t* lower_bounds() const {
    return whole_array != nullptr ? lower_bounds_.data() : nullptr;
  }

  Outcome outcome = Outcome::found;
  Section section;
  // Set if the designator ends with a whole allocatable or pointer component.
  Descriptor* whole_array = nullptr;
  void** whole_scalar = nullptr;

 private:
  bool enter(void* data);
  bool follow_scalar(const Reference& link);
  bool follow_array(const Reference& link);
  void subscript(const Reference& link, std::span<const Bounds> bounds, std::ptrdiff_t spacing);
  void subscript_fixed(const Reference& link);
  void subscript_coarray(const Designator& designator, const Reference& link);

  int rank_;
  bool inside_coarray_ = true;
  VectorOffsets vectors_;
  std::array<std::ptrdiff_t, CAFETTO_MAX_DIMS> lower_bounds_;
};

}  // namespace cafetto::gfortran
