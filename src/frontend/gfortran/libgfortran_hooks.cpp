// Three libgfortran functions that the runtime needs to hear of. Ours stand in front of them under
// a symbol version that only the dynamic loader binds to, so -static-libgfortran just loses them.
#include <cstddef>

#include "api/statement.hpp"
#include "node/ending.hpp"
#include "node/output_order.hpp"
#include "node/shared_malloc.hpp"
#include "os/modules.hpp"

namespace cafetto::gfortran {
namespace {

template <auto hook, class... Arguments>
void call_original(const char* name, Arguments... arguments) {
  static const auto original = reinterpret_cast<decltype(hook)>(os::overridden_symbol(name));
  original(arguments...);
}

}  // namespace

// Sets libgfortran's crash handlers, which do not flush files.
CAFETTO_EXPORT void hook_set_options(int count, int* options) {
  call_original<hook_set_options>("_gfortran_set_options", count, options);
  node::handle_crashes();
}
asm(".symver hook_set_options, _gfortran_set_options@GFORTRAN_8");

CAFETTO_EXPORT void hook_write_done(void* parameters) {
  call_original<hook_write_done>("_gfortran_st_write_done", parameters);
  node::note_output();
}
asm(".symver hook_write_done, _gfortran_st_write_done@GFORTRAN_8");

// Forks when WAIT= is false.
CAFETTO_EXPORT void hook_execute(const char* command, void* wait, void* exit_status, void* status,
                                 char* message, std::size_t length, std::size_t message_length) {
  const node::ForkToExecute scope;
  call_original<hook_execute>("_gfortran_execute_command_line_i4", command, wait, exit_status,
                              status, message, length, message_length);
  node::note_output();
}
asm(".symver hook_execute, _gfortran_execute_command_line_i4@GFORTRAN_8");

}  // namespace cafetto::gfortran
