#include "stand_ins/translation.hpp"

#include <cstdlib>
#include <sstream>

#include "os/error.hpp"
#include "os/files.hpp"

namespace cafetto::tools {
namespace {

constexpr int needs_no_translation = 3;
constexpr const char* standard_input = "<stdin>";

Arguments options_for(const Dialect& dialect) {
  Arguments options{dialect.fixed_form ? "--fixed" : "--free"};
  if (dialect.fixed_form) extend(options, {"--line-length", dialect.line_length});
  if (dialect.openmp) options.emplace_back("--openmp");
  if (dialect.backslash) options.emplace_back("--backslash");
  if (dialect.d_lines_as_code) options.emplace_back("--d-lines-as-code");
  for (const std::string& folder : dialect.folders) extend(options, {"-I", folder});
  return options;
}

Arguments lines_of(const std::string& contents) {
  Arguments lines;
  std::istringstream stream(contents);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace

Source::Source(const std::string& argument) : name_(argument == "-" ? standard_input : argument) {
  if (argument == "-") {
    copy_.emplace(os::read_available(STDIN_FILENO));
  } else if (access(argument.c_str(), R_OK) != 0) {
    os::throw_errno("read " + argument);
  } else if (!std::filesystem::is_regular_file(argument) || argument == "/dev/stdin") {
    copy_.emplace(os::read_file(argument));
  }
}

bool Source::has_suffix(std::initializer_list<std::string_view> suffixes) const {
  return is_any_of(std::filesystem::path(name_).extension().string(), suffixes);
}

std::string Source::restore() const {
  if (!copy_) return name_;
  dup2(copy_->descriptor(), STDIN_FILENO);
  return "-";
}

Dialect::Dialect(const Arguments& arguments, bool fixed_by_suffix)
    : fixed_form(has_any(arguments, {"-ffixed-form", "-ffree-form"})
                     ? is_switched_on(arguments, "-ffixed-form", "-ffree-form")
                     : fixed_by_suffix),
      openmp(is_switched_on(arguments, "-fopenmp", "-fno-openmp") ||
             is_switched_on(arguments, "-fopenmp-simd", "-fno-openmp-simd")),
      backslash(is_switched_on(arguments, "-fbackslash", "-fno-backslash")),
      d_lines_as_code(is_switched_on(arguments, "-fd-lines-as-code", "-fd-lines-as-comments")) {
  for (const std::string& length : suffixes_of(arguments, "-ffixed-line-length"))
    line_length = length.substr(1) == "none" ? "0" : length.substr(1);
}

std::optional<Translation> translate(const Compiler& compiler, const Source& source,
                                     const std::string& name, const Dialect& dialect,
                                     const std::optional<os::Command>& preprocessor) {
  const bool emits = std::getenv(emit_variable) != nullptr;
  const Outcome preprocessed = preprocessor ? outcome_of(*preprocessor) : Outcome{};
  if (preprocessed.status != 0) {
    os::write_all(STDERR_FILENO, preprocessed.messages);
    throw StepFailed{preprocessed.status};
  }
  const MemoryFile input(preprocessed.output);
  const MemoryFile output;
  const MemoryFile includes;
  Arguments options = options_for(dialect);
  if (emits) options.emplace_back("--no-line-markers");
  if (std::getenv(check_variable) != nullptr) options.emplace_back("--check");
  if (std::getenv(opt_info_variable) != nullptr) options.emplace_back("--opt-info");
  extend(options,
         {"--compiler", compiler.family_name(), "--name", name, "--list-includes", includes.path(),
          preprocessor ? input.path() : source.path(), "-o", output.path()});
  const int status =
      os::wait_for(os::spawn(command_of(library_folder() / "cafetto/cafetto-translate", options)));
  // Otherwise the compiler preprocesses the file again, and gives these warnings itself.
  if (status != needs_no_translation) os::write_all(STDERR_FILENO, preprocessed.messages);
  if (status == EXIT_FAILURE) throw StepFailed{status};
  if (status != 0 && status != needs_no_translation)
    throw std::runtime_error(text("the translator ended with status ", status, " on ", name));
  if (emits) {
    if (!os::write_all(STDOUT_FILENO, os::read_file(status == 0 ? output.path() : source.path())))
      os::throw_errno("print the translation");
    std::exit(EXIT_SUCCESS);
  }
  if (status == needs_no_translation) return {};
  return Translation{output.contents(), lines_of(includes.contents())};
}

std::string save_translation(const std::string& stem, const Dialect& dialect,
                             const std::string& text) {
  std::string path = stem + (dialect.fixed_form ? ".translated.f" : ".translated.f90");
  os::replace_file(path, text);
  return path;
}

}  // namespace cafetto::tools
