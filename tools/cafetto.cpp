// cafetto: everything but compiling and launching.
#include <iomanip>
#include <iostream>

#include "build_info.hpp"
#include "installation.hpp"
#include "network/mpi_families.hpp"
#include "os/memory.hpp"
#include "os/topology.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace cafetto::tools {
namespace {

constexpr std::string_view usage = R"(Usage: cafetto COMMAND

  info             print the build, this machine and every setting
  -h, --help       print this text
  -v, --version    print the version
)";

void print_row(std::string_view name, std::string_view value) {
  std::cout << "  " << std::left << std::setw(28) << name << value << '\n';
}

void print_settings() {
  std::cout << "\nSettings (environment variables)\n";
  for (const SettingInfo& setting : all_settings()) {
    const std::string value = text_setting(setting.id);
    print_row(setting.name,
              value.empty() ? "(not set)" : text(value, is_set(setting) ? "" : " (default)"));
    std::cout << "      " << setting.help
              << (setting.type == SettingType::choice ? text(": ", setting.choices) : "") << '\n';
  }
}

void print_info() {
  std::cout << "Cafetto " << version() << "\n\nBuild\n";
  print_row("type", build::type);
  print_row("C++ compiler", build::cxx_compiler);
  print_row("Fortran compiler", quoted(fortran_compiler()));
  print_row("libraries", library_folder().string());
  print_row("source lines in faults", build::source_lines);
  print_row("sanitizers", *build::sanitizers == '\0' ? "none" : build::sanitizers);
  std::cout << "\nTransports\n";
  for (const network::MpiFamily& family : network::mpi_families()) {
    print_row(text("mpi (", family.title, ")"),
              family.is_built() ? text("built with ", family.built_library)
                                : "not built: its development files were not found");
  }
  std::cout << "\nThis machine\n";
  print_row("usable cores", text(os::allowed_cores().size()));
  print_row("usable hardware threads", text(os::allowed_cpu_count()));
  print_row("memory", text(os::memory_size() / mib, " MiB"));
  print_settings();
}

int run(const Arguments& arguments) {
  if (arguments.empty()) throw UsageError("a command is missing");
  const std::string& command = arguments[0];
  if (is_any_of(command, {"-h", "--help"}) || is_any_of(arguments.back(), {"-h", "--help"})) {
    std::cout << usage;
  } else if (is_any_of(command, {"-v", "-V", "--version"})) {
    std::cout << "cafetto (Cafetto) " << version() << '\n';
  } else if (command != "info") {
    throw UsageError(text("unknown command '", command, "'"));
  } else if (arguments.size() > 1) {
    throw UsageError("info takes no arguments");
  } else {
    print_info();
  }
  return 0;
}

}  // namespace
}  // namespace cafetto::tools

int main(int argc, char** argv) {
  return cafetto::tools::run_tool("cafetto", argc, argv, cafetto::tools::run);
}
