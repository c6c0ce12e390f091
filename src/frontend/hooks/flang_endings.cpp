// On either route Flang ends images through its own runtime. The linker sends those calls here.
#include "frontend/hooks/stop.hpp"
#include "support/export.hpp"

namespace cafetto::frontend {

// A plain STOP arrives as 0.
CAFETTO_EXPORT void __wrap__FortranAStopStatement(int code, bool is_error, bool quiet) {
  if (code == 0) cafetto_stop(0, is_error ? "" : nullptr, 0, is_error, quiet);
  stop_with_number(code, is_error, quiet);
}

CAFETTO_EXPORT void __wrap__FortranAStopStatementText(const char* code, std::size_t length,
                                                      bool is_error, bool quiet) {
  stop_with_text(length == 0 ? nullptr : code, length, is_error, quiet);
}

CAFETTO_EXPORT void __wrap__FortranAFailImageStatement() { cafetto_fail_image(); }

CAFETTO_EXPORT void __wrap__FortranAProgramEndStatement() { cafetto_end_program(); }

}  // namespace cafetto::frontend
