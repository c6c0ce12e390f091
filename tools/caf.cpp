// caf: the Fortran compiler with Cafetto added.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "compiler.hpp"
#include "frontend/gfortran/versions.hpp"
#include "linking.hpp"
#include "scratch.hpp"
#include "stand_ins/translation.hpp"

namespace cafetto::tools {
namespace {

constexpr std::string_view usage = R"(Usage: caf [COMPILER ARGUMENTS]

Compiles and links coarray Fortran: translates the coarrays, and runs the compiler.

  caf -O2 prog.f90 -o prog && cafrun -n 4 ./prog

Anywhere:
  --check               let `cafrun --check` see local accesses too; use it with -g
  --direct              do not translate: leave coarrays to the compiler
  --prif                add the module prif and its library
  -fopt-info-coarray    say what is done with each loop that has coindexed data
As the first argument:
  -s, --show            print the command instead of running it
  --emit FILE           print the translation of FILE; add the flags that compile it
As the only argument:
  -h, --help            print this text
  -v, --version         print the versions of Cafetto and the compiler
  -w, --wraps           print the compiler's name and version
  --print-module-dir    print the folder of the cafetto and opencoarrays modules

CAFETTO_FC chooses the compiler: gfortran 12 to 16, or Flang 22.
)";

constexpr const char* running_variable = "_CAFETTO_CAF_RUNNING";

bool takes_a_value(std::string_view option) {
  return is_any_of(option,
                   {"-o",       "-I",       "-J",       "-L",          "-D",
                    "-U",       "-x",       "-MF",      "-MT",         "-MQ",
                    "-include", "-isystem", "-Xlinker", "-Xassembler", "-u",
                    "-z",       "-T",       "-B",       "-module-dir", "-fintrinsic-modules-path",
                    "-mmlir",   "-mllvm",   "-Xflang"});
}

// Without an input, as in `caf -dumpversion`, our library would make the compiler try to link.
bool links(const Arguments& arguments) {
  bool has_input = false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    if (is_any_of(word, {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-r"})) return false;
    has_input = has_input || !word.starts_with('-') || word == "-" || word.starts_with("-l");
    if (takes_a_value(word)) ++i;
  }
  return has_input;
}

bool optimizes_at_link_time(const Arguments& arguments) {
  bool enabled = false;
  for (const std::string& word : arguments) {
    if (word == "-flto" || word.starts_with("-flto=")) enabled = true;
    if (word == "-fno-lto") enabled = false;
  }
  return enabled && std::ranges::find(arguments, "-shared") == arguments.end();
}

// Links with the scalar fast path as an object for link-time optimization. GCC inlines only between
// objects whose target and optimization flags agree, so it is compiled anew with the user's.
int link_with_inlined_access(const Compiler& compiler, Arguments link, const Arguments& user) {
  const TemporaryFolder folder;
  const std::string object = folder.path() / "scalar_access.o";
  Arguments compile{"-flto", "-w", "-c", data_folder() / "scalar_access.c", "-o", object};
  std::ranges::copy_if(user, std::back_inserter(compile), [](const std::string& word) {
    return starts_with_any(word, {"-O", "-m", "-g", "-fsanitize"}) ||
           is_any_of(word, {"-ffast-math", "-fPIC", "-fpic", "-fPIE", "-fno-pie", "-fwrapv"});
  });
  if (const Outcome compiled = outcome_of(compiler.command(compile)); compiled.status == 0) {
    extend(link, {"-Wno-lto-type-mismatch", "-x", "none", object});
  } else {
    std::cerr << "caf: scalar accesses are not inlined, for want of a working C front end:\n"
              << compiled.messages;
  }
  return os::wait_for(os::spawn(compiler.command(link)));
}

// Our own options, and those by which builds written for other runtimes ask for coarrays.
bool is_ours(const std::string& word) {
  return is_any_of(word, {"--check", "--direct", "--prif", "-lcaf_mpi", "-lcaf_openmpi",
                          "-lcaf_mpich"}) ||
         starts_with_any(word, {"-fcoarray", "-fopt-info-coarray", "-lcafetto-gfortran"});
}

// A response file is passed on as it is if it can be, since its words may not fit a command line.
Arguments for_the_compiler(const Arguments& given) {
  Arguments kept;
  for (const std::string& word : given) {
    Arguments words = expand_response_files({word});
    extend(kept, std::erase_if(words, is_ours) == 0 ? Arguments{word} : words);
  }
  return kept;
}

int emit(Arguments arguments) {
  const Arguments words = expand_response_files(arguments);
  if (has_any(words, {"--direct"})) throw UsageError("--direct leaves no translation to print");
  if (!links(words) && !has_any(words, {"-c"})) throw UsageError("--emit needs a source file");
  arguments = for_the_compiler(arguments);
  arguments.insert(arguments.begin(), {"-B" + stand_in_folder().string(), "-fsyntax-only"});
  setenv(emit_variable, "1", 1);
  os::execute(Compiler(fortran_compiler()).command(arguments));
}

int compile(const Arguments& given, bool show) {
  const Arguments words = expand_response_files(given);
  const bool direct = has_any(words, {"--direct"});
  const bool linking = links(words);
  const Compiler compiler(fortran_compiler());

  Arguments arguments{!direct               ? "-B" + stand_in_folder().string()
                      : compiler.is_flang() ? "-fcoarray"
                                            : "-fcoarray=lib"};
  if (linking || for_the_compiler(given).empty())
    extend(arguments, direct ? direct_link_flags(compiler) : translated_link_flags(compiler));
  extend(arguments, for_the_compiler(given));
  if (direct) arguments.push_back("-I" + compiler.module_folder().string());
  if (direct && has_any(words, {"--check", "--prif"}))
    throw UsageError("neither --check nor --prif can go with --direct");
  if (has_any(words, {"--prif"})) {
    const std::filesystem::path folder = compiler.prif_folder();
    arguments.push_back("-I" + folder.string());
    if (linking)
      arguments.insert(arguments.begin(), {folder / "prif.o", folder / "prif_runtime.o"});
  }
  if (show) {
    std::cout << quoted(compiler.command(arguments).arguments) << '\n';
    return 0;
  }
  if (linking && direct) CoarrayObjects(words).require_direct(compiler);
  // With Flang, calls of the module prif look like those of its own lowering.
  if (linking && !direct && !has_any(words, {"--prif"})) CoarrayObjects(words).require_translated();
  if (linking && direct && optimizes_at_link_time(words) && !compiler.is_flang() &&
      gfortran_generation(compiler.major()) == oldest_gfortran) {
    return link_with_inlined_access(compiler, arguments, words);
  }
  os::execute(compiler.command(arguments));
}

int describe_compiler(bool with_cafetto) {
  if (with_cafetto) std::cout << "caf (Cafetto) " << version() << '\n';
  std::cout << "caf wraps " << quoted(fortran_compiler()) << '\n' << std::flush;
  Arguments words = fortran_compiler();
  words.emplace_back("--version");
  os::execute({words.front(), words});
}

int run(const Arguments& given) {
  if (std::getenv(running_variable) != nullptr)
    throw std::runtime_error("CAFETTO_FC must name a compiler that does not run caf again");
  setenv(running_variable, "1", 1);
  if (given.empty()) throw UsageError("no input files");
  if (is_any_of(given[0], {"-h", "--help"})) {
    std::cout << usage;
    return 0;
  }
  if (given.size() == 1) {
    if (is_any_of(given[0], {"-v", "-V", "--version"})) return describe_compiler(true);
    if (is_any_of(given[0], {"-w", "--wraps", "--wrapping"})) return describe_compiler(false);
    if (given[0] == "--print-module-dir") {
      std::cout << Compiler(fortran_compiler()).module_folder().string() << '\n';
      return 0;
    }
  }
  if (has_any(expand_response_files(given), {"-fopt-info-coarray"}))
    setenv(opt_info_variable, "1", 1);
  if (has_any(expand_response_files(given), {"--check"})) setenv(check_variable, "1", 1);
  const Arguments rest(given.begin() + 1, given.end());
  if (given[0] == "--emit") return emit(rest);
  const bool show = is_any_of(given[0], {"-s", "-show", "--show"});
  return compile(show ? rest : given, show);
}

}  // namespace
}  // namespace cafetto::tools

int main(int argc, char** argv) {
  return cafetto::tools::run_tool("caf", argc, argv, cafetto::tools::run);
}
