#include <algorithm>

#include "linking.hpp"
#include "stand_ins/gcc_driver.hpp"
#include "stand_ins/stand_ins.hpp"

namespace cafetto::tools {
namespace {

// Puts the direct route's library in the place of the one for translated code.
Arguments for_direct_route(Arguments arguments, const std::string& library) {
  Arguments wraps;
  for (std::string flag : suffixes_of(wrapping_flags(), "-Wl,")) {
    std::ranges::replace(flag, ',', ' ');
    extend(wraps, split_words(flag));
  }
  std::erase_if(arguments, [&](const std::string& word) {
    return word.ends_with("/cafetto/start.o") || std::ranges::count(wraps, word) != 0;
  });
  for (std::string& word : arguments) {
    if (word == "-lcafetto" || std::filesystem::path(word).filename() == "libcafetto.so")
      word = library_folder() / ("lib" + library + ".so");
  }
  return arguments;
}

}  // namespace

// A build written for OpenCoarrays may compile with its own -fcoarray=lib, and take only the
// libraries from pkg-config or CMake. Such a program gets the runtime that its objects need.
int stand_in_for_collect2(const Arguments& given) {
  const std::string collect2 = gcc_program("collect2");
  const Arguments arguments = expand_response_files(given);
  const CoarrayObjects objects(arguments);
  if (!objects.translated.empty()) objects.require_translated();
  if (objects.direct.empty()) os::execute(command_of(collect2, given));
  const Compiler compiler = gcc_with(collect2);
  objects.require_direct(compiler);
  os::execute(command_of(collect2, for_direct_route(arguments, direct_library(compiler.major()))));
}

}  // namespace cafetto::tools
