// cafrun: starts the images of a coarray program.
#include <cstdlib>
#include <iostream>
#include <optional>
#include <utility>

#include "installation.hpp"
#include "mpi_launch.hpp"
#include "mpi_watch.hpp"
#include "network/launcher.hpp"
#include "node/supervisor.hpp"
#include "shepherd.hpp"
#include "shepherd_protocol.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace cafetto::tools {
namespace {

constexpr std::string_view usage = R"(Usage: cafrun -n N [OPTIONS] PROGRAM [ARGUMENTS]

Runs N images of a coarray program. Standard input goes to image 1.

  -n N, -np N            the number of images
  --hosts A,B:4          the machines to run on, each with a number of images if you like
  --hostfile FILE        the same from a file, with lines such as "a" or "b slots=4"
  --images-per-node K    split each machine into nodes of K images, joined by the network
  --transport NAME       auto, ucx, mpi, gasnet, shmem or armci; none for one machine
  --check                report data races and collectives that do not match
  --profile DIR          record where the time goes, for `cafetto report DIR`
  --debug-image K        run image K under gdb
  --tag-output           begin each line of output with its image
  -x NAME[=VALUE]        set an environment variable for the images
  --bind-to none         do not pin images to cores
  -s, --show             print what would run instead of running it
  -h, --help             print this text
  -v, --version          print the version
  -w, --wraps            print what starts the images

--map-by, --rank-by, --bind-to and --mca KEY VALUE are passed on to mpiexec. Options
that it needs and Cafetto does not, such as --oversubscribe, are accepted.
)";

struct Options {
  std::optional<int> image_count;
  bool show = false;
  std::vector<Host> hosts;
  std::string transport;
  Mapping mapping;
  Arguments passed_variables;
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

  void require_no_value() const {
    if (attached_) throw UsageError(text(option_, " takes no value"));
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

int parse_count(std::string_view value, std::string_view what) {
  try {
    return static_cast<int>(parse_number(value, what, 1, max_images));
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
}

void export_variable(const std::string& assignment, Options& options) {
  const std::size_t equals = assignment.find('=');
  const std::string name = assignment.substr(0, equals);
  if (equals != std::string::npos) setenv(name.c_str(), assignment.substr(equals + 1).c_str(), 1);
  if (std::getenv(name.c_str()) != nullptr) options.passed_variables.push_back(name);
}

// Returns false if the option does not say where or how to run.
bool take_placement_option(std::string_view option, Words& words, Options& options) {
  if (is_any_of(option, {"--hosts", "-hosts", "--host", "-host", "-H"})) {
    options.hosts = parse_host_list(words.value());
  } else if (is_any_of(option,
                       {"--hostfile", "-hostfile", "--machinefile", "-machinefile", "-f"})) {
    options.hosts = read_host_file(words.value());
  } else if (option == "--images-per-node") {
    const int count = parse_count(words.value(), "the number of images per node");
    setenv("CAFETTO_IMAGES_PER_NODE", text(count).c_str(), 1);
  } else if (option == "--transport") {
    options.transport = words.value();
    if (options.transport != "none") choose_transport(options.transport);
  } else {
    return false;
  }
  return true;
}

// Returns false if the option is not one for finding bugs or slow lines.
bool take_diagnostic_option(std::string_view option, Words& words) {
  if (option == "--check") {
    setenv("CAFETTO_CHECK", "on", 1);
  } else if (option == "--profile") {
    const std::string folder = words.value();
    if (folder.empty() || folder.starts_with('-')) throw UsageError("--profile needs a folder");
    setenv("CAFETTO_PROFILE", std::filesystem::absolute(folder).c_str(), 1);
  } else if (option == "--debug-image") {
    setenv("CAFETTO_DEBUG_IMAGE", text(parse_count(words.value(), "the image to debug")).c_str(),
           1);
  } else if (is_any_of(option, {"--tag-output", "-tag-output", "-prepend-rank"})) {
    setenv("CAFETTO_TAG_OUTPUT", "on", 1);
  } else {
    return false;
  }
  return true;
}

void check_diagnostic_options(int image_count) {
  if (flag_setting(Setting::check) && !text_setting(Setting::profile).empty()) {
    throw UsageError("--check would distort the profile; do one at a time");
  }
  const long debugged = number_setting(Setting::debug_image);
  if (debugged > image_count) {
    throw UsageError(text("there is no image ", debugged, " to debug among ", image_count));
  }
  if (debugged != 0) setenv("CAFETTO_NETWORK_TIMEOUT", "0", 1);
}

// Returns false if the option is none of those that scripts written for mpiexec commonly pass.
bool take_mpi_option(std::string_view option, Words& words, Options& options) {
  const std::string_view name = option.substr(option.starts_with("--") ? 2 : 1);
  if (name == "x") {
    export_variable(words.value(), options);
  } else if (is_any_of(name, {"env", "genv"})) {
    const std::string variable = words.value();
    export_variable(text(variable, "=", words.value()), options);
  } else if (name == "bind-to") {
    options.mapping.bind_to = words.value();
    setenv("CAFETTO_PIN", options.mapping.bind_to == "none" ? "off" : "on", 1);
  } else if (is_any_of(name, {"mca", "gmca"})) {
    const std::string key = words.value();
    export_variable(text("OMPI_MCA_", key, "=", words.value()), options);
  } else if (is_any_of(name, {"wdir", "wd"})) {
    std::filesystem::current_path(words.value());
  } else if (name == "map-by") {
    options.mapping.map_by = words.value();
  } else if (name == "rank-by") {
    options.mapping.rank_by = words.value();
  } else if (name == "use-hwthread-cpus") {
    options.mapping.uses_hardware_threads = true;
  } else {
    return is_any_of(name, {"oversubscribe", "allow-run-as-root", "q", "quiet",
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
      options.image_count = parse_count(words.value(), "the number of images");
    } else if (is_any_of(option, {"-s", "--show"})) {
      options.show = true;
    } else if (is_any_of(option, {"-h", "--help"})) {
      std::cout << usage;
      return std::nullopt;
    } else if (is_any_of(option, {"-v", "-V", "--version"})) {
      std::cout << "cafrun (Cafetto) " << version() << '\n';
      return std::nullopt;
    } else if (is_any_of(option, {"-w", "--wraps"})) {
      std::cout
          << "cafrun starts the images of one machine itself, and wraps mpiexec for the rest\n";
      return std::nullopt;
    } else if (!take_placement_option(option, words, options) &&
               !take_diagnostic_option(option, words) && !take_mpi_option(option, words, options)) {
      throw UsageError(text("unknown option ", option));
    }
    words.require_no_value();
  }
  options.command = words.rest();
  std::erase(options.command, "--reenable-auto-cleanup");  // OpenCoarrays takes it anywhere
  return options;
}

// As with mpiexec, a program in the current folder needs no "./".
std::string locate(const std::string& program) {
  const bool is_here =
      program.find('/') == std::string::npos && !find_program("./" + program).empty();
  return is_here ? "./" + program : program;
}

// Nothing if our own supervisor can run the job.
std::optional<Mpiexec> plan_mpiexec(const Options& options, int count) {
  const bool needs_network =
      !options.hosts.empty() || number_setting(Setting::images_per_node) != 0;
  if (options.transport == "none") {
    if (needs_network) throw UsageError("several nodes need a transport");
    if (options.mapping.needs_mpiexec()) {
      throw UsageError(
          "only mpiexec knows this --map-by, --rank-by or --bind-to, and it needs a transport");
    }
    return std::nullopt;
  }
  const std::optional<LinkedMpi> linked = mpi_linked_to(options.command[0]);
  if (!needs_network && !options.mapping.needs_mpiexec() && options.transport.empty() &&
      !network::has_allocation_of_several_hosts() && !(linked && linked->family->is_built())) {
    return std::nullopt;
  }
  // On other hosts the program need not exist here.
  if (options.hosts.empty() && find_program(options.command[0]).empty()) {
    throw os::StartError(options.command[0], ENOENT);
  }
  return mpiexec_command({count, options.hosts, options.mapping, options.passed_variables, linked});
}

int run(const Arguments& arguments) {
  std::optional<Options> options = parse(arguments);
  if (!options) return 0;
  const std::optional<int> count =
      options->image_count ? options->image_count : requested_image_count();
  Arguments& command = options->command;
  if (options->show && (!count || command.empty())) {
    std::cout << "CAFETTO_NUM_IMAGES=N PROGRAM\n";
    return 0;
  }
  if (!count) throw UsageError("the number of images is missing; give it with -n N");
  if (command.empty()) throw UsageError("the program to run is missing");
  check_diagnostic_options(*count);
  command[0] = locate(command[0]);
  const std::optional<Mpiexec> mpiexec = plan_mpiexec(*options, *count);
  if (options->show) {
    // Without the shepherds, so that it can be run by itself.
    std::cout << (mpiexec ? quoted(mpiexec->words) : text("CAFETTO_NUM_IMAGES=", *count)) << ' '
              << quoted(command) << '\n';
    return 0;
  }
  if (mpiexec) return run_and_watch(*mpiexec, command, *count);
  return node::supervise({.command = {command[0], command}, .image_count = *count});
}

}  // namespace
}  // namespace cafetto::tools

int main(int argc, char** argv) {
  using namespace cafetto::tools;
  // Not as a tool, or each would repeat cafrun's warnings.
  if (argc > 1 && argv[1] == shepherd_option) return run_shepherd({argv + 2, argv + argc});
  return run_tool("cafrun", argc, argv, run);
}
