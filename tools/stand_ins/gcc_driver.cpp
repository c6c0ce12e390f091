#include "stand_ins/gcc_driver.hpp"

#include <cstdlib>
#include <sstream>

#include "support/text.hpp"

namespace cafetto::tools {
namespace {

std::string driver_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) throw std::runtime_error("only a compiler's driver may run this program");
  return value;
}

std::string gcc_driver() { return driver_variable("COLLECT_GCC"); }

// For a link the driver exports its folders, and another driver would search ours again.
void leave_compiler_path() {
  const char* path = std::getenv("COMPILER_PATH");
  if (path == nullptr) return;
  std::string kept;
  std::istringstream folders(path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (!is_stand_in_folder(folder)) kept += (kept.empty() ? "" : ":") + folder;
  }
  setenv("COMPILER_PATH", kept.c_str(), 1);
}

}  // namespace

Arguments gcc_driver_options() { return split_words(driver_variable("COLLECT_GCC_OPTIONS")); }

std::string gcc_program(const std::string& name) {
  leave_compiler_path();
  Arguments question{"-print-prog-name=" + name};
  for (const std::string& folder : values_of(gcc_driver_options(), "-B")) {
    if (!is_stand_in_folder(folder)) question.push_back("-B" + folder);
  }
  const Outcome answer = outcome_of(command_of(gcc_driver(), question));
  const std::filesystem::path path = answer.output.substr(0, answer.output.find('\n'));
  if (answer.status != 0 || !path.has_parent_path() ||
      is_stand_in_folder(path.parent_path().string())) {
    throw std::runtime_error(text(gcc_driver(), " does not say where its own ", name,
                                  " is; -print-prog-name gives '", path.string(), "'"));
  }
  return path;
}

Compiler gcc_with(const std::string& program) {
  return {{gcc_driver()},
          Compiler::Family::gfortran,
          std::filesystem::canonical(program).parent_path().filename()};
}

}  // namespace cafetto::tools
