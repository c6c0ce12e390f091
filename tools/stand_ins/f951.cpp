#include <algorithm>
#include <fstream>

#include "os/error.hpp"
#include "os/files.hpp"
#include "stand_ins/dependencies.hpp"
#include "stand_ins/gcc_driver.hpp"
#include "stand_ins/stand_ins.hpp"
#include "stand_ins/translation.hpp"

namespace cafetto::tools {
namespace {

namespace fs = std::filesystem;

bool is_cpp_option(const std::string& word) { return word.starts_with("-cpp="); }

// What is left is neither the source nor for the preprocessor's list of dependencies.
Arguments without_source(const Arguments& arguments) {
  // The driver names a file that is to be preprocessed a second time, before -quiet.
  Arguments options;
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const bool is_repeated = arguments[i] == arguments[0] && arguments[i - 1] != "-dumpbase" &&
                             !is_any_of(arguments[i - 1], {"-MT", "-MQ", "-o", "-I", "-J", "-D"});
    if (!is_repeated) options.push_back(arguments[i]);
  }
  erase_with_values(options, {"-MD", "-MMD", "-MF"});
  std::erase_if(options, [](auto& word) { return is_any_of(word, {"-M", "-MM", "-MP", "-MG"}); });
  return options;
}

Arguments without_preprocessing(Arguments options) {
  erase_with_values(options, {"-MT", "-MQ", "-D", "-U", "-A", "-include", "-imacros"});
  std::erase_if(options, [](const std::string& word) {
    return starts_with_any(word, {"-cpp=", "-D", "-U"}) ||
           is_any_of(word, {"-P", "-C", "-CC", "-H", "-dD", "-dI", "-dM", "-dN", "-dU"});
  });
  return options;
}

// Under -fpreprocessed, a line marker at the very top names the user's file.
std::string original_name(const Source& source) {
  std::string line;
  std::getline(std::ifstream(source.path()), line);
  const Arguments words = split_words(line);
  return words.size() == 3 && words[0] == "#" && words[1] == "1" ? words[2] : source.name();
}

std::string first_line_marker(const std::string& name) {
  std::string marker = "# 1 \"";
  for (const char c : name) marker += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return marker + "\"\n";
}

Dialect gfortran_dialect(const Arguments& options, const Source& source, const std::string& name) {
  Dialect dialect(options, source.has_suffix({".f", ".for", ".ftn", ".fpp", ".fi", ".F", ".FOR",
                                              ".FTN", ".FPP"}));
  const fs::path own_folder = fs::path(name).parent_path();
  if (!own_folder.empty()) dialect.folders.push_back(own_folder);
  extend(dialect.folders,
         joined_values_of(options,
                          {"-I", "-J", "-fintrinsic-modules-path=", "-fintrinsic-modules-path"}));
  return dialect;
}

// The options under which gfortran reads a translation.
Arguments for_translation(Arguments options, const Dialect& dialect) {
  // Generated code is Fortran 2018, whichever standard the user's keeps to.
  for (std::string& word : options) {
    if (is_any_of(word, {"-std=f2003", "-std=f2008", "-std=f2008ts"})) word = "-std=f2018";
  }
  extend(options, {dialect.fixed_form ? "-ffixed-form" : "-ffree-form", "-ffree-line-length-none"});
  return options;
}

class Compilation {
 public:
  Compilation(std::string f951, const Arguments& arguments)
      : f951_(std::move(f951)),
        arguments_(arguments),
        options_(without_source(arguments)),
        source_(arguments[0]),
        name_(has_any(options_, {"-fpreprocessed"}) ? original_name(source_) : source_.name()),
        dialect_(gfortran_dialect(options_, source_, name_)) {}

  int run(const Compiler& compiler) {
    const auto translation = translate(compiler, source_, name_, dialect_, preprocessor());
    if (!translation) {
      if (source_.restore() != arguments_[0]) {
        std::ranges::replace(arguments_, source_.name(), std::string("-"));
        arguments_.emplace_back(dialect_.fixed_form ? "-ffixed-form" : "-ffree-form");
      }
      os::execute(command_of(f951_, arguments_));
    }
    // gfortran takes the file's name for objects and modules from the first marker, and expects
    // two.
    const MemoryFile input(first_line_marker(name_) + first_line_marker(name_) + translation->text);
    if (!suffixes_of(gcc_driver_options(), "-save-temp").empty())
      save_translation(stem_of_outputs(), dialect_, translation->text);
    // Equal calls of the runtime must not be merged, or its messages name the wrong statement.
    Arguments arguments{input.path(), "-fpreprocessed", "-fno-crossjumping",
                        "-fno-tree-tail-merge"};
    // A loop's fast version stands behind so many tests that GCC would find it too rare to align.
    if (translation->text.find("cafetto_window") != std::string::npos)
      arguments.emplace_back("--param=align-threshold=65536");
    extend(arguments, for_translation(without_preprocessing(options_), dialect_));
    // This warning is given for each intrinsic that the translation must import under another name.
    if (translation->text.find("cafetto_intrinsic_") != std::string::npos)
      arguments.emplace_back("-Wno-surprising");
    if (!lists_dependencies()) os::execute(command_of(f951_, arguments));
    const int status = os::wait_for(os::spawn(command_of(f951_, arguments)));
    if (status == 0) write_dependencies(input, translation->includes);
    return status;
  }

 private:
  [[nodiscard]] bool preprocesses() const {
    return std::ranges::any_of(options_, is_cpp_option) && !has_any(options_, {"-nocpp"});
  }

  [[nodiscard]] bool lists_dependencies() const {
    return preprocesses() && has_any(arguments_, {"-M", "-MM", "-MD", "-MMD"});
  }

  // For a run that writes the rule to `rule`, and no other output.
  [[nodiscard]] Arguments listing_into(const MemoryFile& rule) const {
    Arguments options = options_;
    erase_with_values(options, {"-o"});
    options.emplace_back("-fsyntax-only");
    if (lists_dependencies())
      extend(options, {has_any(arguments_, {"-MM", "-MMD"}) ? "-MMD" : "-MD", rule.path()});
    return options;
  }

  [[nodiscard]] std::optional<os::Command> preprocessor() const {
    if (!preprocesses()) return {};
    Arguments arguments{source_.path(), "-E", dialect_.fixed_form ? "-ffixed-form" : "-ffree-form"};
    extend(arguments, listing_into(preprocessor_rule_));
    std::erase_if(arguments, [](auto& word) {
      return is_any_of(word, {"-P", "-dD", "-dI", "-dN", "-dU"});
    });
    return command_of(f951_, arguments);
  }

  [[nodiscard]] std::string stem_of_outputs() const {
    const Arguments folders = values_of(options_, "-dumpdir");
    const Arguments bases = values_of(options_, "-dumpbase");
    return (folders.empty() ? "" : folders.back()) +
           fs::path(bases.empty() ? name_ : bases.back()).replace_extension().string();
  }

  // gfortran lists modules only for a file that it preprocesses, which must not happen to the
  // translation. So it reads a file that includes the translation. With the source's own name, that
  // file yields the same targets and leaves the module files as they are.
  void write_dependencies(const MemoryFile& translation, const Arguments& includes) const {
    const TemporaryFolder folder;
    const std::string wrapper = folder.path() / fs::path(name_).filename();
    os::replace_file(wrapper, text("      include '", translation.path(), "'\n"));
    const MemoryFile listed;
    Arguments arguments{wrapper, "-w", "-o", "/dev/null"};
    if (const fs::path own = fs::path(name_).parent_path(); !own.empty())
      extend(arguments, {"-I", own});
    extend(arguments, for_translation(listing_into(listed), dialect_));
    const Outcome parsed = outcome_of(command_of(f951_, arguments));
    if (parsed.status != 0)
      throw std::runtime_error(text("cannot list the modules of ", name_, ":\n", parsed.messages));

    const MakeRule modules(listed.contents());
    MakeRule rule(preprocessor_rule_.contents());
    rule.targets = modules.targets;
    for (const std::string& path : includes) rule.prerequisites.push_back(escaped_for_make(path));
    extend(rule.prerequisites, modules.prerequisites);
    for (const std::string& temporary : {wrapper, translation.path()})
      std::erase(rule.prerequisites, escaped_for_make(temporary));

    Arguments destinations = joined_values_of(arguments_, {"-MD", "-MMD"});
    extend(destinations, values_of(arguments_, "-MF"));
    const std::string rules = rule.text(has_any(arguments_, {"-MP"}));
    const std::string path = destinations.empty() ? "-" : destinations.back();
    if (path == "-" ? !os::write_all(STDOUT_FILENO, rules)
                    : !(std::ofstream(path) << rules << std::flush)) {
      os::throw_errno("write the dependencies to " + path);
    }
  }

  std::string f951_;
  Arguments arguments_;
  Arguments options_;
  Source source_;
  std::string name_;
  Dialect dialect_;
  MemoryFile preprocessor_rule_;
};

}  // namespace

int stand_in_for_f951(const Arguments& given) {
  const std::string f951 = gcc_program("f951");
  Arguments arguments = expand_response_files(given);
  std::erase_if(arguments, [](const std::string& word) { return word.starts_with("-fcoarray"); });
  const bool only_answers = std::ranges::any_of(arguments, [](const std::string& word) {
    return starts_with_any(word, {"--help", "--target-help", "--version"});
  });
  if (arguments.empty() || only_answers || has_any(arguments, {"-E"}))
    os::execute(command_of(f951, arguments));
  const Compiler compiler = gcc_with(f951);
  extend(arguments, {"-I", compiler.module_folder()});
  return Compilation(f951, arguments).run(compiler);
}

}  // namespace cafetto::tools
