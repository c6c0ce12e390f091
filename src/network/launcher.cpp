#include "network/launcher.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <stdexcept>

#include "os/files.hpp"
#include "os/process.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace cafetto::network {
namespace {

// The variables by which a kind of launcher tells a process its place.
struct Convention {
  const char* rank;
  const char* size;
  std::array<const char*, 2> job;  // these tell one launch from the next
};

constexpr Convention open_mpi_launch{
    "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", {"PMIX_NAMESPACE", ""}};
// MPICH's Hydra and gforker, and srun --mpi=pmi2.
constexpr Convention pmi_launch{"PMI_RANK", "PMI_SIZE", {"PMI_FD", ""}};
// Hydra with -pmi-port.
constexpr Convention pmi_port_launch{"PMI_ID", "", {"PMI_PORT", ""}};
// A batch script has SLURM_PROCID too, but is no step.
constexpr Convention slurm_launch{
    "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", {"SLURM_JOB_ID", "SLURM_STEP_ID"}};
// Any other PMIx server, such as prun's.
constexpr Convention pmix_launch{"PMIX_RANK", "", {"PMIX_NAMESPACE", ""}};

constexpr std::string_view taken = "taken";

std::string_view value_of(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

bool is_defined(const char* variable) { return !value_of(variable).empty(); }

int number_in(const char* variable) {
  constexpr long largest = std::numeric_limits<int>::max();
  return is_defined(variable)
             ? static_cast<int>(parse_number(value_of(variable), variable, 0, largest))
             : 0;
}

std::string fingerprint(const Convention& launch) {
  const std::string values = text(launch.rank, value_of(launch.rank), " ", value_of(launch.size),
                                  " ", value_of(launch.job[0]), " ", value_of(launch.job[1]));
  return text("[", std::hash<std::string>{}(values), "]");
}

bool has_pmi_socket() { return is_defined("PMI_FD") && os::is_socket(number_in("PMI_FD")); }

// Whether the variables are there, and no image has used them yet.
bool applies(const Convention& launch) {
  if (!is_defined(launch.rank)) return false;
  // Two launches by Hydra can have the same values, but an image does not pass its socket on.
  if (&launch == &pmi_launch && has_pmi_socket()) return true;
  return value_of(job_handle_variable).find(fingerprint(launch)) == std::string_view::npos;
}

Launcher launcher_of(const Convention& launch, const MpiFamily* family) {
  return {family, number_in(launch.rank), number_in(launch.size)};
}

// As when the user types a command into the shell of `srun --pty bash`, or of salloc.
bool runs_in_interactive_step() {
  return is_defined("SLURM_PTY_PORT") && number_in("SLURM_TASK_PID") != getpid();
}

}  // namespace

std::optional<Launcher> find_launcher() {
  // An mpiexec comes first, since it may start its daemons with srun.
  if (applies(open_mpi_launch)) return launcher_of(open_mpi_launch, &open_mpi());
  if (applies(pmi_port_launch) && is_defined("PMI_PORT")) {
    return launcher_of(pmi_port_launch, &mpich());
  }
  const int step_size = number_in(slurm_launch.size);
  const bool is_mpich = is_defined("MPI_LOCALNRANKS") || is_defined("MPI_UNIVERSE_SIZE");
  if (applies(pmi_launch) && (is_mpich || step_size == 0)) return launcher_of(pmi_launch, &mpich());
  if (step_size == 1 && runs_in_interactive_step()) return std::nullopt;
  if (step_size != 0 && applies(slurm_launch)) {
    return launcher_of(slurm_launch, nullptr);
  }
  if (applies(pmix_launch) && is_defined("PMIX_NAMESPACE"))
    return launcher_of(pmix_launch, nullptr);
  return std::nullopt;
}

bool has_allocation_of_several_hosts() {
  return number_in("SLURM_JOB_NUM_NODES") > 1 && !is_defined(job_handle_variable) &&
         !find_launcher();
}

// An MPI that cannot talk to the launcher takes each process for a job of its own.
void require_same_job(const Launcher& launcher, const MpiFamily& family, int rank, int size) {
  constexpr std::string_view advice =
      ": they do not match (with srun, try --mpi=pmix or --mpi=pmi2)";
  if (launcher.size != 0 && size != launcher.size) {
    throw std::runtime_error(text("the launcher started ", launcher.size, " processes, but ",
                                  family.title, " sees ", size, advice));
  }
  if (launcher.size == 0 && rank != launcher.rank) {
    throw std::runtime_error(text("the launcher started this process as rank ", launcher.rank,
                                  ", but for ", family.title, " it is rank ", rank, advice));
  }
}

void mark_launch_as_taken() {
  std::string handle(taken);
  for (const Convention& launch :
       {open_mpi_launch, pmi_launch, pmi_port_launch, slurm_launch, pmix_launch}) {
    if (is_defined(launch.rank)) handle += fingerprint(launch);
  }
  if (has_pmi_socket()) fcntl(number_in("PMI_FD"), F_SETFD, FD_CLOEXEC);
  setenv(job_handle_variable, handle.c_str(), 1);
}

void forget_enclosing_launch() {
  unsetenv(job_handle_variable);
  const auto is_present = [](const Convention& launch) { return is_defined(launch.rank); };
  if (std::ranges::none_of(std::array{open_mpi_launch, pmi_launch, pmi_port_launch, pmix_launch},
                           is_present)) {
    return;
  }
  constexpr std::array launchers_own{
      "PMI_",  "PMIX_",        "HYDI_",         "MPI_LOCAL",     "MPI_UNIVERSE_SIZE", "MPI_APPNUM",
      "OMPI_", "OMPI_MCA_ess", "OMPI_MCA_orte", "OMPI_MCA_pmix", "PRTE_LAUNCHED",     "OPAL_USER_"};
  constexpr std::array users_own{"PMIX_MCA_", "OMPI_MCA_", "OMPI_ALLOW_", "OMPI_MCA_orte_rsh_"};
  for (const std::string& name : os::variable_names()) {
    const auto longest_match = [&](const auto& prefixes) {
      std::size_t longest = 0;
      for (const std::string_view prefix : prefixes) {
        if (name.starts_with(prefix)) longest = std::max(longest, prefix.size());
      }
      return longest;
    };
    if (longest_match(launchers_own) > longest_match(users_own)) unsetenv(name.c_str());
  }
}

}  // namespace cafetto::network
