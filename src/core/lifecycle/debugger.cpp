#include "core/lifecycle/debugger.hpp"

#include <poll.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <string>

#include "network/launcher.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "os/signals.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace cafetto::core {
namespace {

// As the launcher tells it, from 1.
long own_image(const char* job_handle) {
  if (job_handle != nullptr) return std::strtol(std::strchr(job_handle, ':') + 1, nullptr, 10) + 1;
  const std::optional<network::Launcher> launcher = network::find_launcher();
  return launcher ? launcher->rank + 1 : 0;
}

bool commands_may_come() {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return isatty(STDIN_FILENO) != 0 || poll(&input, 1, 200) == 0 ||
         os::unread_bytes(STDIN_FILENO) != 0;
}

}  // namespace

void enter_debugger_if_asked() {
  const char* handle = std::getenv(job_handle_variable);
  const bool supervised = handle != nullptr && std::strchr(handle, ':') != nullptr;
  const long wanted = number_setting(Setting::debug_image);
  if (wanted == 0 || wanted != own_image(supervised ? handle : nullptr)) return;
  unsetenv("CAFETTO_DEBUG_IMAGE");
  os::Command gdb{"gdb", {"gdb", "-q", "-return-child-result"}};
  const auto add = [&](const std::string& command) {
    gdb.arguments.insert(gdb.arguments.end(), {"-ex", command});
  };
  add(text("handle SIG", os::end_request_signal(), " nostop noprint pass"));
  add("set breakpoint pending on");
  add("break cafetto_error_termination");
  if (!supervised || !commands_may_come()) {
    gdb.arguments.emplace_back("-batch");
    add("run");
    // In this form both do nothing once the image has ended. Without -c, one thread that cannot be
    // unwound would cost the backtraces of all.
    add("thread apply all -ascending -c backtrace");
    add("thread apply all -s continue");
  }
  const os::Command self = os::own_command();
  gdb.arguments.insert(gdb.arguments.end(), {"--args", self.program});
  gdb.arguments.insert(gdb.arguments.end(), self.arguments.begin() + 1, self.arguments.end());
  os::execute(gdb);
}

}  // namespace cafetto::core

extern "C" [[gnu::noinline]] void cafetto_error_termination() { asm volatile(""); }
