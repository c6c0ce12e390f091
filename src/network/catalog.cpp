#include "network/catalog.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>
#include <vector>

#include "support/settings.hpp"
#include "support/text.hpp"

namespace cafetto::network {
namespace {

constexpr std::array plugins{
#include "plugin_rows.inc"
};

struct Library {
  std::string_view transport;
  std::string_view what_to_install;
};

constexpr std::array libraries{
    Library{"ucx", "an MPI, and UCX 1.11 or later with its development files (libucx-dev)"},
    Library{"mpi", "Open MPI or MPICH with its development files (libopenmpi-dev, libmpich-dev)"},
    Library{"gasnet", "an MPI, and GASNet-EX compiled with -fPIC in a place on PKG_CONFIG_PATH"},
    Library{"shmem", "Open MPI with OpenSHMEM and its development files (libopenmpi-dev)"},
    Library{"armci", "ARMCI-MPI and MPICH (libarmci-mpi-dev, libmpich-dev, mpich)"},
};

// "gasnet" covers "gasnet-udp".
bool covers(std::string_view general, std::string_view name) {
  return name == general || name.starts_with(text(general, "-"));
}

// ": REASON; REASON" for the missing plug-ins that would have served.
std::string reasons_for_absence(std::string_view transport, const MpiFamily* family) {
  std::string reasons;
  for (const Plugin& plugin : plugins) {
    const bool is_related = covers(transport, plugin.name) || covers(plugin.name, transport);
    const bool fits = family == nullptr || plugin.family.empty() || plugin.family == family->name;
    if (plugin.is_built || !is_related || !fits || reasons.ends_with(plugin.detail)) continue;
    reasons += text(reasons.empty() ? ": " : "; ", plugin.detail);
  }
  return reasons;
}

// The names of the RDMA adapters, Slingshot's too.
std::vector<std::string> adapters() {
  std::vector<std::string> names;
  for (const char* folder : {"/sys/class/infiniband", "/sys/class/cxi"}) {
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent))
      names.push_back(entry.path().filename());
  }
  return names;
}

// Omni-Path, True Scale, Slingshot and AWS's EFA, whose software is libfabric or PSM.
bool is_foreign_to_ucx(std::string_view adapter) {
  return std::ranges::any_of(std::array{"hfi", "qib", "cxi", "efa", "rdmap"},
                             [&](const char* prefix) { return adapter.starts_with(prefix); });
}

}  // namespace

Choice choose_transport() {
  if (std::string name = text_setting(Setting::transport); name != "auto")
    return {std::move(name), false, "CAFETTO_TRANSPORT names it"};
  const auto is_ucx = [](const Plugin& plugin) { return plugin.name == "ucx" && plugin.is_built; };
  if (std::ranges::none_of(plugins, is_ucx)) return {"mpi", true, "this build has no ucx"};
  for (const std::string& adapter : adapters()) {
    if (is_foreign_to_ucx(adapter))
      return {"mpi", true, text("the adapter ", adapter, " is better served by MPI")};
  }
  return {"ucx", true, "it is the fastest. If it does not reach all hosts, mpi takes over"};
}

void quieten_ucx() {
  setenv("UCX_LOG_FILE", "stderr", 0);
  setenv("UCX_WARN_UNUSED_ENV_VARS", "n", 0);
}

bool wants_direct_access() {
  const std::string setting = text_setting(Setting::rdma);
  return setting == "auto" ? !adapters().empty() : setting == "on";
}

std::string Plugin::title() const {
  for (const MpiFamily& mpi : mpi_families()) {
    if (family == mpi.name) return text(name, " (", mpi.title, ")");
  }
  return std::string(name);
}

std::string Plugin::file_name() const { return text("transport-", name, "-", family, ".so"); }

std::span<const Plugin> all_plugins() { return plugins; }

void require_transport(std::string_view transport) {
  const auto has_it = [&](const MpiFamily& mpi) { return find_plugin(transport, mpi) != nullptr; };
  if (std::ranges::any_of(mpi_families(), has_it)) return;
  for (const Library& library : libraries) {
    if (!covers(library.transport, transport)) continue;
    throw std::runtime_error(text("this Cafetto has no ", transport, " transport",
                                  reasons_for_absence(transport, nullptr), ". Install ",
                                  library.what_to_install, ", and build Cafetto again"));
  }
  throw std::invalid_argument(
      text("unknown transport '", transport, "'; there are ucx, mpi, gasnet, shmem, armci"));
}

const Plugin* find_plugin(std::string_view transport, const MpiFamily& family) {
  const auto* found = std::ranges::find_if(plugins, [&](const Plugin& plugin) {
    return plugin.is_built && covers(transport, plugin.name) && plugin.family == family.name;
  });
  return found == plugins.end() ? nullptr : found;
}

const Plugin& require_plugin(std::string_view transport, const MpiFamily& family,
                             std::string_view why_this_mpi) {
  if (const Plugin* plugin = find_plugin(transport, family)) return *plugin;
  require_transport(transport);
  throw std::runtime_error(text(why_this_mpi, " ", family.title, ", for which this Cafetto has no ",
                                transport, " transport", reasons_for_absence(transport, &family),
                                ". `cafetto info` lists the MPI of each transport"));
}

bool fault_tolerance_is_free() {
  return choose_transport().transport == "mpi" && std::getenv("OMPI_MCA_pml") == nullptr &&
         adapters().empty();
}

}  // namespace cafetto::network
