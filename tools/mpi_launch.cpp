#include "mpi_launch.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "network/catalog.hpp"
#include "network/launcher.hpp"
#include "os/modules.hpp"
#include "os/process.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace cafetto::tools {
namespace {

using network::MpiFamily;

// The name of the real file usually tells, and saves running it.
const MpiFamily* family_of_launcher(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::string name = std::filesystem::canonical(path, ignored).filename();
  if (name.find("hydra") != std::string::npos) return &network::mpich();
  if (name == "orterun") return &network::open_mpi();
  const std::string version = os::output_of({path, {path, "--version"}});
  if (version.find("HYDRA") != std::string::npos) return &network::mpich();
  return version.find("Open") != std::string::npos ? &network::open_mpi() : nullptr;
}

Mpiexec chosen_by_user(const std::string& name, const std::optional<LinkedMpi>& linked) {
  const std::string path = find_program(name);
  if (path.empty())
    throw std::runtime_error(text("CAFETTO_MPIEXEC: there is no program '", name, "'"));
  const MpiFamily* family = family_of_launcher(path);
  if (family == nullptr) {
    throw std::runtime_error(
        text("CAFETTO_MPIEXEC: '", name, "' is not Open MPI's or MPICH's mpiexec"));
  }
  if (linked && linked->family != family) {
    throw std::runtime_error(text("the program is linked to ", linked->family->title,
                                  ", but CAFETTO_MPIEXEC is ", family->title, "'s launcher"));
  }
  return {{path}, family};
}

Mpiexec choose_mpiexec(const std::optional<LinkedMpi>& linked) {
  const std::string transport = network::choose_transport().transport;
  network::require_transport(transport);
  if (linked) network::require_plugin(transport, *linked->family, "the program is linked to");
  if (const std::string name = text_setting(Setting::mpiexec); !name.empty()) {
    Mpiexec chosen = chosen_by_user(name, linked);
    network::require_plugin(transport, *chosen.family, "CAFETTO_MPIEXEC belongs to");
    return chosen;
  }
  const auto is_usable = [&](const MpiFamily& family) {
    return network::find_plugin(transport, family) != nullptr &&
           (!linked || linked->family == &family);
  };
  Arguments candidates;
  if (linked) {
    candidates.push_back(linked->library.parent_path().parent_path() / "bin/mpiexec");
    if (linked->family->is_built() && linked->library.parent_path().filename() != "lib") {
      candidates.emplace_back(linked->family->built_launcher);  // a distribution's own layout
    }
  }
  candidates.emplace_back("mpiexec");
  for (const MpiFamily& family : network::mpi_families()) {
    candidates.push_back(text("mpiexec.", family.name));
    candidates.emplace_back(family.built_launcher);
  }
  for (const std::string& candidate : candidates) {
    const std::string path = find_program(candidate);
    const MpiFamily* family = path.empty() ? nullptr : family_of_launcher(path);
    if (family != nullptr && is_usable(*family)) return {{path}, family};
  }
  std::string titles;
  for (const MpiFamily& family : network::mpi_families()) {
    if (is_usable(family)) titles += text(titles.empty() ? "" : " or ", family.title);
  }
  throw std::runtime_error(text("the ", transport, " transport needs the mpiexec of ", titles,
                                "; install it, or name it in CAFETTO_MPIEXEC"));
}

// Open MPI passes only the variables that it is told to, and its own, on to other hosts.
Arguments variables_to_pass(Arguments names) {
  for (std::string& name : os::variable_names()) {
    const bool is_hosts_own =
        is_any_of(name,
                  {"", "_", "DISPLAY", "HOST", "HOSTNAME", "TMPDIR", "CUDA_VISIBLE_DEVICES"}) ||
        starts_with_any(name, {"SSH_", "XDG_", "SLURM", "SBATCH_", "PBS_", "LSB_", "SGE_"});
    if (!is_hosts_own && !starts_with_any(name, {"OMPI_", "PRTE_", "PMIX_"}) &&
        !has_any(names, {name})) {
      names.push_back(std::move(name));
    }
  }
  return names;
}

std::string in_lower_case(std::string word) {
  for (char& letter : word)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return word;
}

// Whether the value says one of these, and perhaps that there may be more images than cores.
bool says_any_of(const std::string& value, std::initializer_list<std::string_view> choices) {
  std::string word = in_lower_case(value);
  for (const std::string_view modifier : {":oversubscribe", ":overload-allowed", ":if-supported"}) {
    if (word.ends_with(modifier)) word.resize(word.size() - modifier.size());
  }
  return word.empty() || is_any_of(word, choices);
}

// Unless the user asks for more, consecutive images fill each host and pin themselves, as they do
// under our own launcher.
Arguments mapping_options(const Mapping& mapping, const MpiFamily& family,
                          const std::vector<Host>& hosts) {
  const bool is_open_mpi = &family == &network::open_mpi();
  Arguments words;
  if (!mapping.needs_mpiexec()) {
    words = {"--bind-to", "none"};
  } else {
    setenv("CAFETTO_PIN", "off", 1);
    if (!mapping.bind_to.empty()) words = {"--bind-to", mapping.bind_to};
    if (is_open_mpi && mapping.uses_hardware_threads) words.emplace_back("--use-hwthread-cpus");
  }
  if (is_open_mpi) {
    std::string map_by = mapping.map_by;
    if (map_by.empty() || map_by.starts_with(':')) map_by.insert(0, "slot");
    if (in_lower_case(map_by).find("oversubscribe") == std::string::npos)
      map_by += ":OVERSUBSCRIBE";
    extend(words, {"--map-by", map_by});
    if (!mapping.rank_by.empty()) extend(words, {"--rank-by", mapping.rank_by});
  } else if (!says_any_of(mapping.rank_by, {"slot", "core", "fill"})) {
    throw UsageError(text("MPICH's mpiexec has nothing like --rank-by ", mapping.rank_by));
  } else if (says_any_of(mapping.map_by, {"node"}) && !says_any_of(mapping.map_by, {})) {
    const auto is_in_turn = [&](const Host& host) { return host.slots >= hosts.front().slots - 1; };
    if (!std::ranges::is_sorted(hosts, std::greater{}, &Host::slots) ||
        !std::ranges::all_of(hosts, is_in_turn)) {
      throw UsageError("MPICH's mpiexec can --map-by node only if the hosts have equal shares");
    }
    extend(words, {"-ppn", "1"});  // Hydra's -map-by is about the parts of one machine
  } else if (!says_any_of(mapping.map_by, {"slot", "core"})) {
    extend(words, {"-map-by", mapping.map_by});
  }
  return words;
}

}  // namespace

bool Mapping::needs_mpiexec() const {
  return !says_any_of(map_by, {"slot", "core", "node"}) ||
         !says_any_of(rank_by, {"slot", "core", "fill", "node"}) ||
         !says_any_of(bind_to, {"none", "core"});
}

std::optional<LinkedMpi> mpi_linked_to(const std::string& program) {
  const std::string path = find_program(program);
  if (path.empty()) return std::nullopt;
  for (const std::filesystem::path& library : os::libraries_of(path)) {
    if (const MpiFamily* family = network::family_of_library(library)) {
      std::error_code ignored;
      return LinkedMpi{family, std::filesystem::canonical(library, ignored)};
    }
  }
  return std::nullopt;
}

void choose_transport(const std::string& name) {
  try {
    if (name != "auto") network::require_transport(name);
  } catch (const std::invalid_argument& error) {
    throw UsageError(text(error.what(), ", or none"));
  }
  setenv("CAFETTO_TRANSPORT", name.c_str(), 1);
}

Mpiexec mpiexec_command(const MpiJob& job) {
  network::forget_enclosing_launch();
  auto [words, family] = choose_mpiexec(job.linked);
  export_terminal_setting();
  network::quieten_ucx();
  const std::vector<Host> placed = place_images(job.hosts, job.hosts.empty() ? 0 : job.image_count);
  std::string hosts;
  for (const Host& host : placed) {
    hosts += text(hosts.empty() ? "" : ",", host.name, ":", host.slots);
  }
  extend(words, {"-n", text(job.image_count)});
  extend(words, mapping_options(job.mapping, *family, placed));
  if (!hosts.empty())
    words.insert(words.end(), {family == &network::mpich() ? "-hosts" : "-H", hosts});
  if (family == &network::open_mpi()) {
    setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 0);
    setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 0);
    // With it, Open MPI 5 survives a killed image. All ranks must agree, so they cannot choose.
    if (!job.linked && network::fault_tolerance_is_free()) setenv("OMPI_MCA_mpi_ft_enable", "1", 0);
    for (const std::string& name : variables_to_pass(job.passed_variables)) {
      words.insert(words.end(), {"-x", name});
    }
  }
  return {words, family};
}

}  // namespace cafetto::tools
