// Entry points for the start and the end of an image, and for RANDOM_INIT.
#include <vector>

#include "frontend/gfortran/abi.hpp"
#include "frontend/gfortran/adapter.hpp"
#include "frontend/gfortran/generation.hpp"
#include "frontend/hooks/stop.hpp"

extern "C" [[gnu::weak]] void _gfortran_random_seed_i4(std::int32_t* size, void* put, void* get);

// gfortran's STAT_UNLOCKED really is 0. Its other values are the library's.
int cafetto::frontend::compiler_stat(int stat) { return stat == CAFETTO_STAT_UNLOCKED ? 0 : stat; }

namespace cafetto::gfortran {

CAFETTO_EXPORT void _gfortran_caf_random_init(bool repeatable, bool image_distinct) {
  if (_gfortran_random_seed_i4 == nullptr) return;  // a static link with no RANDOM_NUMBER in it
  std::int32_t size = 0;
  _gfortran_random_seed_i4(&size, nullptr, nullptr);
  std::vector<std::uint32_t> seed(static_cast<std::size_t>(size));
  cafetto_random_seed(seed.data(), seed.size() * sizeof seed[0], repeatable, image_distinct);
  struct {
    Descriptor head;
    Bounds bounds;
  } array{{seed.data(), -1, 4, 0, 1, TypeCode::integer, 0, 4}, {1, 1, size}};
  _gfortran_random_seed_i4(nullptr, &array, nullptr);
}

CAFETTO_EXPORT void _gfortran_caf_init(int* /*argc*/, char*** /*argv*/) {
  // No image may reach another's static coarrays before they have their initial values.
  statement("start-up", [] {
    check_generation();
    synchronize_survivors();
  });
}

CAFETTO_EXPORT void _gfortran_caf_finalize() { cafetto_end_program(); }

CAFETTO_EXPORT void _gfortran_caf_stop_numeric(int code, bool quiet) {
  stop_with_number(code, false, quiet);
}

CAFETTO_EXPORT void _gfortran_caf_stop_str(const char* code, std::size_t length, bool quiet) {
  stop_with_text(code, length, false, quiet);
}

CAFETTO_EXPORT void _gfortran_caf_error_stop(int code, bool quiet) {
  stop_with_number(code, true, quiet);
}

CAFETTO_EXPORT void _gfortran_caf_error_stop_str(const char* code, std::size_t length, bool quiet) {
  stop_with_text(code, length, true, quiet);
}

CAFETTO_EXPORT void _gfortran_caf_fail_image() { cafetto_fail_image(); }

}  // namespace cafetto::gfortran
