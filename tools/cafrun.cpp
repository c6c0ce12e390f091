// cafrun: starts the images of a coarray program.
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <optional>
#include <utility>

#include "installation.hpp"
#include "node/supervisor.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace cafetto::tools {
namespace {

constexpr std::string_view usage = R"(Usage: cafrun -n N [OPTIONS] PROGRAM [ARGUMENTS]

Runs N images of a coarray program. Standard input goes to image 1.

  -n N, -np N        the number of images
  -x NAME[=VALUE]    set an environment variable for the images
  --bind-to none     do not pin images to cores
  -s, --show         print what would run instead of running it
  -h, --help         print this text
  -v, --version      print the version
  -w, --wraps        print what starts the images

Options that MPI launchers need and Cafetto does not, such as --oversubscribe,
--use-hwthread-cpus, --allow-run-as-root and --mca KEY VALUE, are accepted.
)";

struct Options {
  std::optional<int> image_count;
  bool show = false;
  Arguments command;
};

// Hands out the words of the command line; `--name=value` counts as two.
class Words {
 public:
  explicit Words(const Arguments& words) : next_(words.begin()), end_(words.end()) {}

  [[nodiscard]] bool at_option() const { return next_ != end_ && next_->starts_with('-'); }
  [[nodiscard]] Arguments rest() const { return {next_, end_}; }

  std::string option() {
    const std::size_t equals = next_->find('=');
    option_ = next_->substr(0, equals);
    attached_ =
        equals == std::string::npos ? std::nullopt : std::optional(next_->substr(equals + 1));
    ++next_;
    return option_;
  }

  std::string value() {
    if (attached_) return *std::exchange(attached_, std::nullopt);
    if (next_ == end_) throw UsageError(text(option_, " needs a value"));
    return *next_++;
  }

 private:
  Arguments::const_iterator next_;
  Arguments::const_iterator end_;
  std::string option_;
  std::optional<std::string> attached_;
};

int parse_image_count(std::string_view value) {
  try {
    return static_cast<int>(parse_number(value, "the number of images", 1, max_images));
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
}

void export_variable(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) return;  // images inherit the whole environment anyway
  setenv(assignment.substr(0, equals).c_str(), assignment.substr(equals + 1).c_str(), 1);
}

// Returns false if the option is none of those that scripts written for mpiexec commonly pass.
bool take_mpi_option(std::string_view option, Words& words) {
  const std::string_view name = option.substr(option.starts_with("--") ? 2 : 1);
  if (name == "x") {
    export_variable(words.value());
  } else if (is_any_of(name, {"env", "genv"})) {
    const std::string variable = words.value();
    export_variable(text(variable, "=", words.value()));
  } else if (name == "bind-to") {
    if (words.value() == "none") setenv("CAFETTO_PIN", "off", 1);
  } else if (is_any_of(name, {"mca", "gmca"})) {
    const std::string key = words.value();
    export_variable(text("OMPI_MCA_", key, "=", words.value()));
  } else if (is_any_of(name, {"wdir", "wd"})) {
    std::filesystem::current_path(words.value());
  } else if (is_any_of(name, {"map-by", "rank-by"})) {
    words.value();
  } else {
    return is_any_of(name, {"oversubscribe", "use-hwthread-cpus", "allow-run-as-root", "q", "quiet",
                            "reenable-auto-cleanup", "disable-auto-cleanup"});
  }
  return true;
}

// Returns nothing if an option has been answered already.
std::optional<Options> parse(const Arguments& arguments) {
  Options options;
  Words words(arguments);
  while (words.at_option()) {
    const std::string option = words.option();
    if (option == "--") break;
    if (is_any_of(option, {"-n", "-np", "--n", "--np", "-c"})) {
      options.image_count = parse_image_count(words.value());
    } else if (is_any_of(option, {"-s", "--show"})) {
      options.show = true;
    } else if (is_any_of(option, {"-h", "--help"})) {
      std::cout << usage;
      return std::nullopt;
    } else if (is_any_of(option, {"-v", "-V", "--version"})) {
      std::cout << "cafrun (Cafetto) " << version() << '\n';
      return std::nullopt;
    } else if (is_any_of(option, {"-w", "--wraps"})) {
      std::cout << "cafrun starts the images of one machine itself\n";
      return std::nullopt;
    } else if (!take_mpi_option(option, words)) {
      throw UsageError(text("unknown option ", option));
    }
  }
  options.command = words.rest();
  std::erase(options.command, "--reenable-auto-cleanup");  // OpenCoarrays takes it anywhere
  return options;
}

// As with mpiexec, a program in the current folder needs no "./".
std::string locate(const std::string& program) {
  std::error_code ignored;
  const bool is_here = program.find('/') == std::string::npos &&
                       std::filesystem::is_regular_file(program, ignored) &&
                       access(program.c_str(), X_OK) == 0;
  return is_here ? "./" + program : program;
}

int run(const Arguments& arguments) {
  const std::optional<Options> options = parse(arguments);
  if (!options) return 0;
  const std::optional<int> count =
      options->image_count ? options->image_count : requested_image_count();
  if (options->show) {
    std::cout << "CAFETTO_NUM_IMAGES=" << (count ? text(*count) : "N") << ' '
              << (options->command.empty() ? "PROGRAM" : quoted(options->command)) << '\n';
    return 0;
  }
  if (!count) throw UsageError("the number of images is missing; give it with -n N");
  if (options->command.empty()) throw UsageError("the program to run is missing");
  return node::supervise(
      {.command = {locate(options->command[0]), options->command}, .image_count = *count});
}

}  // namespace
}  // namespace cafetto::tools

int main(int argc, char** argv) {
  return cafetto::tools::run_tool("cafrun", argc, argv, cafetto::tools::run);
}
