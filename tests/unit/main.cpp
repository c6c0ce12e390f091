#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  setenv("RC_PARAMS", "seed=20260101 max_success=300", 0);  // set it yourself to explore further
  return doctest::Context(argc, argv).run();
}
