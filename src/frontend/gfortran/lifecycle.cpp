// Entry points for the start and the end of an image, and for RANDOM_INIT.
#include <array>
#include <string_view>
#include <vector>

#include "core/collectives.hpp"
#include "core/termination.hpp"
#include "frontend/gfortran/abi.hpp"
#include "frontend/gfortran/generation.hpp"
#include "frontend/statement.hpp"
#include "node/ending.hpp"
#include "os/error.hpp"

extern "C" [[gnu::weak]] void _gfortran_random_seed_i4(std::int32_t* size, void* put, void* get);

namespace cafetto::gfortran {
namespace {

[[noreturn]] void stop(int status, std::string_view report) noexcept {
  os::write_all(STDERR_FILENO, report);
  statement("STOP", {}, [&] { status = core::stop_image(status); });
  node::exit_image(status);
}

// SplitMix64, to spread a small seed over the generator's state.
std::uint64_t next_mixed(std::uint64_t& state) {
  std::uint64_t z = state += 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30U) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27U) * 0x94D049BB133111EB;
  return z ^ z >> 31U;
}

void seed_generator(std::uint64_t state) {
  if (_gfortran_random_seed_i4 == nullptr) return;  // a static link with no RANDOM_NUMBER in it
  std::int32_t size = 0;
  _gfortran_random_seed_i4(&size, nullptr, nullptr);
  std::vector<std::uint32_t> seed(static_cast<std::size_t>(size));
  for (std::uint32_t& word : seed) word = static_cast<std::uint32_t>(next_mixed(state));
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
  stop(code, quiet ? "" : text("STOP ", code, "\n"));
}

CAFETTO_EXPORT void _gfortran_caf_stop_str(const char* code, std::size_t length, bool quiet) {
  stop(0, quiet || code == nullptr ? "" : text("STOP ", std::string_view(code, length), "\n"));
}

CAFETTO_EXPORT void _gfortran_caf_error_stop(int code, bool quiet) {
  core::error_stop(code, quiet ? "" : text("ERROR STOP ", code, "\n"));
}

CAFETTO_EXPORT void _gfortran_caf_error_stop_str(const char* code, std::size_t length, bool quiet) {
  core::error_stop(1, quiet ? "" : text("ERROR STOP ", std::string_view(code, length), "\n"));
}

CAFETTO_EXPORT void _gfortran_caf_fail_image() { statement("FAIL IMAGE", {}, core::fail_image); }

CAFETTO_EXPORT void _gfortran_caf_random_init(bool repeatable, bool image_distinct) {
  statement("RANDOM_INIT", {}, [&] {
    static std::array<std::uint64_t, 2> calls{};  // the two modes must not disturb each other
    std::uint64_t state = repeatable ? 0 : core::job.seed + ++calls[image_distinct ? 1 : 0];
    const std::uint64_t image = image_distinct ? static_cast<std::uint64_t>(core::job.rank) + 1 : 0;
    seed_generator(next_mixed(state) + image);
  });
}

}  // namespace cafetto::gfortran
