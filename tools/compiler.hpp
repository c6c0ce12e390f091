// A Fortran compiler that Cafetto supports, and Cafetto's modules for it.
#pragma once

#include <filesystem>
#include <string>

#include "installation.hpp"
#include "os/process.hpp"

namespace cafetto::tools {

class Compiler {
 public:
  enum class Family { gfortran, flang };

  // Asks the compiler that `words` start what it is. Both throw if Cafetto does not support it.
  explicit Compiler(Arguments words);
  Compiler(Arguments words, Family family, const std::string& version);

  [[nodiscard]] os::Command command(const Arguments& arguments) const;
  [[nodiscard]] bool is_flang() const { return family_ == Family::flang; }
  [[nodiscard]] int major() const { return major_; }
  [[nodiscard]] std::string family_name() const { return is_flang() ? "flang" : "gfortran"; }
  [[nodiscard]] std::string name() const;

  // The installation's module files, or else ones built for this compiler in the user's cache.
  [[nodiscard]] std::filesystem::path module_folder() const;

  // Built in that cache too: the module prif, and prif.o with its procedures.
  [[nodiscard]] std::filesystem::path prif_folder() const;

 private:
  void accept(Family family, const std::string& version);
  // The folder in which the compiler has run with those arguments, and then those files.
  [[nodiscard]] std::filesystem::path cached_build(std::string_view what, Arguments arguments,
                                                   const Arguments& files) const;
  void build_in(const std::filesystem::path& folder, const Arguments& arguments) const;

  Arguments words_;
  Family family_ = Family::gfortran;
  int major_ = 0;
};

// The command whose zeroth argument is `program`.
os::Command command_of(const std::string& program, const Arguments& arguments);

// What a command printed on each stream, and its status.
struct Outcome {
  int status;
  std::string output;
  std::string messages;
};
Outcome outcome_of(const os::Command& command);

}  // namespace cafetto::tools
