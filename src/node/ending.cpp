#include "node/ending.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "node/mapping.hpp"
#include "node/node.hpp"
#include "os/error.hpp"
#include "os/modules.hpp"
#include "os/process.hpp"
#include "os/signals.hpp"
#include "os/source_lines.hpp"
#include "support/assert.hpp"
#include "support/compiler_libraries.hpp"

namespace cafetto::node {
namespace {

using namespace std::chrono_literals;

// exit() is not safe in a handler that interrupted the C or Fortran library or us. So a request
// to end repeats until it finds the image in its own code or blocked, and at last goes ahead
// anyway.
constexpr auto retry_interval = 1ms;
constexpr int patient_attempts = 500;
constexpr auto time_to_flush = 5s;

void (*last_words)(int) = nullptr;
void (*report_error)(int, std::string_view) = nullptr;
constinit int image_number = 0;
constinit bool claimed_error = false;
constinit std::array<AddressRange, 16> delicate_code{};
constinit std::atomic<int> requesting_signal{0};
constinit std::atomic<int> attempts{0};
constinit std::atomic<int> fatal_signal{0};  // to die by once the files are flushed
constinit std::atomic<bool> exiting{false};
constinit thread_local bool exiting_on_this_thread = false;
constinit std::array<struct sigaction, NSIG> earlier_crash_actions{};

// The Fortran library closes its files in a destructor, and handlers added now run after those.
[[gnu::destructor]] void die_after_flushing() {
  on_exit(
      [](int status, void*) {
        if (status != 0 && last_words != nullptr && !here.forked) {
          static_cast<void>(std::fflush(nullptr));
          last_words(status);
        }
        if (fatal_signal != 0) os::die_by_signal(fatal_signal);
      },
      nullptr);
}

void prepare_for_abnormal_end() {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));  // files matter more than a dead launcher
  os::signal_self_every(SIGKILL, time_to_flush);
}

bool claim_error(int status) {
  if (here.control == nullptr || here.forked) return true;
  if (!here.control->claim_error(status)) return false;
  claimed_error = true;
  if (here.control->supervisor != 0) kill(here.control->supervisor, SIGCHLD);  // have it look
  return true;
}

// Until an image handles requests to end, one kills it outright, and any image's claim or exit
// brings one on. So here the report comes before the claim, and the other images wait for that.
void report_failed_start(int status, std::string_view report) {
  ControlBlock& control = *here.control;
  if (control.error_status == 0 && !control.start_failed.exchange(true)) {
    os::write_all(STDERR_FILENO, report);
  } else {
    const auto deadline = os::Clock::now() + time_to_flush;
    while (control.error_status == 0 && os::Clock::now() < deadline)
      std::this_thread::sleep_for(retry_interval);
  }
  claim_error(status);
}

[[noreturn]] void obey_request() {
  if (requesting_signal != os::end_request_signal()) fatal_signal = requesting_signal.load();
  const pid_t supervisor = here.control->supervisor;
  if (supervisor != 0 && getppid() != supervisor) os::kill_descendants();
  exit_image(std::max(1, here.control->error_status.load()));
}

void on_end_request(int signal, siginfo_t* /*info*/, void* context) {
  if (here.forked) os::die_by_signal(signal);
  if (attempts++ == 0) {
    requesting_signal = signal;
    prepare_for_abnormal_end();
    os::signal_self_every(os::end_request_signal(), retry_interval);
  }
  if (exiting) return;
  const os::Interruption interrupted = os::interruption_of(context);
  const auto holds_it = [&](AddressRange code) { return code.contains(interrupted.instruction); };
  const bool safe = interrupted.broke_system_call || std::ranges::none_of(delicate_code, holds_it);
  // On another thread, such as a library's, exit() would leave the program running beside it.
  if ((safe && !Uninterruptible::applies() && os::thread_id() == getpid()) ||
      attempts > patient_attempts)
    obey_request();
}

void on_crash(int signal, siginfo_t* info, void* context) {
  if (signal == SIGSEGV && info->si_code == SEGV_MAPERR && map_coarrays_up_to(info->si_addr))
    return;
  const bool alone = !exiting.exchange(true);
  if (here.forked || exiting_on_this_thread) os::die_by_signal(signal);
  if (!alone) exit_image(128 + signal);
  exiting_on_this_thread = true;  // a second crash on the way out ends it
  prepare_for_abnormal_end();
  if (claim_error(128 + signal)) {
    const std::string line = os::fortran_source_line();
    os::print_notice(text("image ", image_number, " crashed with ", os::signal_name(signal),
                          line.empty() ? "" : " at ", line));
    // The Fortran library's handler may print a backtrace and raise the signal, which stays blocked
    // until the end.
    const struct sigaction& earlier = earlier_crash_actions[static_cast<std::size_t>(signal)];
    if ((earlier.sa_flags & SA_SIGINFO) != 0) {
      earlier.sa_sigaction(signal, info, context);
    } else if (earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN) {
      earlier.sa_handler(signal);
    }
  }
  fatal_signal = signal;
  exit_image(128 + signal);
}

void find_delicate_code() {
  std::size_t count = 0;
  for (const os::Module& module : os::loaded_modules()) {
    const auto is_named = [&](const char* prefix) { return module.name.starts_with(prefix); };
    const std::array libraries{"libc.", "libpthread", "ld-", "libcafetto"};
    const bool is_delicate =
        std::ranges::any_of(libraries, is_named) || is_compiler_library(module.name);
    if (is_delicate && count < delicate_code.size()) {
      delicate_code[count++] = module.range;
    }
  }
}

}  // namespace

void end_without_supervisor(void (*report)(int status, std::string_view report),
                            void (*after_flushing)(int status)) {
  report_error = report;
  last_words = after_flushing;
}

bool has_claimed_error() { return claimed_error; }

int ending_signal() { return requesting_signal; }

void note_exit_under_way() { exiting = exiting_on_this_thread = true; }

void request_end(int status) {
  here.control->claim_error(status);
  for (int index = 0; index < here.size; ++index) {
    if (const pid_t pid = here.record(index).pid; pid > 0) kill(pid, os::end_request_signal());
  }
}

void handle_end_requests(int image) {
  CAFETTO_ASSERT(image >= 1 && here.control != nullptr);
  image_number = image;
  find_delicate_code();
  static_cast<void>(std::atexit(note_exit_under_way));
  os::handle_signal(os::end_request_signal(), on_end_request);
  // The launcher has arranged this too, but perhaps for a script that stands between us.
  if (here.control->supervisor != 0) os::signal_when_orphaned(os::end_request_signal());
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (os::has_default_action(signal)) os::handle_signal(signal, on_end_request);
  }
}

void handle_crashes() {
  // A shell's background job ignores the terminal's SIGQUIT, even if a library has since taken it.
  static const bool ignores_quit = os::is_ignored(SIGQUIT);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGQUIT, SIGTRAP, SIGXCPU}) {
    const struct sigaction earlier = os::handle_signal(signal, on_crash);
    if (earlier.sa_sigaction != on_crash) {
      earlier_crash_actions[static_cast<std::size_t>(signal)] = earlier;
    }
  }
  if (ignores_quit) static_cast<void>(std::signal(SIGQUIT, SIG_IGN));
}

void end_if_requested() {
  if (requesting_signal.load(std::memory_order_relaxed) == 0 || exiting) return;
  if (!os::on_background_thread()) obey_request();
}

void end_job(int status, std::string_view report) {
  // The request to end that follows from our own claim must not cut the report short.
  const bool alone = !exiting.exchange(true);
  const int visible_status = (status & 0xFF) == 0 ? 1 : status;
  if (image_number == 0 && here.control != nullptr) {
    report_failed_start(status, report);
  } else if (claim_error(status)) {
    if (report_error != nullptr && !here.forked) {
      report_error(visible_status, report);
    } else {
      os::write_all(STDERR_FILENO, report);
    }
  }
  if (alone) exiting_on_this_thread = true;
  exit_image(visible_status);
}

void exit_image(int status) {
  if (exiting.exchange(true) && !exiting_on_this_thread) {
    while (true) pause();  // another thread is already in exit()
  }
  exiting_on_this_thread = true;
  std::exit(status);
}

}  // namespace cafetto::node
