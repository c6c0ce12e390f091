// The Fortran compiler that caf runs, and what Cafetto adds for it.
#pragma once

#include <filesystem>
#include <string>

#include "installation.hpp"
#include "os/process.hpp"

namespace cafetto::tools {

class Compiler {
 public:
  // Asks the compiler what it is. Throws if Cafetto does not support it.
  Compiler();

  [[nodiscard]] os::Command command(const Arguments& arguments) const;
  [[nodiscard]] std::string coarray_flag() const {
    return is_flang_ ? "-fcoarray" : "-fcoarray=lib";
  }

  // These go before the user's libraries, so that our MPI_Init is found before MPI's.
  [[nodiscard]] Arguments link_flags() const;

  // The installation's module files, or else ones built for this compiler in the user's cache.
  // Empty if there is nowhere to build them.
  [[nodiscard]] std::filesystem::path module_folder() const;

  [[nodiscard]] bool has_coarrays() const { return !is_flang_; }
  [[nodiscard]] bool can_inline_access() const;

  // Throws if the file holds coarray code from a gfortran with another interface.
  void check_object(const std::string& path) const;

 private:
  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool build_modules(const std::filesystem::path& folder) const;

  Arguments words_;
  bool is_flang_ = false;
  int major_ = 0;
};

// Runs a command without its output; returns true if it succeeded.
bool succeeds_silently(const os::Command& command);

}  // namespace cafetto::tools
