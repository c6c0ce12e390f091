#include "instrumentation.hpp"

#include <fcntl.h>

#include <array>

#include "os/error.hpp"
#include "os/files.hpp"

namespace cafetto::tools {
namespace {

// The thread sanitizer's pass alone misses `a = 0` and `a = b`, since GCC expands small calls of
// memset and memcpy afterwards. The address sanitizer keeps them as calls, but the two cannot be
// asked for together. So we ask for an address sanitizer that adds nothing, and turn on the other's
// pass by name. Neither brings a library that way.
constexpr std::string_view pass = "tree-tsan0";

std::string wrapped_functions() {
  std::string option = "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset";
  for (const char* item : {"integer", "logical", "real", "complex", "character", "array"}) {
    option +=
        text(",--wrap=_gfortran_transfer_", item, ",--wrap=_gfortran_transfer_", item, "_write");
  }
  return option;
}

}  // namespace

Arguments instrumentation_flags(bool links) {
  Arguments flags{"-fsanitize=kernel-address", text("-fenable-", pass),
                  "--param=tsan-instrument-func-entry-exit=0"};
  for (const char* part :
       {"instrument-reads", "instrument-writes", "memintrin", "stack", "globals"}) {
    flags.push_back(text("--param=asan-", part, "=0"));
  }
  // These would touch bytes that the source does not, hide accesses, or merge lines.
  for (const char* optimization :
       {"lto", "tree-loop-vectorize", "tree-slp-vectorize", "ivopts", "store-merging",
        "predictive-commoning", "hoist-adjacent-loads", "tree-loop-if-convert", "tree-cselim",
        "crossjumping", "tree-tail-merge", "optimize-sibling-calls", "ipa-icf"}) {
    flags.push_back(text("-fno-", optimization));
  }
  if (links) flags.insert(flags.end(), {wrapped_functions(), "-lcafetto-check"});
  return flags;
}

// GCC announces the pass in a note, which no option silences.
int run_instrumenting(os::Command compiler) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) os::throw_errno("create a pipe");
  if (isatty(STDERR_FILENO) != 0) {
    compiler.arguments.insert(compiler.arguments.begin() + 1, "-fdiagnostics-color=always");
  }
  const pid_t child = os::spawn(compiler, {.standard_descriptors = {-1, -1, ends[1]}});
  close(ends[1]);
  const std::string messages = os::read_available(ends[0]);
  close(ends[0]);
  for (std::string_view rest = messages; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    if (line.find(pass) == std::string_view::npos) os::write_all(STDERR_FILENO, line);
    rest.remove_prefix(line.size());
  }
  return os::wait_for(child);
}

}  // namespace cafetto::tools
