// One source file on its way through the translator.
#pragma once

#include <optional>
#include <string>

#include "compiler.hpp"
#include "scratch.hpp"

namespace cafetto::tools {

// Set by `caf --emit`: print the translation, and compile nothing.
constexpr const char* emit_variable = "_CAFETTO_EMIT";

// Set by `caf -fopt-info-coarray`.
constexpr const char* opt_info_variable = "_CAFETTO_OPT_INFO";

// Set by `caf --check`.
constexpr const char* check_variable = "_CAFETTO_NOTE_ACCESSES";

// Ends the stand-in with the status of a step that has already said what is wrong.
struct StepFailed {
  int status;
};

// The file that the driver names, which may be one that can be read only once.
class Source {
 public:
  explicit Source(const std::string& argument);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string path() const { return copy_ ? copy_->path() : name_; }
  [[nodiscard]] bool has_suffix(std::initializer_list<std::string_view> suffixes) const;

  // The argument under which a compiler finds the file unread.
  [[nodiscard]] std::string restore() const;

 private:
  std::string name_;
  std::optional<MemoryFile> copy_;
};

// How the compiler would read the source.
struct Dialect {
  // From the options that both compilers spell alike.
  Dialect(const Arguments& arguments, bool fixed_by_suffix);

  bool fixed_form;
  std::string line_length = "72";
  bool openmp;  // Lines that begin with !$ count, as they do under -fopenmp-simd too.
  bool backslash;
  bool d_lines_as_code;
  Arguments folders;  // for modules and INCLUDE files
};

struct Translation {
  std::string text;
  Arguments includes;
};

// `preprocessor` prints the text to translate, if that is not the source's own. `name` is the
// user's for it. Gives nothing if the file needs no translation, and does not return to `--emit`.
std::optional<Translation> translate(const Compiler& compiler, const Source& source,
                                     const std::string& name, const Dialect& dialect,
                                     const std::optional<os::Command>& preprocessor);

// For -save-temps: writes STEM.translated.f90, or .f for fixed form, and gives that name.
std::string save_translation(const std::string& stem, const Dialect& dialect,
                             const std::string& text);

}  // namespace cafetto::tools
