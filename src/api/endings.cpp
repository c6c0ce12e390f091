// The ends of an image. STOP and ERROR STOP are not translated, so that they work in any file: the
// linker sends libgfortran's routines here, and Flang's to frontend/prif/endings.cpp.
#include <string_view>

#include "api/entry.hpp"
#include "core/lifecycle/error_termination.hpp"
#include "core/lifecycle/termination.hpp"

namespace cafetto::api {
namespace {

std::string stop_report(const char* statement, std::string_view code, bool quiet) {
  return quiet ? "" : text(statement, " ", code, "\n");
}

}  // namespace

CAFETTO_EXPORT void __wrap__gfortran_stop_numeric(int code, bool quiet) {
  stop_statement(code, stop_report("STOP", text(code), quiet));
}

CAFETTO_EXPORT void __wrap__gfortran_stop_string(const char* code, std::size_t length, bool quiet) {
  stop_statement(0, stop_report("STOP", {code, length}, quiet || code == nullptr));
}

CAFETTO_EXPORT void __wrap__gfortran_error_stop_numeric(int code, bool quiet) {
  core::error_stop(code, stop_report("ERROR STOP", text(code), quiet));
}

CAFETTO_EXPORT void __wrap__gfortran_error_stop_string(const char* code, std::size_t length,
                                                       bool quiet) {
  core::error_stop(1, stop_report("ERROR STOP", {code, length}, quiet));
}

CAFETTO_EXPORT void cafetto_fail_image() { statement("FAIL IMAGE", {}, core::fail_image); }

CAFETTO_EXPORT void cafetto_end_program() { statement("END PROGRAM", {}, core::end_program); }

}  // namespace cafetto::api
