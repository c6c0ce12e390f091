#include "compiler.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "os/files.hpp"
#include "os/object_files.hpp"
#include "support/gfortran_generation.hpp"
#include "support/text.hpp"

namespace cafetto::tools {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_flang = 22;
constexpr std::array module_sources{"cafetto.f90", "opencoarrays.f90"};

std::vector<fs::path> cache_folders() {
  std::vector<fs::path> folders;
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/') {
    folders.push_back(fs::path(cache) / "cafetto");
  } else if (const char* home = std::getenv("HOME"); home != nullptr && *home == '/') {
    folders.push_back(fs::path(home) / ".cache/cafetto");
  }
  std::error_code ignored;
  folders.push_back(fs::temp_directory_path(ignored) / text("cafetto-", getuid()));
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

}  // namespace

Compiler::Compiler() : words_(fortran_compiler()) {
  const std::string version = os::output_of(command({"-dumpversion"}));
  major_ = static_cast<int>(std::strtol(version.c_str(), nullptr, 10));
  if (major_ < oldest_gfortran || major_ > newest_gfortran ||
      quoted(words_).find("flang") != std::string::npos) {
    is_flang_ = os::output_of(command({"--version"})).find("flang") != std::string::npos;
  }
  if (is_flang_ ? major_ < oldest_flang : major_ < oldest_gfortran || major_ > newest_gfortran) {
    throw std::runtime_error(text(quoted(words_),
                                  major_ == 0 ? "" : text(", version ", major_, ","),
                                  " is not supported; set CAFETTO_FC to gfortran ", oldest_gfortran,
                                  " to ", newest_gfortran, " or to Flang ", oldest_flang));
  }
}

os::Command Compiler::command(const Arguments& arguments) const {
  Arguments words = words_;
  words.insert(words.end(), arguments.begin(), arguments.end());
  return {words.front(), words};
}

std::string Compiler::name() const { return text(is_flang_ ? "flang-" : "gfortran-", major_); }

Arguments Compiler::link_flags() const {
  const std::string folder = library_folder();
  // A compiler with its own, older copy of the C library cannot check our library against that.
  Arguments flags{
      "-L" + folder,
      "-Xlinker",
      "-rpath",
      "-Xlinker",
      folder,
      "-Wl,--allow-shlib-undefined,--push-state,--no-as-needed",
      is_flang_ ? "-lcafetto-prif" : text("-lcafetto-gfortran", gfortran_generation(major_)),
      "-Wl,--pop-state"};
  if (is_flang_) {
    for (const char* ending :
         {"StopStatement", "StopStatementText", "FailImageStatement", "ProgramEndStatement"}) {
      flags.push_back(text("-Wl,--wrap=_FortranA", ending));
    }
  }
  return flags;
}

fs::path Compiler::module_folder() const {
  std::error_code ignored;
  fs::path installed = library_folder() / "cafetto/modules" / name();
  if (fs::exists(installed, ignored)) return installed;
  std::string sources;
  for (const char* source : module_sources) sources += os::read_file(data_folder() / source);
  for (const fs::path& cache : cache_folders()) {
    fs::path folder = cache / text("modules-", name(), "-", std::hash<std::string>()(sources));
    if (make_own_folder(cache) && (fs::exists(folder, ignored) || build_modules(folder)))
      return folder;
  }
  return {};
}

// In a folder of its own that is then renamed, since a parallel build may be doing the same.
bool Compiler::build_modules(const fs::path& folder) const {
  std::string scratch = text(folder.string(), "-XXXXXX");
  if (mkdtemp(scratch.data()) == nullptr) return false;
  Arguments arguments{"-fsyntax-only", "-J", scratch};
  for (const char* source : module_sources) arguments.push_back(data_folder() / source);
  std::error_code ignored;
  if (succeeds_silently(command(arguments))) fs::rename(scratch, folder, ignored);
  fs::remove_all(scratch, ignored);
  return fs::exists(folder, ignored);
}

bool Compiler::can_inline_access() const { return !is_flang_ && gfortran_generation(major_) == 12; }

void Compiler::check_object(const std::string& path) const {
  for (const int major : os::gcc_versions_of_coarray_code(path)) {
    if (!is_flang_ && gfortran_generation(major) == gfortran_generation(major_)) continue;
    throw std::runtime_error(text(path, " was compiled by gfortran ", major,
                                  ", whose coarray interface differs from that of ", name(),
                                  "; compile it again, or set CAFETTO_FC"));
  }
}

bool succeeds_silently(const os::Command& command) {
  const int silence = open("/dev/null", O_WRONLY | O_CLOEXEC);
  const int status =
      os::wait_for(os::spawn(command, {.standard_descriptors = {-1, silence, silence}}));
  close(silence);
  return status == 0;
}

}  // namespace cafetto::tools
