// The functions of libgfortran that the runtime needs to hear of.
#include <array>
#include <cfenv>
#include <cstddef>

#include "frontend/hooks/stop.hpp"
#include "os/modules.hpp"
#include "support/export.hpp"

namespace cafetto::frontend {
namespace {

template <auto hook, class... Arguments>
void call_original(const char* name, Arguments... arguments) {
  static const auto original = reinterpret_cast<decltype(hook)>(os::overridden_symbol(name));
  original(arguments...);
}

// From the bits in which gfortran passes -ffpe-summary. The second is for denormal operands.
int exceptions_in(unsigned summary) {
  int exceptions = 0;
  for (const int exception :
       std::array{FE_INVALID, 0, FE_DIVBYZERO, FE_OVERFLOW, FE_UNDERFLOW, FE_INEXACT}) {
    if ((summary & 1U) != 0) exceptions |= exception;
    summary >>= 1U;
  }
  return exceptions;
}

}  // namespace

// STOP and ERROR STOP are not translated, so that they work in any file. The linker sends them
// here.

CAFETTO_EXPORT void __wrap__gfortran_stop_numeric(int code, bool quiet) {
  stop_with_number(code, false, quiet);
}

CAFETTO_EXPORT void __wrap__gfortran_stop_string(const char* code, std::size_t length, bool quiet) {
  stop_with_text(code, length, false, quiet);
}

CAFETTO_EXPORT void __wrap__gfortran_error_stop_numeric(int code, bool quiet) {
  stop_with_number(code, true, quiet);
}

CAFETTO_EXPORT void __wrap__gfortran_error_stop_string(const char* code, std::size_t length,
                                                       bool quiet) {
  stop_with_text(code, length, true, quiet);
}

// The other three stand in front of libgfortran's on both routes, under a symbol version that only
// the dynamic loader binds to, so -static-libgfortran just loses them.

// Sets libgfortran's crash handlers, which do not flush files.
CAFETTO_EXPORT void hook_set_options(int count, int* options) {
  call_original<hook_set_options>("_gfortran_set_options", count, options);
  cafetto_handle_crashes();
  constexpr int summary = 6;
  if (count > summary)
    cafetto_report_exceptions(exceptions_in(static_cast<unsigned>(options[summary])));
}
asm(".symver hook_set_options, _gfortran_set_options@GFORTRAN_8");

CAFETTO_EXPORT void hook_write_done(void* parameters) {
  call_original<hook_write_done>("_gfortran_st_write_done", parameters);
  cafetto_note_output();
}
asm(".symver hook_write_done, _gfortran_st_write_done@GFORTRAN_8");

// Forks when WAIT= is false.
CAFETTO_EXPORT void hook_execute(const char* command, void* wait, void* exit_status, void* status,
                                 char* message, std::size_t length, std::size_t message_length) {
  auto run = [&] {
    call_original<hook_execute>("_gfortran_execute_command_line_i4", command, wait, exit_status,
                                status, message, length, message_length);
  };
  cafetto_run_command([](void* context) { (*static_cast<decltype(run)*>(context))(); }, &run);
}
asm(".symver hook_execute, _gfortran_execute_command_line_i4@GFORTRAN_8");

}  // namespace cafetto::frontend
