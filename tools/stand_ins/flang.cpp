#include <algorithm>
#include <cctype>
#include <fstream>

#include "os/error.hpp"
#include "stand_ins/stand_ins.hpp"
#include "stand_ins/translation.hpp"

namespace cafetto::tools {
namespace {

// Flang obeys directives in every file, INCLUDE files too. Starting it is slow, so we look first.
bool may_have_directives(const Source& source) {
  std::ifstream file(source.path());
  for (std::string line; std::getline(file, line);) {
    std::erase_if(line, [](unsigned char c) { return std::isspace(c) != 0; });
    std::ranges::transform(line, line.begin(), [](unsigned char c) { return std::tolower(c); });
    if (starts_with_any(line, {"include'", "include\""})) return true;
    const bool is_line_marker = line.starts_with("#line") || line.find_first_of("0123456789") == 1;
    if (line.starts_with('#') && !is_line_marker) return true;
  }
  return false;
}

bool needs_preprocessing(const Arguments& options, const Source& source) {
  const bool has_macros = has_any(options, {"-cpp", "-nocpp"})
                              ? is_switched_on(options, "-cpp", "-nocpp")
                              : source.has_suffix({".F", ".FOR", ".fpp", ".FPP", ".F90", ".F95",
                                                   ".F03", ".F08", ".F18"});
  return has_macros || may_have_directives(source);
}

Dialect flang_dialect(const Arguments& options, const Source& source, const std::string& flang) {
  Dialect dialect(options,
                  source.has_suffix({".f", ".f77", ".ff", ".for", ".fpp", ".F", ".FOR", ".FPP"}));
  for (const char* option : {"-I", "-module-dir", "-fintrinsic-modules-path"})
    extend(dialect.folders, values_of(options, option));
  dialect.folders.push_back(std::filesystem::path(flang).parent_path().parent_path() /
                            "include/flang");
  return dialect;
}

Arguments flags_for(const Dialect& dialect) {
  return {dialect.fixed_form ? "-ffixed-form" : "-ffree-form",
          "-ffixed-line-length=" + dialect.line_length,
          dialect.backslash ? "-fbackslash" : "-fno-backslash"};
}

}  // namespace

// The arguments end with `-x LANGUAGE FILE`.
int stand_in_for_flang(const Arguments& given) {
  Arguments arguments = expand_response_files(given);
  const Arguments resources = values_of(arguments, "-resource-dir");
  if (resources.empty() || arguments.front() != "-fc1")
    throw std::runtime_error("only a compiler's driver may run this program");
  const std::string flang = os::ancestor_programs().at(0);  // The driver is its own front end.
  std::erase(arguments, "-fcoarray");
  const Arguments languages = values_of(arguments, "-x");
  if (has_any(arguments, {"-E"}) || languages.empty() || !languages.back().starts_with("f95"))
    os::execute(command_of(flang, arguments));

  const Compiler compiler({flang}, Compiler::Family::flang,
                          std::filesystem::path(resources.back()).filename());
  const Source source(arguments.back());
  arguments.pop_back();
  extend(arguments, {"-I", compiler.module_folder()});
  Dialect dialect = flang_dialect(arguments, source, flang);

  std::optional<os::Command> preprocessor;
  const Arguments as_written = flags_for(dialect);
  if (needs_preprocessing(arguments, source)) {
    Arguments options = arguments;
    erase_with_values(options, {"-o"});
    std::erase_if(options, [](const std::string& word) {
      return word.starts_with("-emit-") || is_any_of(word, {"-S", "-fsyntax-only", "-P"});
    });
    extend(options, as_written);
    extend(options, {"-E", "-fpreprocess-include-lines", "-o", "-", source.path()});
    preprocessor = command_of(flang, options);
    // Flang's preprocessor breaks lines at this column, and escapes every backslash.
    dialect.line_length = "72";
    dialect.backslash = true;
  }
  const auto translation = translate(compiler, source, source.name(), dialect, preprocessor);
  if (!translation) {
    extend(arguments, as_written);
    arguments.push_back(source.restore());
    os::execute(command_of(flang, arguments));
  }
  // Standard input is the one file whose name Flang does not put into the object.
  const MemoryFile input(translation->text);
  dup2(input.descriptor(), STDIN_FILENO);
  std::string path = "-";
  if (!suffixes_of(arguments, "-save-temps").empty()) {
    const std::string stem = std::filesystem::path(source.name()).replace_extension();
    path = save_translation(stem, dialect, translation->text);
  }
  extend(arguments, flags_for(dialect));
  // Equal calls of the runtime must not be merged, or its messages name the wrong statement.
  if (!suffixes_of(arguments, "-debug-info-kind=").empty()) {
    for (const char* merging :
         {"-enable-tail-merge", "-simplifycfg-sink-common", "-simplifycfg-hoist-common"})
      extend(arguments, {"-mllvm", text(merging, "=false")});
  }
  // -pedantic would give these for generated code, where both are intended.
  extend(arguments, {"-Wno-non-target-passed-to-target", "-Wno-used-undefined-variable"});
  extend(arguments, {"-nocpp", "-mmlir", "-force-no-alias=false", path});
  os::execute(command_of(flang, arguments));
}

}  // namespace cafetto::tools
