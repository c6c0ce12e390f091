#include "installation.hpp"

#include <unistd.h>

#include <iostream>
#include <iterator>
#include <sstream>

#include "build_info.hpp"
#include "os/process.hpp"
#include "support/settings.hpp"

namespace cafetto::tools {
namespace {

constexpr std::string_view stand_ins = "/cafetto/stand-ins";

std::filesystem::path beside_tool(const char* relative) {
  std::filesystem::path folder = std::filesystem::path(os::own_command().program).parent_path();
  if (folder.string().ends_with(stand_ins)) folder = folder / "../.." / build::lib_to_bin;
  return (folder / relative).lexically_normal();
}

}  // namespace

std::filesystem::path library_folder() { return beside_tool(build::bin_to_lib); }
std::filesystem::path data_folder() { return beside_tool(build::bin_to_data); }
std::filesystem::path stand_in_folder() { return library_folder() += stand_ins; }

bool is_stand_in_folder(std::string_view path) {
  return path.substr(0, path.find_last_not_of('/') + 1).ends_with(stand_ins);
}

std::string_view version() { return build::version; }

Arguments fortran_compiler() {
  const std::string chosen = text_setting(Setting::fc);
  std::error_code ignored;
  if (chosen.empty()) {
    const std::filesystem::path built_with = build::fortran_compiler;
    return {std::filesystem::exists(built_with, ignored) ? built_with : "gfortran"};
  }
  if (std::filesystem::exists(chosen, ignored)) return {chosen};
  std::istringstream words(chosen);
  return {std::istream_iterator<std::string>(words), {}};
}

std::string find_program(const std::string& name) {
  const auto is_executable = [](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
  };
  if (name.find('/') != std::string::npos) return is_executable(name) ? name : "";
  const char* search_path = std::getenv("PATH");
  std::istringstream folders(search_path == nullptr ? "" : search_path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::string path = std::filesystem::path(folder.empty() ? "." : folder) / name;
    if (is_executable(path)) return path;
  }
  return {};
}

int run_tool(const char* name, int argc, char** argv, int (*body)(const Arguments&)) {
  try {
    for (const std::string& warning : check_settings())
      std::cerr << name << ": " << warning << '\n';
    return body({argv + 1, argv + argc});
  } catch (const UsageError& error) {
    std::cerr << name << ": " << error.what() << "\nTry '" << name << " --help'.\n";
    return 2;
  } catch (const os::StartError& error) {
    std::cerr << name << ": " << error.what() << '\n';
    return error.status;
  } catch (const std::exception& error) {
    std::cerr << name << ": " << error.what() << '\n';
    return 1;
  }
}

}  // namespace cafetto::tools
