#include "network/catalog.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>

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

}  // namespace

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
      text("unknown transport '", transport, "'; there are mpi, gasnet, shmem, armci"));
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
  const auto has_adapter = [](const char* folder) {
    std::error_code absent;
    return std::filesystem::directory_iterator(folder, absent) !=
           std::filesystem::directory_iterator();
  };
  return text_setting(Setting::transport) == "mpi" && std::getenv("OMPI_MCA_pml") == nullptr &&
         std::ranges::none_of(std::array{"/sys/class/infiniband", "/sys/class/cxi"}, has_adapter);
}

}  // namespace cafetto::network
