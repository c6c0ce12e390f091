// Intrinsic assignment to a variable with coarray components. The compiler takes them for ordinary
// allocatables and reallocates them, so it is given copies to work on.
#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "api/place.hpp"
#include "node/shared_malloc.hpp"

namespace cafetto::api {
namespace {

struct Substitution {
  const Allocatable* coarray;
  std::vector<std::uintptr_t> descriptor;
};

thread_local std::vector<std::vector<Substitution>> assignments;  // the innermost last

Substitution substitute(const Allocatable& coarray, std::size_t head_bytes) {
  if (coarray.descriptor == nullptr) {
    core::fault(
        "gfortran hides the descriptor of a polymorphic coarray array; assign the variable's "
        "components one by one");
  }
  const std::size_t bytes = coarray.header().bytes;
  void* copy = node::fortran_malloc(std::max<std::size_t>(bytes, 1));
  if (copy == nullptr) throw std::bad_alloc();
  const std::size_t words =
      coarray.ndims == 0
          ? 1
          : (head_bytes + coarray.ndims * sizeof(CDescriptor::Dim)) / sizeof(std::uintptr_t);
  Substitution substitution{&coarray, {coarray.descriptor, coarray.descriptor + words}};
  *coarray.descriptor = address_of(std::memcpy(copy, coarray.data(), bytes));
  return substitution;
}

void restore(const Substitution& substitution) {
  const Allocatable& coarray = *substitution.coarray;
  const std::size_t bytes = coarray.header().bytes;
  void* value = pointer_to(*coarray.descriptor);
  if (value == nullptr || malloc_usable_size(value) < bytes) {
    core::fault(
        "the coarray components of the two sides must have the same allocation status and shape");
  }
  if (core::observer != nullptr) {
    core::observer->access(job.rank, core::Use::write,
                           core::Section(coarray.data(), {.bytes = bytes}));
  }
  std::memcpy(coarray.data(), value, bytes);
  std::free(value);
  std::ranges::copy(substitution.descriptor, coarray.descriptor);
}

}  // namespace

CAFETTO_EXPORT void cafetto_begin_assignment(const Place* place, std::size_t head_bytes) {
  inquiry("assignment", [&] {
    std::vector<Substitution>& substitutions = assignments.emplace_back();
    for (const Allocatable* coarray : components_in(place->section.span())) {
      // An enclosing assignment may have done it.
      if (coarray->descriptor != nullptr && *coarray->descriptor != address_of(coarray->data()))
        continue;
      substitutions.push_back(substitute(*coarray, head_bytes));
    }
  });
}

CAFETTO_EXPORT void cafetto_end_assignment() {
  statement("assignment", {}, [] {
    std::ranges::for_each(assignments.back(), restore);
    assignments.pop_back();
  });
}

}  // namespace cafetto::api
