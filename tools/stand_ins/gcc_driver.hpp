// What GCC's driver tells the programs that it runs.
#pragma once

#include <string>

#include "arguments.hpp"

namespace cafetto::tools {

std::string gcc_driver();
Arguments gcc_driver_options();

// The path of the program that the driver would have run without our -B.
std::string gcc_program(const std::string& name);

}  // namespace cafetto::tools
