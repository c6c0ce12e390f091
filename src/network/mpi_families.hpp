// The MPI libraries that we know: Open MPI's family and MPICH's, each with one binary interface.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace cafetto::network {

struct MpiFamily {
  const char* name;
  const char* title;
  std::span<const char* const> library_names;
  const char* built_library;  // both empty if this build has no plug-in for it
  const char* built_launcher;

  [[nodiscard]] bool is_built() const { return *built_library != '\0'; }
  [[nodiscard]] bool owns_library(const std::filesystem::path& library) const;

  // The library of the installation whose bin folder holds `program`; empty if there is none.
  [[nodiscard]] std::filesystem::path library_beside(const std::filesystem::path& program) const;
};

const MpiFamily& open_mpi();
const MpiFamily& mpich();
std::span<const MpiFamily> mpi_families();

// Null if `library` is not an MPI library.
const MpiFamily* family_of_library(const std::filesystem::path& library);

}  // namespace cafetto::network
