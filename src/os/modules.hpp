// What is loaded into this process, and where.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/arithmetic.hpp"

namespace cafetto::os {

struct Segment {
  AddressRange range;
  std::size_t file_bytes;  // the rest starts as zeros
};

struct Module {
  std::string name;  // the file's name without its folder; empty for the executable
  AddressRange range;
  std::vector<std::string> needed;  // the libraries that it was linked against
  std::vector<Segment> readable;
  std::vector<Segment> writable;  // whole pages, without those that are protected after loading

  [[nodiscard]] bool needs(std::string_view name_prefix) const;
};

std::vector<Module> loaded_modules();

// Changes whenever a module is loaded or unloaded.
std::uint64_t module_changes();

// Throws if there is none.
Module module_holding(const void* address);

// Whether `address` is in a module's static data or on the calling thread's stack.
bool is_static_or_stack(const void* address);

// Loads a library for good and makes its symbols global. Both throw if they cannot.
void load_library(const std::string& path);
void* load_symbol(const std::string& library, const char* name);

// Of the file that holds this code.
std::filesystem::path own_library_folder();
std::string own_build_id();

// The libraries that a program would load; none if it is not a dynamic executable.
std::vector<std::filesystem::path> libraries_of(const std::string& program);

// The definition that the program uses, or null.
void* global_symbol(const char* name);

// The definition of a symbol that this library overrides.
void* overridden_symbol(const char* name);

}  // namespace cafetto::os
