#include "network/plugins.hpp"

#include <cstdlib>
#include <stdexcept>

#include "os/modules.hpp"
#include "os/process.hpp"
#include "support/text.hpp"

namespace cafetto::network {
namespace {

int count_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? 0 : static_cast<int>(std::strtol(value, nullptr, 10));
}

const MpiFamily& choose_family(const Launcher& launcher) {
  const MpiFamily* linked = programs_mpi();
  if (linked != nullptr && launcher.family != nullptr && linked != launcher.family) {
    throw std::runtime_error(text("the program is linked to ", linked->title,
                                  ", but the launcher is ", launcher.family->title,
                                  "'s; start it with cafrun or with its own mpiexec"));
  }
  if (linked != nullptr) return *linked;
  if (launcher.family != nullptr) return *launcher.family;
  const bool speaks_pmi = std::getenv("PMI_FD") != nullptr;
  return !open_mpi().is_built() || (speaks_pmi && mpich().is_built()) ? mpich() : open_mpi();
}

// The launcher's daemon is among our ancestors, and its library lies beside it.
void load_mpi_library(const MpiFamily& family) {
  for (const std::filesystem::path ancestor : os::ancestor_programs()) {
    const std::string name = ancestor.filename();
    if (!name.starts_with("orte") && !name.starts_with("prte") && !name.starts_with("hydra"))
      continue;
    const std::filesystem::path library = family.library_beside(ancestor);
    if (!library.empty()) return os::load_library(library);
    break;
  }
  std::error_code ignored;
  const std::filesystem::path built = family.built_library;
  os::load_library(std::filesystem::exists(built, ignored) ? built : built.filename());
}

}  // namespace

std::optional<Launcher> find_launcher() {
  if (const int size = count_in("OMPI_COMM_WORLD_SIZE")) return Launcher{&open_mpi(), size};
  const int step_size = count_in("SLURM_STEP_NUM_TASKS");
  const bool is_hydra = std::getenv("MPI_LOCALNRANKS") != nullptr;
  const int pmi_size = count_in("PMI_SIZE");
  if (pmi_size != 0 && (is_hydra || step_size == 0)) return Launcher{&mpich(), pmi_size};
  // A step of one task may be an interactive shell, in which a program starts its own images.
  if (step_size > 1) return Launcher{nullptr, step_size};
  return std::nullopt;
}

const MpiFamily* programs_mpi() {
  // Decided once, before we load an MPI of our own.
  static const MpiFamily* const family = []() -> const MpiFamily* {
    if (os::global_symbol("PMPI_Init") == nullptr) return nullptr;
    return os::global_symbol("ompi_mpi_comm_world") != nullptr ? &open_mpi() : &mpich();
  }();
  return family;
}

transport::Transport& open_transport(const Launcher& launcher, const transport::Options& options) {
  const MpiFamily& family = choose_family(launcher);
  if (!family.is_built()) {
    throw std::runtime_error(text("this Cafetto was built without ", family.title,
                                  "; install its development files and build Cafetto again"));
  }
  if (programs_mpi() == nullptr) load_mpi_library(family);
  const std::filesystem::path plugin =
      os::own_library_folder() / "cafetto" / text("transport-", family.name, ".so");
  auto* open = reinterpret_cast<transport::Open*>(os::load_symbol(plugin, transport::open_symbol));
  transport::Transport& opened = *open(options);
  if (opened.size() != launcher.size) {
    throw std::runtime_error(text("the launcher started ", launcher.size, " processes, but ",
                                  family.title, " sees ", opened.size(),
                                  ": they do not match (with srun, try --mpi=pmix or --mpi=pmi2)"));
  }
  return opened;
}

}  // namespace cafetto::network
