#include "mpi_launch.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "network/catalog.hpp"
#include "os/modules.hpp"
#include "os/process.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace cafetto::tools {
namespace {

using network::MpiFamily;

struct Mpiexec {
  std::string path;
  const MpiFamily* family;
};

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
  return {path, family};
}

Mpiexec choose_mpiexec(const std::optional<LinkedMpi>& linked) {
  const std::string transport = text_setting(Setting::transport);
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
    if (family != nullptr && is_usable(*family)) return {path, family};
  }
  std::string titles;
  for (const MpiFamily& family : network::mpi_families()) {
    if (is_usable(family)) titles += text(titles.empty() ? "" : " or ", family.title);
  }
  throw std::runtime_error(text("the ", transport, " transport needs the mpiexec of ", titles,
                                "; install it, or name it in CAFETTO_MPIEXEC"));
}

// Open MPI passes on only the variables that it is told to.
Arguments variables_to_pass(Arguments names) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    const auto has_prefix = [&](const char* prefix) { return assignment.starts_with(prefix); };
    if (std::ranges::any_of(std::array{"CAFETTO_", "GFORTRAN_", "OMP_", "GOMP_", "GASNET_",
                                       "SHMEM_", "ARMCI_", "UCX_", "LD_LIBRARY_PATH="},
                            has_prefix)) {
      names.emplace_back(assignment.substr(0, assignment.find('=')));
    }
  }
  return names;
}

}  // namespace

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
    network::require_transport(name);
  } catch (const std::invalid_argument& error) {
    throw UsageError(text(error.what(), ", or none"));
  }
  setenv("CAFETTO_TRANSPORT", name.c_str(), 1);
}

Arguments mpiexec_command(const MpiJob& job) {
  const auto [path, family] = choose_mpiexec(job.linked);
  setenv(job_handle_variable, "mpi", 1);
  export_terminal_setting();
  std::string hosts;
  for (const Host& host : place_images(job.hosts, job.hosts.empty() ? 0 : job.image_count)) {
    hosts += text(hosts.empty() ? "" : ",", host.name, ":", host.slots);
  }
  // The images pin themselves, as they do under our own launcher.
  Arguments words{path, "-n", text(job.image_count), "--bind-to", "none"};
  if (!hosts.empty())
    words.insert(words.end(), {family == &network::mpich() ? "-hosts" : "-H", hosts});
  if (family == &network::open_mpi()) {
    setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 0);
    setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 0);
    words.insert(words.end(), {"--map-by", "slot:OVERSUBSCRIBE"});
    for (const std::string& name : variables_to_pass(job.passed_variables)) {
      words.insert(words.end(), {"-x", name});
    }
  }
  words.insert(words.end(), job.command.begin(), job.command.end());
  return words;
}

}  // namespace cafetto::tools
