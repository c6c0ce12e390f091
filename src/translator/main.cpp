// cafetto-translate: turns one preprocessed file of coarray Fortran into Fortran without coarrays.
#include <getopt.h>

#include <array>
#include <charconv>
#include <fstream>
#include <iostream>

#include "translator/translate.hpp"

namespace cafetto::translator {
namespace {

constexpr std::string_view usage = R"(Usage: cafetto-translate [OPTIONS] INPUT -o OUTPUT

caf runs this. It exits with 3, and writes nothing, if INPUT needs no translation.

  --compiler gfortran|flang   whose module files to read
  --free, --fixed             the source form
  --line-length N             of fixed form; 0 for no limit
  --openmp, --backslash, --d-lines-as-code
                              as the compiler's options of those names
  -I FOLDER                   where to look for modules and INCLUDE files
  --name FILE                 what the user calls INPUT
  --no-line-markers           leave out what ties lines to the user's files
  --check                     tell the checker of local accesses
  --opt-info                  say what was done with each loop, or what prevented it
  --list-includes FILE        write the paths of the INCLUDE files there
)";

constexpr int needs_no_translation = 3;

struct Options {
  Compiler compiler = Compiler::gfortran;
  SourceForm form;
  std::vector<std::filesystem::path> folders;
  std::string input;
  std::string output;
  std::string name;
  std::string include_list;
  Wishes wishes;
  bool with_remarks = false;
};

std::optional<Options> read_options(int argc, char** argv) {
  constexpr auto names = std::to_array<option>({
      {"compiler", required_argument, nullptr, 'c'},
      {"free", no_argument, nullptr, 'f'},
      {"fixed", no_argument, nullptr, 'x'},
      {"line-length", required_argument, nullptr, 'l'},
      {"openmp", no_argument, nullptr, 'p'},
      {"backslash", no_argument, nullptr, 'b'},
      {"d-lines-as-code", no_argument, nullptr, 'd'},
      {"name", required_argument, nullptr, 'n'},
      {"no-line-markers", no_argument, nullptr, 'm'},
      {"check", no_argument, nullptr, 'k'},
      {"opt-info", no_argument, nullptr, 'r'},
      {"list-includes", required_argument, nullptr, 'i'},
      {},
  });
  Options options;
  for (int key = 0; (key = getopt_long(argc, argv, "I:o:", names.data(), nullptr)) != -1;) {
    const std::string_view value = optarg == nullptr ? "" : optarg;
    switch (key) {
      case 'c':
        if (value != "flang" && value != "gfortran") return std::nullopt;
        options.compiler = value == "flang" ? Compiler::flang : Compiler::gfortran;
        break;
      case 'f':
      case 'x': options.form.fixed = key == 'x'; break;
      case 'l':
        if (std::from_chars(value.begin(), value.end(), options.form.line_length).ec != std::errc{})
          return std::nullopt;
        break;
      case 'p': options.form.openmp = true; break;
      case 'b': options.form.backslash = true; break;
      case 'd': options.form.d_lines_are_code = true; break;
      case 'n': options.name = value; break;
      case 'm': options.wishes.line_markers = false; break;
      case 'k': options.wishes.checking = true; break;
      case 'r': options.with_remarks = true; break;
      case 'i': options.include_list = value; break;
      case 'I': options.folders.emplace_back(value); break;
      case 'o': options.output = value; break;
      default: return std::nullopt;
    }
  }
  if (optind + 1 != argc || options.output.empty()) return std::nullopt;
  options.input = argv[optind];
  if (options.name.empty()) options.name = options.input;
  return options;
}

void write_file(const std::string& path, const std::string& contents) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << contents << std::flush)) refuse("cannot write ", path);
}

int run(const Options& options) {
  const Source source(read_whole_file(options.input), options.name, options.form, options.folders);
  Modules modules(options.compiler, options.folders);
  const Outcome outcome = translate(source, modules, options.wishes);
  for (const std::string& error : outcome.errors) std::cerr << error << '\n';
  if (!outcome.errors.empty()) return 1;
  for (const std::string& warning : outcome.warnings) std::cerr << warning << '\n';
  if (options.with_remarks) {
    for (const std::string& remark : outcome.remarks) std::cerr << remark << '\n';
  }
  if (!options.include_list.empty()) {
    std::string paths;
    for (const std::string& path : source.included_files) paths += path + '\n';
    write_file(options.include_list, paths);
  }
  if (!outcome.translation) return needs_no_translation;
  write_file(options.output, *outcome.translation);
  return 0;
}

}  // namespace
}  // namespace cafetto::translator

int main(int argc, char** argv) {
  const auto options = cafetto::translator::read_options(argc, argv);
  if (!options) {
    std::cerr << cafetto::translator::usage;
    return 2;
  }
  try {
    return cafetto::translator::run(*options);
  } catch (const std::exception& error) {
    std::cerr << options->name << ": error: " << error.what() << '\n';
    return 1;
  }
}
