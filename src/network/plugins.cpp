#include "network/plugins.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <stdexcept>

#include "network/catalog.hpp"
#include "network/messaging.hpp"
#include "network/profiling_tool.hpp"
#include "node/shared_tables.hpp"
#include "os/modules.hpp"
#include "os/process.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace cafetto::network {
namespace {

std::filesystem::path plugin_folder() { return os::own_library_folder() / "cafetto"; }

const MpiFamily& choose_family(const Launcher& launcher, std::string_view transport) {
  const MpiFamily* linked = programs_mpi();
  if (linked != nullptr && launcher.family != nullptr && linked != launcher.family) {
    throw std::runtime_error(text("the program is linked to ", linked->title,
                                  ", but the launcher is ", launcher.family->title,
                                  "'s; start it with cafrun or with its own mpiexec"));
  }
  if (linked != nullptr) return *linked;
  if (launcher.family != nullptr) return *launcher.family;
  const bool speaks_pmi = std::getenv("PMI_FD") != nullptr;
  const auto serves = [&](const MpiFamily& mpi) { return find_plugin(transport, mpi) != nullptr; };
  return !serves(open_mpi()) || (speaks_pmi && serves(mpich())) ? mpich() : open_mpi();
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

// It must be the one that came with the MPI library in use.
void load_shmem_library() {
  if (os::global_symbol("pshmem_init") != nullptr) return;
  Dl_info mpi{};
  dladdr(os::global_symbol("PMPI_Query_thread"), &mpi);
  const auto library = std::filesystem::path(mpi.dli_fname).replace_filename("liboshmem.so.40");
  if (std::error_code ignored; !std::filesystem::exists(library, ignored)) {
    throw std::runtime_error(text("there is no ", library.string(),
                                  "; install an Open MPI that was built with OpenSHMEM"));
  }
  os::load_library(plugin_folder() / "shmem-no-static-data.so");
  os::load_library(library);
}

transport::Open* load_plugin(const Plugin& plugin) {
  return reinterpret_cast<transport::Open*>(
      os::load_symbol(plugin_folder() / plugin.file_name(), transport::open_symbol));
}

}  // namespace

const MpiFamily* programs_mpi() {
  // Decided once, before we load an MPI of our own.
  static const MpiFamily* const family = []() -> const MpiFamily* {
    if (os::global_symbol("PMPI_Query_thread") == nullptr) return nullptr;
    return os::global_symbol("ompi_mpi_comm_world") != nullptr ? &open_mpi() : &mpich();
  }();
  return family;
}

transport::Transport& open_transport(const Launcher& launcher, transport::Options options) {
  const Choice choice = choose_transport();
  const std::string& name = choice.transport;
  const MpiFamily& family = choose_family(launcher, name);
  const bool is_linked = programs_mpi() != nullptr;
  const Plugin& plugin = require_plugin(
      name, family, is_linked ? "the program is linked to" : "the launcher belongs to");
  if (os::global_symbol("ucp_init") == nullptr) quieten_ucx();
  if (!is_linked) load_mpi_library(family);
  if (plugin.name == "shmem") load_shmem_library();
  transport::Open* open = nullptr;
  try {
    open = load_plugin(plugin);
  } catch (const std::runtime_error&) {  // this host may lack UCX
    if (!choice.is_automatic) throw;
    open = load_plugin(*find_plugin("mpi", family));
  }
  options.is_automatic = choice.is_automatic;
  options.wants_direct_access = wants_direct_access();
  options.machine = std::hash<std::string>()(os::machine_identity());
  options.share_table = node::share_table;
  options.largest_segment = largest_segment(launcher.size != 0 ? launcher.size : max_images);
  provide_for_profiling_tool(options);
  transport::Transport& opened = *open(options);
  require_same_job(launcher, family, opened.rank(), opened.size());
  return opened;
}

}  // namespace cafetto::network
