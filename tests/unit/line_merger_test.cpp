#include "node/line_merger.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <array>
#include <sstream>

using cafetto::node::LineMerger;

TEST_CASE("merged output holds every source's lines, whole and in order") {
  CHECK(rc::check([] {
    constexpr std::size_t sources = 3;
    LineMerger merger(sources);
    std::array<std::string, sources> written;
    for (int step = 0; step < 40; ++step) {
      const auto source = *rc::gen::element<std::size_t>(0, 1, 2);
      const char letter = static_cast<char>('a' + source);
      std::string text;
      for (int piece = *rc::gen::element(0, 1, 2, 3); piece > 0; --piece) {
        text += letter;
        if (*rc::gen::arbitrary<bool>()) text += '\n';
      }
      written[source] += text;
      merger.add(source, text);
      if (*rc::gen::arbitrary<bool>()) merger.reveal(source);
    }
    for (std::size_t source = 0; source < sources; ++source) {
      merger.close(source);
      if (!written[source].empty() && written[source].back() != '\n') written[source] += '\n';
    }
    std::array<std::string, sources> seen;
    std::istringstream merged(merger.take());
    for (std::string line; std::getline(merged, line);) {
      seen.at(static_cast<std::size_t>(line.at(0) - 'a')) += line + '\n';
    }
    RC_ASSERT(seen == written);
  }));
}
