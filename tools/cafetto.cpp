// cafetto: everything but compiling and launching.
#include <iomanip>
#include <iostream>

#include "build_info.hpp"
#include "installation.hpp"
#include "network/catalog.hpp"
#include "os/limits.hpp"
#include "os/process.hpp"
#include "os/topology.hpp"
#include "support/arithmetic.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace cafetto::tools {
namespace {

constexpr std::string_view usage = R"(Usage: cafetto COMMAND [ARGUMENTS]

  bench            time communication on this machine, beside MPI
  model            predict an application's time and efficiency
  study            run strong or weak scaling of an application
  report           turn a profile, or the results of those three, into a web page
  info             print the build, this machine and every setting
  -h, --help       print this text, or after a command its own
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
  print_row("Python", build::python);
  print_row("libraries", library_folder().string());
  print_row("source lines in faults", build::source_lines);
  print_row("sanitizers", *build::sanitizers == '\0' ? "none" : build::sanitizers);
  std::cout << "\nTransports\n";
  for (const network::Plugin& plugin : network::all_plugins()) {
    print_row(plugin.title(), text(plugin.is_built ? "built with " : "not built: ", plugin.detail));
  }
  std::cout << "\nThis machine\n";
  const network::Choice choice = network::choose_transport();
  print_row("transport between nodes", text(choice.transport, ", because ", choice.reason));
  print_row("usable cores", text(os::usable_core_count()));
  print_row("usable hardware threads", text(os::usable_cpu_count()));
  print_row("memory", text(os::memory_size() / mib, " MiB"));
  print_settings();
}

[[noreturn]] void run_in_python(const Arguments& arguments) {
  const std::string chosen = text_setting(Setting::python);
  const std::string python = chosen.empty() ? build::python : chosen;
  if (find_program(python).empty()) {
    throw std::runtime_error(text("there is no program '", python,
                                  "'. Install Python 3.10 or later, or name it in CAFETTO_PYTHON"));
  }
  // -B: an installation is not ours to write to. -X utf8: summaries have µ, whatever the locale.
  Arguments command{python, "-B", "-X", "utf8", data_folder() / "python/launch.py"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  os::execute({command[0], command});
}

int run(const Arguments& arguments) {
  if (arguments.empty()) throw UsageError("a command is missing");
  const std::string& command = arguments[0];
  if (is_any_of(command, {"bench", "model", "study", "report"})) run_in_python(arguments);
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
