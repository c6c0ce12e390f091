#include "network/mpi_families.hpp"

#include <algorithm>
#include <array>

#ifndef CAFETTO_OPENMPI_LIBRARY
#define CAFETTO_OPENMPI_LIBRARY ""
#define CAFETTO_OPENMPI_LAUNCHER ""
#endif
#ifndef CAFETTO_MPICH_LIBRARY
#define CAFETTO_MPICH_LIBRARY ""
#define CAFETTO_MPICH_LAUNCHER ""
#endif

namespace cafetto::network {
namespace {

constexpr std::array open_mpi_libraries{"libmpi.so.40"};
constexpr std::array mpich_libraries{"libmpi.so.12", "libmpich.so.12"};

constexpr std::array families{
    MpiFamily{"openmpi", "Open MPI", open_mpi_libraries, CAFETTO_OPENMPI_LIBRARY,
              CAFETTO_OPENMPI_LAUNCHER},
    MpiFamily{"mpich", "MPICH", mpich_libraries, CAFETTO_MPICH_LIBRARY, CAFETTO_MPICH_LAUNCHER},
};

}  // namespace

bool MpiFamily::owns_library(const std::filesystem::path& library) const {
  const std::string file = library.filename();
  return std::ranges::any_of(library_names,
                             [&](const char* name) { return file.starts_with(name); });
}

std::filesystem::path MpiFamily::library_beside(const std::filesystem::path& program) const {
  for (const char* folder : {"lib", "lib64"}) {
    for (const char* library : library_names) {
      std::filesystem::path path = program.parent_path().parent_path() / folder / library;
      if (std::error_code ignored; std::filesystem::exists(path, ignored)) return path;
    }
  }
  return {};
}

const MpiFamily& open_mpi() { return families[0]; }
const MpiFamily& mpich() { return families[1]; }
std::span<const MpiFamily> mpi_families() { return families; }

const MpiFamily* family_of_library(const std::filesystem::path& library) {
  const auto* found =
      std::ranges::find_if(families, [&](const MpiFamily& f) { return f.owns_library(library); });
  return found == families.end() ? nullptr : found;
}

}  // namespace cafetto::network
