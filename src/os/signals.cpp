#include "os/signals.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <cstring>
#include <ctime>
#include <memory>

#include "os/error.hpp"
#include "os/limits.hpp"
#include "os/valgrind.hpp"
#include "support/arithmetic.hpp"
#include "support/assert.hpp"

namespace cafetto::os {
namespace {

constinit thread_local bool is_background = false;

bool has_action(int signal, sighandler_t handler) {
  struct sigaction action {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == handler;
}

std::uint64_t signal_bit(int signal) {
  CAFETTO_ASSERT(signal >= 1 && signal <= 64);
  return std::uint64_t{1} << static_cast<unsigned>(signal - 1);
}

void ensure_signal_stack() {
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
  constexpr std::size_t size = mib;  // reading debug information recurses deeply
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return;
  stack = {.ss_sp = memory, .ss_flags = 0, .ss_size = size};
  sigaltstack(&stack, nullptr);
}

}  // namespace

int end_request_signal() { return SIGRTMIN + 9; }

std::string signal_name(int signal) {
  return text("signal ", signal, " (", strsignal(signal), ")");
}

int open_signal_queue(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) {
    if (!is_ignored(signal)) sigaddset(&set, signal);
  }
  sigprocmask(SIG_BLOCK, &set, nullptr);
  const int queue = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
  if (queue < 0) throw_errno("watch for signals");
  return queue;
}

int next_signal(int queue) {
  signalfd_siginfo info{};
  if (read(queue, &info, sizeof info) != sizeof info) return 0;
  return static_cast<int>(info.ssi_signo);
}

std::uint64_t ignored_signals() {
  std::uint64_t signals = 0;
  for (int signal = 1; signal < NSIG; ++signal) {
    if (is_ignored(signal)) signals |= signal_bit(signal);
  }
  return signals;
}

void set_ignored_signals(std::uint64_t signals) {
  for (int signal = 1; signal < NSIG; ++signal) {
    if ((signals & signal_bit(signal)) != 0) {
      static_cast<void>(std::signal(signal, SIG_IGN));
    } else if (is_ignored(signal)) {
      static_cast<void>(std::signal(signal, SIG_DFL));
    }
  }
}

struct sigaction handle_signal(int signal, SignalHandler handler) {
  ensure_signal_stack();
  struct sigaction action {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  struct sigaction previous {};
  sigaction(signal, &action, &previous);
  return previous;
}

bool has_default_action(int signal) { return has_action(signal, SIG_DFL); }
bool is_ignored(int signal) { return has_action(signal, SIG_IGN); }

Interruption interruption_of(const void* context) {
  const mcontext_t& registers = static_cast<const ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  return {pointer_to(static_cast<std::uintptr_t>(registers.gregs[REG_RIP])),
          registers.gregs[REG_RAX] == -EINTR};
#elif defined(__aarch64__)
  return {pointer_to(registers.pc), static_cast<long>(registers.regs[0]) == -EINTR};
#else
  static_cast<void>(registers);
  return {nullptr, true};
#endif
}

void signal_self_every(int signal, std::chrono::milliseconds period) {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = signal;
  const timespec interval{period.count() / 1000, period.count() % 1000 * 1'000'000};
  const itimerspec schedule{interval, interval};
  int timer = 0;  // the raw calls, because old versions of glibc's wrappers allocate
  if (syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) == 0) {
    syscall(SYS_timer_settime, timer, 0, &schedule, nullptr);
  }
}

void unblock_signal(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
}

void die_by_signal(int signal) {
  static_cast<void>(std::signal(signal, SIG_DFL));
  unblock_signal(signal);
  static_cast<void>(raise(signal));
  _exit(128 + signal);
}

void stop_by_signal(int signal) {
  sigset_t previous;
  pthread_sigmask(SIG_SETMASK, nullptr, &previous);
  static_cast<void>(raise(signal));
  unblock_signal(signal);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

bool on_background_thread() { return is_background; }

void start_background_thread(std::function<void()> body) {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigdelset(&blocked, fault);
  using Body = std::function<void()>;
  const auto run = [](void* argument) -> void* {
    is_background = true;
    keep_thread_reachable();
    const std::unique_ptr<Body> own(static_cast<Body*>(argument));
    (*own)();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  // It runs the program's code too. With no limit the C library would give it only 2 MiB.
  if (stack_limit() == unlimited) pthread_attr_setstacksize(&attributes, 32 * mib);
  sigset_t previous;
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, run, new Body(std::move(body)));
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  pthread_attr_destroy(&attributes);
  if (error == 0) return;
  errno = error;
  throw_errno("start a thread (see ulimit -u, -s and -v)");
}

pid_t thread_id() { return static_cast<pid_t>(syscall(SYS_gettid)); }

}  // namespace cafetto::os
