// Finds modules: those of this file, the intrinsic ones, and the compiler's own module files.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>

#include "translator/resolve/program.hpp"

namespace cafetto::translator {

enum class Compiler { gfortran, flang };

// Whether ISO_FORTRAN_ENV's entity of that name is replaced by cafetto_api's.
bool is_coarray_entity(std::string_view name);

// Holds those entities for the USE statements that list them, which are rewritten. Through any
// other USE they are found in iso_fortran_env, and each reference is rewritten.
constexpr const char* redirected_module = "(iso_fortran_env)";

// gfortran compresses its module files. zlib passes Flang's through as they are.
std::string read_module_file(const std::filesystem::path& path);

class Modules {
 public:
  Modules(Compiler compiler, std::vector<std::filesystem::path> search_path);

  void define(Scope& module) { scopes_[module.name] = &module; }

  // Null if there is no such module.
  Scope* find(const std::string& name);
  // The same with its private entities, for a submodule. A submodule is "module.submodule".
  Scope* find_parent(const std::string& name);

  // Whether its module file has facts about coarrays. Cheaper than find().
  bool knows_coarrays(const std::string& name, bool as_parent);

  const Compiler compiler;
  std::vector<std::filesystem::path> folders;

 private:
  [[nodiscard]] std::string file_name(const std::string& name, bool as_parent) const;
  const std::optional<std::string>& contents(const std::string& file);
  Scope* load(const std::string& name, const std::string& file);
  Scope& add_intrinsic(const std::string& name);

  std::map<std::string, Scope*> scopes_;
  std::map<std::string, std::optional<std::string>> files_;
  std::deque<Scope> storage_;
  std::deque<Source> sources_;
  std::deque<std::unique_ptr<Program>> programs_;
};

}  // namespace cafetto::translator
