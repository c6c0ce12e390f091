// Where the rest of Cafetto is, seen from the running tool, so that an installation can be moved.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cafetto::tools {

using Arguments = std::vector<std::string>;

std::filesystem::path library_folder();
std::filesystem::path data_folder();

std::string_view version();

// CAFETTO_FC, split at blanks unless it names a file, or else the compiler of the build.
Arguments fortran_compiler();

// The executable that a shell would run for `name`; empty if there is none.
std::string find_program(const std::string& name);

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> choices);

// The words as a shell would have to be given them.
std::string quoted(std::span<const std::string> words);

// Runs a tool: warns of unknown settings, and turns an exception into a message and a status.
int run_tool(const char* name, int argc, char** argv, int (*body)(const Arguments&));

// A mistake on the command line.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace cafetto::tools
