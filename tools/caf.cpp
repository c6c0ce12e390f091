// caf: the Fortran compiler with Cafetto added.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "compiler.hpp"
#include "instrumentation.hpp"

namespace cafetto::tools {
namespace {

constexpr std::string_view usage = R"(Usage: caf [COMPILER ARGUMENTS]

Compiles and links coarray Fortran: runs the compiler with Cafetto added.

  caf -O2 prog.f90 -o prog && cafrun -n 4 ./prog

Anywhere:
  --check               let `cafrun --check` see local accesses too; use it with -g
As the first argument:
  -s, --show            print the command instead of running it
As the only argument:
  -h, --help            print this text
  -v, --version         print the versions of Cafetto and the compiler
  -w, --wraps           print the compiler's name and version
  --print-module-dir    print the folder of the cafetto and opencoarrays modules

CAFETTO_FC chooses the compiler: gfortran 12 to 16, or Flang 22.
With -flto and gfortran 12 to 14, scalar coindexed accesses are inlined.
)";

void append(Arguments& to, const Arguments& more) { to.insert(to.end(), more.begin(), more.end()); }

bool takes_a_value(std::string_view option) {
  return is_any_of(option, {"-o", "-I", "-J", "-L", "-D", "-U", "-x", "-MF", "-MT", "-MQ",
                            "-include", "-isystem", "-Xlinker", "-Xassembler", "-u", "-z", "-T"});
}

// Without an input, as in `caf -dumpversion`, our library would make the compiler try to link.
bool links(const Arguments& arguments) {
  bool has_input = false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    if (is_any_of(word, {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-r"})) return false;
    has_input = has_input || !word.starts_with('-') || word == "-" || word.starts_with("-l");
    if (takes_a_value(word)) ++i;
  }
  return has_input;
}

bool optimizes_at_link_time(const Arguments& arguments) {
  bool enabled = false;
  for (const std::string& word : arguments) {
    if (word == "-flto" || word.starts_with("-flto=")) enabled = true;
    if (word == "-fno-lto") enabled = false;
  }
  return enabled && std::ranges::find(arguments, "-shared") == arguments.end();
}

void check_objects(const Compiler& compiler, const Arguments& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].ends_with(".o") || arguments[i].ends_with(".a"))
      compiler.check_object(arguments[i]);
    if (takes_a_value(arguments[i])) ++i;
  }
}

// The scalar fast path as an object for link-time optimization. GCC inlines only between objects
// whose target and optimization flags agree, so it is compiled anew with the user's.
class InlinedAccess {
 public:
  InlinedAccess(const Compiler& compiler, const Arguments& user_arguments) {
    std::error_code ignored;
    std::string pattern = std::filesystem::temp_directory_path(ignored) / "cafetto-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) return;
    folder_ = pattern;
    Arguments arguments{"-flto", "-w", "-c", data_folder() / "scalar_access.c", "-o", object()};
    std::ranges::copy_if(
        user_arguments, std::back_inserter(arguments), [](const std::string& word) {
          return word.starts_with("-O") || word.starts_with("-m") || word.starts_with("-g") ||
                 word.starts_with("-fsanitize") ||
                 is_any_of(word, {"-ffast-math", "-fPIC", "-fpic", "-fPIE", "-fno-pie", "-fwrapv"});
        });
    // If the compiler has no C front end, the library's own copy serves.
    compiled_ = succeeds_silently(compiler.command(arguments));
  }
  InlinedAccess(const InlinedAccess&) = delete;
  InlinedAccess& operator=(const InlinedAccess&) = delete;
  ~InlinedAccess() {
    std::error_code ignored;
    if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] Arguments link_arguments() const {
    return compiled_ ? Arguments{"-Wno-lto-type-mismatch", "-x", "none", object()} : Arguments{};
  }

 private:
  [[nodiscard]] std::string object() const { return folder_ / "scalar_access.o"; }

  std::filesystem::path folder_;
  bool compiled_ = false;
};

int describe_compiler(bool with_cafetto) {
  if (with_cafetto) std::cout << "caf (Cafetto) " << version() << '\n';
  std::cout << "caf wraps " << quoted(fortran_compiler()) << '\n' << std::flush;
  Arguments words = fortran_compiler();
  words.emplace_back("--version");
  os::execute({words.front(), words});
}

int run(const Arguments& given) {
  if (given.empty()) throw UsageError("no input files");
  if (is_any_of(given[0], {"-h", "--help"})) {
    std::cout << usage;
    return 0;
  }
  if (given.size() == 1) {
    if (is_any_of(given[0], {"-v", "-V", "--version"})) return describe_compiler(true);
    if (is_any_of(given[0], {"-w", "--wraps", "--wrapping"})) return describe_compiler(false);
    if (given[0] == "--print-module-dir") {
      const std::filesystem::path folder = Compiler().module_folder();
      if (folder.empty()) throw std::runtime_error("cannot build the modules in a cache folder");
      std::cout << folder.string() << '\n';
      return 0;
    }
  }
  const bool show = is_any_of(given[0], {"-s", "-show", "--show"});
  Arguments user(given.begin() + (show ? 1 : 0), given.end());
  const bool checks = std::erase(user, "--check") != 0;
  std::erase(user, "--direct");

  const Compiler compiler;
  Arguments arguments{compiler.coarray_flag()};
  if (links(user) || user.empty()) append(arguments, compiler.link_flags());
  append(arguments, user);
  if (const auto modules = compiler.module_folder(); !modules.empty())
    arguments.push_back("-I" + modules.string());
  const bool instruments = checks && compiler.has_coarrays();
  if (instruments) append(arguments, instrumentation_flags(links(user)));
  if (show) {
    std::cout << quoted(compiler.command(arguments).arguments) << '\n';
    return 0;
  }
  if (links(user)) check_objects(compiler, user);
  if (instruments) return run_instrumenting(compiler.command(arguments));
  if (!links(user) || !optimizes_at_link_time(user) || !compiler.can_inline_access()) {
    os::execute(compiler.command(arguments));
  }
  const InlinedAccess inlined(compiler, user);
  append(arguments, inlined.link_arguments());
  return os::wait_for(os::spawn(compiler.command(arguments)));
}

}  // namespace
}  // namespace cafetto::tools

int main(int argc, char** argv) {
  return cafetto::tools::run_tool("caf", argc, argv, cafetto::tools::run);
}
