#include "compiler.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <cstdlib>
#include <set>
#include <utility>

#include "frontend/gfortran/versions.hpp"
#include "os/files.hpp"
#include "scratch.hpp"
#include "support/text.hpp"

namespace cafetto::tools {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_flang = 22;
constexpr std::array module_sources{"cafetto.f90", "cafetto_api.f90", "opencoarrays.f90"};

std::vector<fs::path> cache_folders() {
  std::vector<fs::path> folders;
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/') {
    folders.push_back(fs::path(cache) / "cafetto");
  } else if (const char* home = std::getenv("HOME"); home != nullptr && *home == '/') {
    folders.push_back(fs::path(home) / ".cache/cafetto");
  }
  std::error_code error;
  const fs::path temporary = fs::temp_directory_path(error);
  if (!error) folders.push_back(temporary / text("cafetto-", getuid()));
  return folders;
}

// In a shared place, another user could have put modules there for us to compile against.
bool make_own_folder(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  return lstat(folder.c_str(), &status) == 0 && status.st_uid == getuid();
}

// From the first number outside parentheses, as in "GNU Fortran (Debian 12.2.0-14) 12.2.0".
std::string version_in(const std::string& banner) {
  int depth = 0;
  for (std::size_t at = 1; at < banner.size(); ++at) {
    const auto c = static_cast<unsigned char>(banner[at]);
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (depth == 0 && banner[at - 1] == ' ' && std::isdigit(c) != 0)
      return banner.substr(at, banner.find(' ', at) - at);
  }
  return {};
}

std::runtime_error unsupported(const Arguments& words, const std::string& reason) {
  return std::runtime_error(text(quoted(words), " is not supported: ", reason,
                                 "; set CAFETTO_FC to gfortran ", oldest_gfortran, " to ",
                                 newest_gfortran, " or to Flang ", oldest_flang));
}

}  // namespace

Compiler::Compiler(Arguments words) : words_(std::move(words)) {
  if (words_.empty()) throw std::runtime_error("CAFETTO_FC holds only blanks");
  const Outcome answer = outcome_of(command({"--version"}));
  if (answer.status != 0) {
    throw std::runtime_error(text("cannot tell which compiler ", quoted(words_),
                                  " is: --version ended with status ", answer.status, "\n",
                                  answer.messages));
  }
  const std::string banner = answer.output.substr(0, answer.output.find('\n'));
  const std::size_t flang = banner.find("flang version");
  const bool is_gfortran = flang == std::string::npos;
  if (is_gfortran && !banner.starts_with("GNU Fortran"))
    throw unsupported(words_, text("it calls itself '", banner, "'"));
  const std::string version = version_in(is_gfortran ? banner : banner.substr(flang));
  if (version.empty()) {
    throw std::runtime_error(text("cannot tell which version ", quoted(words_),
                                  " has: --version names none in '", banner, "'"));
  }
  accept(is_gfortran ? Family::gfortran : Family::flang, version);
}

Compiler::Compiler(Arguments words, Family family, const std::string& version)
    : words_(std::move(words)) {
  accept(family, version);
}

void Compiler::accept(Family family, const std::string& version) {
  family_ = family;
  major_ = static_cast<int>(std::strtol(version.c_str(), nullptr, 10));
  if (is_flang() ? major_ < oldest_flang : major_ < oldest_gfortran || major_ > newest_gfortran)
    throw unsupported(words_, text("its version is '", version, "'"));
}

os::Command Compiler::command(const Arguments& arguments) const {
  Arguments words = words_;
  extend(words, arguments);
  return {words.front(), words};
}

std::string Compiler::name() const { return text(family_name(), "-", major_); }

fs::path Compiler::module_folder() const {
  std::error_code ignored;
  fs::path installed = library_folder() / "cafetto/modules" / name();
  if (fs::exists(installed, ignored)) return installed;
  Arguments files;
  for (const char* source : module_sources) files.push_back(data_folder() / source);
  return cached_build("modules", {"-fsyntax-only"}, files);
}

fs::path Compiler::prif_folder() const {
  const fs::path sources = data_folder() / "prif";
  return cached_build("prif", {"-c", "-O2", "-fPIC", "-I" + module_folder().string()},
                      {sources / "prif_runtime.f90", sources / "prif.f90"});
}

fs::path Compiler::cached_build(std::string_view what, Arguments arguments,
                                const Arguments& files) const {
  // All Fortran beside the files counts, since they may include it.
  std::set<fs::path> inputs{data_folder() / "cafetto_api.f90"};
  for (const auto& entry : fs::directory_iterator(fs::path(files[0]).parent_path())) {
    if (is_any_of(entry.path().extension().string(), {".f90", ".inc"})) inputs.insert(entry);
  }
  std::string sources;
  for (const fs::path& input : inputs) sources += os::read_file(input);
  extend(arguments, files);
  std::error_code ignored;
  std::string tried;
  for (const fs::path& cache : cache_folders()) {
    tried += text(" ", cache.string());
    if (!make_own_folder(cache)) continue;
    fs::path folder = cache / text(what, "-", name(), "-", std::hash<std::string>()(sources));
    if (fs::exists(folder, ignored)) return folder;
    if (access(cache.c_str(), W_OK) != 0) continue;
    build_in(folder, arguments);
    return folder;
  }
  throw std::runtime_error(text("found no folder of yours for the modules for ", name(),
                                "; set XDG_CACHE_HOME. Tried:", tried));
}

// In a folder of its own that is then renamed, since a parallel build may be doing the same. It is
// also the current one, where compilers would find the user's modules of the same names first.
void Compiler::build_in(const fs::path& folder, const Arguments& arguments) const {
  const TemporaryFolder scratch(folder.parent_path());
  os::Command build = command(arguments);
  if (build.program.find('/') != std::string::npos)
    build.program = build.arguments.front() = fs::absolute(build.program);
  const fs::path current = fs::current_path();
  fs::current_path(scratch.path());
  const Outcome built = outcome_of(build);
  fs::current_path(current);
  if (built.status != 0) {
    throw std::runtime_error(
        text(quoted(words_), " cannot compile Cafetto's modules:\n", built.messages));
  }
  std::error_code error;
  fs::rename(scratch.path(), folder, error);
  if (!fs::exists(folder)) throw fs::filesystem_error("cannot create", folder, error);
}

os::Command command_of(const std::string& program, const Arguments& arguments) {
  os::Command command{program, {program}};
  extend(command.arguments, arguments);
  return command;
}

Outcome outcome_of(const os::Command& command) {
  const MemoryFile input;
  const MemoryFile output;
  const MemoryFile messages;
  const int status = os::wait_for(os::spawn(
      command,
      {.standard_descriptors = {input.descriptor(), output.descriptor(), messages.descriptor()}}));
  return {status, output.contents(), messages.contents()};
}

}  // namespace cafetto::tools
