// The ends of an image.
#include <unistd.h>

#include <string_view>

#include "api/entry.hpp"
#include "core/lifecycle/error_termination.hpp"
#include "core/lifecycle/termination.hpp"
#include "node/ending.hpp"
#include "os/error.hpp"

namespace cafetto::api {

CAFETTO_EXPORT void cafetto_stop(int status, const char* code, std::size_t length, bool is_error) {
  const char* name = is_error ? "ERROR STOP" : "STOP";
  const std::string report =
      code == nullptr ? "" : text(name, " ", std::string_view(code, length), "\n");
  if (is_error) core::error_stop(status, report);
  os::write_all(STDERR_FILENO, report);
  statement(name, {}, [&] { status = core::stop_image(status); });
  node::exit_image(status);
}

CAFETTO_EXPORT void cafetto_fail_image() { statement("FAIL IMAGE", {}, core::fail_image); }

CAFETTO_EXPORT void cafetto_end_program() { statement("END PROGRAM", {}, core::end_program); }

}  // namespace cafetto::api
