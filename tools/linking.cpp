#include "linking.hpp"

#include <algorithm>
#include <set>

#include "build_info.hpp"
#include "frontend/gfortran/signatures.hpp"
#include "frontend/gfortran/versions.hpp"
#include "os/files.hpp"
#include "os/object_files.hpp"
#include "support/text.hpp"

namespace cafetto::tools {
namespace {

Arguments linking_to(const std::string& library) {
  const std::string folder = library_folder();
  // A compiler with its own, older copy of the C library cannot check our library against that.
  return {"-L" + folder,  "-Xlinker",
          "-rpath",       "-Xlinker",
          folder,         "-Wl,--allow-shlib-undefined,--push-state,--no-as-needed",
          "-l" + library, "-Wl,--pop-state"};
}

Arguments flags_in(const char* file) {
  const std::string path = library_folder() / "cafetto" / file;
  Arguments flags = split_words(os::read_file(path));
  if (flags.empty()) throw std::runtime_error("cannot read " + path);
  return flags;
}

// Both routes have these four, for C main programs and for the module opencoarrays.
bool is_direct_call(const std::string& symbol) {
  return !is_any_of(symbol, {"_gfortran_caf_init", "_gfortran_caf_finalize",
                             "_gfortran_caf_get_communicator", "_gfortran_caf_team_number"}) &&
         starts_with_any(symbol, {"_gfortran_caf_", "_QMprif"});
}

bool is_translated_call(std::string_view symbol) {
  if (!symbol.starts_with("cafetto_")) return false;
  if (symbol.ends_with('_')) symbol.remove_suffix(1);
  return std::string_view(build::api_procedures).find(text(" ", symbol, " ")) != std::string::npos;
}

// These call libcafetto as translated code does.
bool is_part_of_runtime(const std::string& path) {
  return path.ends_with("/cafetto/start.o") ||
         starts_with_any(std::filesystem::canonical(path).filename().string(),
                         {"libcafetto-gfortran", "libcafetto-prif"});
}

// Empty for a library in none of the folders.
std::string find_library(const std::string& name, const Arguments& folders) {
  for (const std::string& folder : folders) {
    for (const char* suffix : {".so", ".a"}) {
      std::string path =
          text(folder, "/", name.starts_with(':') ? name.substr(1) : "lib" + name + suffix);
      std::error_code ignored;
      if (std::filesystem::exists(path, ignored)) return path;
    }
  }
  return {};
}

std::set<std::string> link_inputs(Arguments arguments) {
  erase_with_values(arguments, {"-o", "-soname", "-plugin", "-dynamic-linker"});
  std::set<std::string> inputs;
  for (const std::string& word : arguments) {
    if (!word.starts_with('-')) inputs.insert(word);
  }
  const Arguments folders = joined_values_of(arguments, {"-L"});
  for (const std::string& name : joined_values_of(arguments, {"-l"}))
    inputs.insert(find_library(name, folders));
  return inputs;
}

}  // namespace

Arguments wrapping_flags() { return flags_in("link-flags"); }

Arguments translated_link_flags(const Compiler& compiler) {
  Arguments flags{library_folder() / "cafetto/start.o"};
  if (compiler.is_flang()) flags.push_back(library_folder() / "cafetto/flang_output.o");
  extend(flags, linking_to("cafetto"));
  extend(flags, wrapping_flags());
  if (compiler.is_flang()) extend(flags, flags_in("link-flags-flang"));
  return flags;
}

Arguments direct_link_flags(const Compiler& compiler) {
  if (!compiler.is_flang()) return linking_to(direct_library(compiler.major()));
  Arguments flags = linking_to("cafetto-prif");
  for (const char* ending :
       {"StopStatement", "StopStatementText", "FailImageStatement", "ProgramEndStatement"}) {
    flags.push_back(text("-Wl,--wrap=_FortranA", ending));
  }
  return flags;
}

std::string direct_library(int gfortran_major) {
  return text("cafetto-gfortran", gfortran_generation(gfortran_major));
}

CoarrayObjects::CoarrayObjects(const Arguments& arguments) {
  for (const std::string& path : link_inputs(arguments)) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored) || is_part_of_runtime(path)) continue;
    const Arguments symbols = os::undefined_symbols(path);
    if (std::ranges::any_of(symbols, is_direct_call)) direct.push_back(path);
    if (std::ranges::any_of(symbols, is_translated_call)) translated.push_back(path);
  }
}

void CoarrayObjects::require_translated() const {
  if (direct.empty()) return;
  throw std::runtime_error(text(
      direct.front(),
      " has coarrays that the compiler lowered itself (-fcoarray), which do not mix with "
      "translated ones; compile it again with caf, or with the flags of Cafetto's CMake target or "
      "pkg-config file"));
}

void CoarrayObjects::require_direct(const Compiler& compiler) const {
  if (!translated.empty()) {
    throw std::runtime_error(text(translated.front(),
                                  " has translated coarrays, which do not mix with those of the "
                                  "direct route; compile it again with --direct, or link without"));
  }
  for (const std::string& path : direct) {
    for (const int major : gfortran::gcc_versions_of_coarray_code(path)) {
      if (!compiler.is_flang() && direct_library(major) == direct_library(compiler.major()))
        continue;
      throw std::runtime_error(text(path, " was compiled by gfortran ", major,
                                    ", whose coarray interface differs from that of ",
                                    compiler.name(), "; compile it again, or set CAFETTO_FC"));
    }
  }
}

}  // namespace cafetto::tools
