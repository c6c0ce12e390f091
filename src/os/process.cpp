#include "os/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <ranges>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/futex.hpp"
#include "os/signals.hpp"
#include "support/assert.hpp"

namespace cafetto::os {
namespace {

constexpr int status_not_executable = 126;
constexpr int status_not_found = 127;

void append_pointers(std::vector<char*>& pointers, const std::vector<std::string>& strings) {
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
}

std::vector<char*> argument_vector(const Command& command) {
  std::vector<char*> arguments;
  append_pointers(arguments, command.arguments);
  arguments.push_back(nullptr);
  return arguments;
}

std::vector<char*> environment_vector(const std::vector<std::string>& extra) {
  std::vector<char*> environment;
  append_pointers(environment, extra);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    const auto overrides = [&](const std::string& added) { return added.starts_with(name); };
    if (std::ranges::none_of(extra, overrides)) environment.push_back(*entry);
  }
  environment.push_back(nullptr);
  return environment;
}

void inherit(const Inheritance& inheritance) {
  set_ignored_signals(inheritance.ignored_signals);
  umask(inheritance.file_mask);
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = std::clamp<rlim_t>(inheritance.stack_limit, stack.rlim_cur, stack.rlim_max);
  setrlimit(RLIMIT_STACK, &stack);
}

// Runs between fork and exec, so it must not allocate.
void prepare_child(const SpawnOptions& options, pid_t parent) {
  if (options.signal_when_orphaned != 0) {
    signal_when_orphaned(options.signal_when_orphaned);
    if (getppid() != parent) _exit(EXIT_FAILURE);
  }
  int target = 0;
  for (const int descriptor : options.standard_descriptors) {
    if (descriptor >= 0) dup2(descriptor, target);
    ++target;
  }
  if (!options.cpus.empty()) pin_to(options.cpus);
  if (options.leads_group) setpgid(0, 0);
  if (options.inheritance) inherit(*options.inheritance);
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int signal : options.blocked_signals) sigaddset(&blocked, signal);
  sigprocmask(SIG_SETMASK, &blocked, nullptr);
}

// 0 if there is none.
long parent_of(long pid) {
  // "PID (NAME) STATE PARENT ...", where NAME may hold anything.
  const std::string status = read_file(text("/proc/", pid, "/stat"));
  const std::size_t name_end = status.rfind(") ");
  return name_end == std::string::npos ? 0 : std::strtol(&status[name_end + 3], nullptr, 10);
}

std::multimap<pid_t, pid_t> children_by_parent() {
  std::map<long, long> parents;
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry("/proc", ignored), end; entry != end;
       entry.increment(ignored)) {
    const long pid = std::strtol(entry->path().filename().c_str(), nullptr, 10);
    if (pid != 0) parents[pid] = parent_of(pid);
  }
  std::multimap<pid_t, pid_t> children;
  for (const auto& [pid, parent] : parents) {
    // A parent that ended during the search has handed its children on.
    const auto known = parents.find(parent);
    const bool is_gone = known == parents.end() || known->second == 0;
    children.emplace(parent != 0 && is_gone ? parent_of(pid) : parent, pid);
  }
  return children;
}

}  // namespace

StartError::StartError(const std::string& program, int error)
    : std::runtime_error(text("cannot run '", program, "': ", std::strerror(error))),
      status(error == ENOENT ? status_not_found : status_not_executable) {}

Inheritance own_inheritance() {
  const mode_t file_mask = umask(0);
  umask(file_mask);
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  return {ignored_signals(), file_mask, stack.rlim_cur};
}

pid_t spawn(const Command& command, const SpawnOptions& options) {
  CAFETTO_ASSERT(!command.arguments.empty());
  const std::vector<char*> arguments = argument_vector(command);
  const std::vector<char*> environment = environment_vector(options.extra_environment);
  const Pipe report = open_pipe();  // closed by a successful exec, or given its errno
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child == 0) {
    prepare_child(options, parent);
    execvpe(command.program.c_str(), arguments.data(), environment.data());
    const int error = errno;
    write_all(report.writing, {reinterpret_cast<const char*>(&error), sizeof error});
    _exit(status_not_found);
  }
  int error = child < 0 ? errno : 0;
  close(report.writing);
  while (read(report.reading, &error, sizeof error) < 0 && errno == EINTR) continue;
  close(report.reading);
  if (error == 0) return child;
  if (child > 0) wait_for(child);
  throw StartError(command.program, error);
}

void execute(const Command& command) {
  execvp(command.program.c_str(), argument_vector(command).data());
  throw StartError(command.program, errno);
}

int shell_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

int wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return EXIT_FAILURE;
  }
  return shell_status(status);
}

std::string output_of(const Command& command) {
  const Pipe ends = open_pipe();
  const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  const pid_t child = spawn(command, {.standard_descriptors = {nothing, ends.writing, nothing}});
  close(nothing);
  close(ends.writing);
  std::string output = read_available(ends.reading);
  close(ends.reading);
  wait_for(child);
  return output;
}

std::vector<std::string> ancestor_programs() {
  std::vector<std::string> programs;
  std::error_code ignored;
  for (long pid = getppid(); pid > 0; pid = parent_of(pid)) {
    programs.push_back(std::filesystem::read_symlink(text("/proc/", pid, "/exe"), ignored));
  }
  return programs;
}

std::string machine_identity() {
  std::error_code ignored;
  return text(read_file("/proc/sys/kernel/hostname"), read_file("/proc/sys/kernel/random/boot_id"),
              std::filesystem::read_symlink("/proc/self/ns/pid", ignored).string(),
              std::filesystem::read_symlink("/proc/self/ns/user", ignored).string());
}

std::vector<std::string> variable_names() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    names.emplace_back(*entry, std::strcspn(*entry, "="));
  }
  return names;
}

Command own_command() {
  // The link's target, not the link, so that the new process has the program's name.
  std::error_code error;
  Command command{std::filesystem::read_symlink("/proc/self/exe", error), {}};
  if (error || access(command.program.c_str(), X_OK) != 0) command.program = "/proc/self/exe";
  const std::string line = read_file("/proc/self/cmdline");
  for (std::size_t start = 0; start < line.size(); start += command.arguments.back().size() + 1) {
    command.arguments.emplace_back(&line[start]);
  }
  return command;
}

void signal_when_orphaned(int signal) { prctl(PR_SET_PDEATHSIG, signal); }

void adopt_orphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

std::set<pid_t> present_children() {
  siginfo_t ignored{};
  if (waitid(P_ALL, 0, &ignored, WEXITED | WNOHANG | WNOWAIT) != 0) return {};  // spares the search
  std::set<pid_t> found;
  for (const auto& [parent, child] : children_by_parent()) {
    if (parent == getpid()) found.insert(child);
  }
  return found;
}

void kill_descendants(const std::set<pid_t>& spared) {
  // Each may fork between our look and our signal, so we look until there is no new one. Only
  // SIGKILL makes the kernel abandon a fork that is under way; SIGSTOP lets it complete.
  adopt_orphans();  // or the child of one that we killed would leave the tree
  std::set<pid_t> seen;
  for (bool found_more = true; found_more;) {
    found_more = false;
    const auto children = children_by_parent();
    std::vector<pid_t> parents{getpid()};
    while (!parents.empty()) {
      const auto [first, last] = children.equal_range(parents.back());
      parents.pop_back();
      for (const pid_t child : std::ranges::subrange(first, last) | std::views::values) {
        if (spared.contains(child)) continue;
        if (seen.insert(child).second && kill(child, SIGKILL) == 0) found_more = true;
        parents.push_back(child);
      }
    }
  }
}

std::uint64_t random_seed() {
  auto seed = static_cast<std::uint64_t>(Clock::now().time_since_epoch().count());
  [[maybe_unused]] const ssize_t filled = getrandom(&seed, sizeof seed, GRND_NONBLOCK);
  return seed;
}

}  // namespace cafetto::os
