#include "os/topology.hpp"

#include <doctest/doctest.h>

using cafetto::os::Cpus;
using cafetto::os::share_out;

TEST_CASE("images get whole cores first, then hardware threads, then no pinning") {
  const std::vector<Cpus> cores{{0, 4}, {1, 5}, {2, 6}, {3, 7}};
  CHECK((share_out(cores, 2) == std::vector<Cpus>{{0, 4, 1, 5}, {2, 6, 3, 7}}));
  CHECK((share_out(cores, 4) == cores));
  CHECK((share_out(cores, 8) == std::vector<Cpus>{{0}, {4}, {1}, {5}, {2}, {6}, {3}, {7}}));
  CHECK(share_out(cores, 9).empty());
}
