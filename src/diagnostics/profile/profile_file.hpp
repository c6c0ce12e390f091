// A profile's folder and files; docs/profiling.md gives the format.
#pragma once

#include <filesystem>

#include "diagnostics/profile/profile.hpp"

namespace cafetto::diagnostics {

// Makes the folder, and on image 1 removes an earlier run's files. Both throw if they cannot.
void prepare_profile_folder(const std::filesystem::path& folder);
void write_profile(const std::filesystem::path& folder, const Profile& profile);

}  // namespace cafetto::diagnostics
