// Flang ends images through its own runtime, not PRIF. caf has the linker send those calls here.
#include <string_view>

#include "api/statement.hpp"
#include "core/lifecycle/error_termination.hpp"
#include "core/lifecycle/termination.hpp"

namespace cafetto::prif {
namespace {

[[noreturn]] void stop(int status, std::string_view code, bool is_error, bool quiet) {
  const bool silent = quiet || (!is_error && code.empty());
  const std::string report = silent ? "" : text(is_error ? "ERROR STOP " : "STOP ", code, "\n");
  if (is_error) core::error_stop(status, report);
  stop_statement(status, report);
}

}  // namespace

// A plain STOP arrives as 0.
CAFETTO_EXPORT void __wrap__FortranAStopStatement(int code, bool is_error, bool quiet) {
  stop(code, code == 0 ? "" : text(code), is_error, quiet);
}

CAFETTO_EXPORT void __wrap__FortranAStopStatementText(const char* code, std::size_t length,
                                                      bool is_error, bool quiet) {
  stop(is_error ? 1 : 0, {code, length}, is_error, quiet);
}

CAFETTO_EXPORT void __wrap__FortranAFailImageStatement() {
  statement("FAIL IMAGE", {}, core::fail_image);
}

CAFETTO_EXPORT void __wrap__FortranAProgramEndStatement() {
  statement("END PROGRAM", {}, core::end_program);
}

}  // namespace cafetto::prif
