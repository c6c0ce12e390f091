// Whatever arrives from another node, an image uses it within its own memory or refuses it.
#include <doctest/doctest.h>
#include <rapidcheck.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <limits>

#include "support/code_address.hpp"
#include "support/wire.hpp"
#include "two_images.hpp"

namespace cafetto::fuzz {
namespace {

// In a process of its own, since it takes over the runtime.
template <class Property>
bool holds_between_two_images(Property property) {
  static_cast<void>(std::fflush(nullptr));
  const pid_t child = fork();
  if (child == 0) {
    start_two_images();
    _exit(property() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

template <class T>
T any_in(T first, T end) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(first, end));
}

Edit any_edit() {
  constexpr std::uint64_t all_bits = std::numeric_limits<std::uint64_t>::max();
  return {
      *rc::gen::element<std::uint8_t>(0, 0, 1, 2), any_in<std::uint8_t>(0, Edit::kinds),
      any_in<std::uint32_t>(0, 24),
      *rc::gen::oneOf(rc::gen::element<std::uint64_t>(0, 1, 16, all_bits, all_bits / 2, 1UL << 61),
                      rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()))};
}

}  // namespace

TEST_CASE("a reader stops at the end of its message") {
  Buffer message;
  message.write(std::size_t{9});
  message.write(std::size_t{0});
  CHECK(Reader(message.bytes()).read_array<std::size_t>(2).front() == 9);
  CHECK_THROWS_AS(Reader(message.bytes()).read_text(), MalformedMessage);
  CHECK_THROWS_AS(Reader(message.bytes().first(7)).read<std::size_t>(), MalformedMessage);
  CHECK_THROWS_AS(Reader(message.bytes()).read_bytes(~std::size_t{0}), MalformedMessage);
  CHECK_THROWS_AS(Reader(message.bytes()).read_array<std::size_t>(1UL << 61), MalformedMessage);
}

TEST_CASE("whole messages are used, and short ones are refused") {
  CHECK(holds_between_two_images([] {
    return rc::check([] {
      const unsigned operation = any_in(0U, operation_count());
      RC_ASSERT(run_operation(operation, {}) == Result::right);
      // Less than the smallest record, which could go unnoticed as a whole.
      const std::array shortening{Edit{0, Edit::cut, any_in(5U, 16U), 0}};
      const Result result = run_operation(operation, shortening);
      RC_ASSERT(result == Result::refused);
    });
  }));
}

TEST_CASE("no bit of a record's function can change unnoticed") {
  CHECK(holds_between_two_images([] {
    for (unsigned operation = 0; operation < operation_count(); ++operation) {
      for (std::uint64_t bit = 0; bit < function_code_bits; ++bit) {
        const std::array flip{Edit{0, Edit::flip_bits, 2, bit}};
        if (run_operation(operation, flip) != Result::refused) return false;
      }
    }
    return true;
  }));
}

TEST_CASE("damaged messages reach no memory but the image's") {
  CHECK(holds_between_two_images([] {
    int refusals = 0;
    const bool survives = rc::check([&] {
      for (unsigned operation = 0; operation < operation_count(); ++operation) {
        const std::array edits{any_edit(), any_edit()};
        refusals += run_operation(operation, edits) == Result::refused ? 1 : 0;
      }
    });
    return survives && refusals != 0;
  }));
}

}  // namespace cafetto::fuzz
