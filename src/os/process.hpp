// Starting and ending processes.
#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "os/topology.hpp"

namespace cafetto::os {

struct Command {
  std::string program;                 // searched in PATH unless it holds a slash
  std::vector<std::string> arguments;  // including the zeroth
};

// What a child gets from its parent, and would not from a daemon on another host.
struct Inheritance {
  std::uint64_t ignored_signals = 0;
  mode_t file_mask = 0;
  std::uint64_t stack_limit = 0;  // only ever raised, and as far as the hard limit allows
};
Inheritance own_inheritance();

struct SpawnOptions {
  std::array<int, 3> standard_descriptors{-1, -1, -1};  // -1: inherit
  std::vector<std::string> extra_environment;           // NAME=value
  Cpus cpus;                                            // empty: inherit
  int signal_when_orphaned = 0;
  std::vector<int> blocked_signals;
  std::optional<Inheritance> inheritance;  // another process's, in place of ours
  bool leads_group = false;
};

// Thrown when a command could not be started. `status` is what a shell would exit with.
struct StartError : std::runtime_error {
  StartError(const std::string& program, int error);
  int status;
};

pid_t spawn(const Command& command, const SpawnOptions& options = {});

// Replaces this process.
[[noreturn]] void execute(const Command& command);

// The status that a shell would give for that of waitpid().
int shell_status(int wait_status);

// Waits for a child and returns that.
int wait_for(pid_t child);

// What a command prints on standard output, whatever its status.
std::string output_of(const Command& command);

// The executables of this process's parent, its parent, and so on.
std::vector<std::string> ancestor_programs();

// Equal for processes that can open each other's descriptors.
std::string machine_identity();

std::vector<std::string> variable_names();

// The command that started this process.
Command own_command();

// Has the kernel send `signal` to this process when its parent dies.
void signal_when_orphaned(int signal);

// Makes this process, not init, the parent of descendants that lose theirs.
void adopt_orphans();

// Before the first spawn(), these came through exec and are not ours to end: a shell starts the
// reader of `> >(tee log)` that way.
std::set<pid_t> present_children();

// Sends SIGKILL to this process's children but those `spared`, to theirs, and so on.
void kill_descendants(const std::set<pid_t>& spared = {});

std::uint64_t random_seed();

}  // namespace cafetto::os
