#include "installation.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <iostream>
#include <iterator>
#include <sstream>

#include "build_info.hpp"
#include "os/process.hpp"
#include "support/settings.hpp"

namespace cafetto::tools {
namespace {

std::filesystem::path beside_tool(const char* relative) {
  return (std::filesystem::path(os::own_command().program).parent_path() / relative)
      .lexically_normal();
}

}  // namespace

std::filesystem::path library_folder() { return beside_tool(build::bin_to_lib); }
std::filesystem::path data_folder() { return beside_tool(build::bin_to_data); }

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

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

std::string quoted(std::span<const std::string> words) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+=/.,:@%").find(static_cast<char>(c)) != std::string_view::npos;
  };
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
      line += word;
      continue;
    }
    line += '\'';
    for (const char c : word) line += c == '\'' ? std::string("'\\''") : std::string(1, c);
    line += '\'';
  }
  return line;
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
