// The ends of an image.
#include <unistd.h>

#include <array>
#include <cfenv>
#include <string_view>
#include <utility>

#include "api/entry.hpp"
#include "core/lifecycle/error_termination.hpp"
#include "core/lifecycle/termination.hpp"
#include "node/ending.hpp"
#include "os/error.hpp"

namespace cafetto::api {
namespace {

constinit int reported_exceptions = FE_ALL_EXCEPT & ~FE_INEXACT;

std::string exception_warning() {
  static constexpr std::array<std::pair<int, const char*>, 5> names{
      {{FE_INVALID, "IEEE_INVALID"},
       {FE_DIVBYZERO, "IEEE_DIVIDE_BY_ZERO"},
       {FE_OVERFLOW, "IEEE_OVERFLOW"},
       {FE_UNDERFLOW, "IEEE_UNDERFLOW"},
       {FE_INEXACT, "IEEE_INEXACT"}}};
  const int signalling = std::fetestexcept(reported_exceptions);
  std::string list;
  for (const auto& [exception, name] : names) {
    if ((signalling & exception) != 0) list += text(" ", name);
  }
  if (list.empty()) return "";
  return text("cafetto: image ", job.rank + 1, ": floating-point exceptions are signalling:", list,
              "\n");
}

}  // namespace

CAFETTO_EXPORT void cafetto_report_exceptions(int exceptions) { reported_exceptions = exceptions; }

CAFETTO_EXPORT void cafetto_stop(int status, const char* code, std::size_t length, bool is_error,
                                 bool quiet) {
  const char* name = is_error ? "ERROR STOP" : "STOP";
  std::string report = quiet ? "" : exception_warning();
  if (!quiet && code != nullptr) report += text(name, " ", std::string_view(code, length), "\n");
  if (is_error) core::error_stop(status, report);
  os::write_all(STDERR_FILENO, report);
  statement(name, {}, [&] { status = core::stop_image(status); });
  node::exit_image(status);
}

CAFETTO_EXPORT void cafetto_fail_image() { statement("FAIL IMAGE", {}, core::fail_image); }

CAFETTO_EXPORT void cafetto_end_program() { statement("END PROGRAM", {}, core::end_program); }

}  // namespace cafetto::api
