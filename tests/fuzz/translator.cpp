// An input that begins like a module file is one, which a fixed program then uses. Any other is a
// source file, whose first byte chooses its form.
#include <unistd.h>

#include <cstdint>
#include <fstream>

#include "translator/translate.hpp"

namespace {

using namespace cafetto::translator;

constexpr const char* user_of_module = R"(
  use translator_sample
  real :: halo(2)[*]
  allocate (cells(2)[*])
  call exchange(halo)
  shared%cell = shared[1]%next%values
  print *, shared[1]%name, shared%cell + shared%next, cells(1)[2]%values(1)
  end)";

void translate_with(Compiler compiler, const std::string& program, const SourceForm& form) {
  try {
    Modules modules(compiler, {});
    translate(Source(program, "input.f90", form), modules, {.checking = true});
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return -1;
  const std::string input(data, data + size);
  const bool is_gfortrans = input.starts_with("GFORTRAN module");
  if (is_gfortrans || input.find("!mod$ v1") <= 3) {
    std::ofstream("translator_sample.mod") << input;
    translate_with(is_gfortrans ? Compiler::gfortran : Compiler::flang, user_of_module, {});
    unlink("translator_sample.mod");
    return 0;
  }
  const auto has = [&](unsigned bit) { return (data[0] >> bit & 1U) != 0; };
  translate_with(
      has(0) ? Compiler::flang : Compiler::gfortran, input.substr(1),
      {.fixed = has(1), .openmp = has(2), .backslash = has(3), .d_lines_are_code = has(4)});
  return 0;
}
