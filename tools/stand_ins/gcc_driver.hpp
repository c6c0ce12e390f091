// What GCC's driver tells the programs that it runs.
#pragma once

#include <string>

#include "compiler.hpp"

namespace cafetto::tools {

Arguments gcc_driver_options();

// The path of the program that the driver would have run without our -B.
std::string gcc_program(const std::string& name);

// The driver, whose version is the name of the folder with such a program.
Compiler gcc_with(const std::string& program);

}  // namespace cafetto::tools
