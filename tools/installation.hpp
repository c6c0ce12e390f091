// Where the rest of Cafetto is, seen from the running tool, so that an installation can be moved.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "arguments.hpp"

namespace cafetto::tools {

std::filesystem::path library_folder();
std::filesystem::path data_folder();

// Given to a compiler's driver with -B, this makes it run our programs in place of its own.
std::filesystem::path stand_in_folder();
bool is_stand_in_folder(std::string_view path);  // of any installation

std::string_view version();

// CAFETTO_FC, split at blanks unless it names a file, or else the compiler of the build.
Arguments fortran_compiler();

// The executable that a shell would run for `name`; empty if there is none.
std::string find_program(const std::string& name);

// Runs a tool: warns of unknown settings, and turns an exception into a message and a status.
int run_tool(const char* name, int argc, char** argv, int (*body)(const Arguments&));

// A mistake on the command line.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace cafetto::tools
