// Entry points for the start and the end of an image, and for RANDOM_INIT.
#include <string_view>
#include <vector>

#include "api/statement.hpp"
#include "core/coordination/collectives.hpp"
#include "core/job/random_seed.hpp"
#include "core/lifecycle/error_termination.hpp"
#include "core/lifecycle/termination.hpp"
#include "frontend/gfortran/abi.hpp"
#include "frontend/gfortran/generation.hpp"

extern "C" [[gnu::weak]] void _gfortran_random_seed_i4(std::int32_t* size, void* put, void* get);

namespace cafetto::gfortran {
namespace {

void seed_generator(bool repeatable, bool image_distinct) {
  if (_gfortran_random_seed_i4 == nullptr) return;  // a static link with no RANDOM_NUMBER in it
  std::int32_t size = 0;
  _gfortran_random_seed_i4(&size, nullptr, nullptr);
  std::vector<std::uint32_t> seed(static_cast<std::size_t>(size));
  core::make_random_seed(seed, repeatable, image_distinct);
  struct {
    Descriptor head;
    Bounds bounds;
  } array{{seed.data(), -1, 4, 0, 1, TypeCode::integer, 0, 4}, {1, 1, size}};
  _gfortran_random_seed_i4(nullptr, &array, nullptr);
}

}  // namespace

CAFETTO_EXPORT void _gfortran_caf_init(int* /*argc*/, char*** /*argv*/) {
  // No image may reach another's static coarrays before they have their initial values.
  statement("start-up", {}, [] {
    check_generation();
    core::synchronize_survivors(core::initial_team());
  });
}

CAFETTO_EXPORT void _gfortran_caf_finalize() { statement("END PROGRAM", {}, core::end_program); }

CAFETTO_EXPORT void _gfortran_caf_stop_numeric(int code, bool quiet) {
  stop_statement(code, quiet ? "" : text("STOP ", code, "\n"));
}

CAFETTO_EXPORT void _gfortran_caf_stop_str(const char* code, std::size_t length, bool quiet) {
  stop_statement(
      0, quiet || code == nullptr ? "" : text("STOP ", std::string_view(code, length), "\n"));
}

CAFETTO_EXPORT void _gfortran_caf_error_stop(int code, bool quiet) {
  core::error_stop(code, quiet ? "" : text("ERROR STOP ", code, "\n"));
}

CAFETTO_EXPORT void _gfortran_caf_error_stop_str(const char* code, std::size_t length, bool quiet) {
  core::error_stop(1, quiet ? "" : text("ERROR STOP ", std::string_view(code, length), "\n"));
}

CAFETTO_EXPORT void _gfortran_caf_fail_image() { statement("FAIL IMAGE", {}, core::fail_image); }

CAFETTO_EXPORT void _gfortran_caf_random_init(bool repeatable, bool image_distinct) {
  statement("RANDOM_INIT", {}, [&] { seed_generator(repeatable, image_distinct); });
}

}  // namespace cafetto::gfortran
