#include "os/object_files.hpp"

#include <doctest/doctest.h>

#include <algorithm>

TEST_CASE("an executable lists what it needs, and other files hold no objects") {
  using cafetto::os::read_object_files;
  const std::vector<std::string> symbols = cafetto::os::undefined_symbols("/proc/self/exe");
  CHECK(std::ranges::count(symbols, "elf_begin") == 1);
  CHECK(std::ranges::count(symbols, "main") == 0);
  for (const char* other : {__FILE__, "/dev/null", "/", "/no/such/file"}) {
    CHECK(read_object_files(other).empty());
  }
}
