// Signals: receiving them as events, and acting on them inside a handler.
#pragma once

#include <chrono>
#include <csignal>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>

namespace cafetto::os {

// With this the launcher, or the kernel if the launcher dies, tells an image to end.
int end_request_signal();

// "signal 11 (Segmentation fault)"
std::string signal_name(int signal);

// Blocks the signals that are not ignored, and returns a descriptor from which to read them.
int open_signal_queue(std::initializer_list<int> signals);
int next_signal(int queue);  // 0 when there is none

// Bit N - 1 stands for signal N. Setting is safe between fork and exec.
std::uint64_t ignored_signals();
void set_ignored_signals(std::uint64_t signals);

using SignalHandler = void (*)(int, siginfo_t*, void*);

// Runs `handler` on a stack of its own, so that it survives a stack overflow, and without
// restarting system calls. Returns the action that it replaces.
struct sigaction handle_signal(int signal, SignalHandler handler);
bool has_default_action(int signal);
bool is_ignored(int signal);

// What a handler interrupted, from its third argument.
struct Interruption {
  const void* instruction;
  bool broke_system_call;
};
Interruption interruption_of(const void* context);

// Has the kernel send `signal` to this process every `period`. Safe in a handler.
void signal_self_every(int signal, std::chrono::milliseconds period);

void unblock_signal(int signal);

[[noreturn]] void die_by_signal(int signal);

// Lets a queued signal, such as SIGTSTP, stop this process. Returns when it goes on.
void stop_by_signal(int signal);

// Starts a detached thread that receives no signals but those of its own faults.
void start_background_thread(std::function<void()> body);
bool on_background_thread();

// gettid(), which glibc has only from 2.30 on. Safe in a handler.
pid_t thread_id();

}  // namespace cafetto::os
