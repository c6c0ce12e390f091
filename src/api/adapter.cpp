#include "api/adapter.hpp"

#include <algorithm>
#include <cstdlib>

#include "node/ending.hpp"
#include "os/modules.hpp"
#include "support/text.hpp"

namespace cafetto::api {
namespace {

constinit bool has_translated_code = false;

std::string name_of_adapter() { return os::module_holding(pointer_to(adapter.code.start)).name; }

[[noreturn]] void refuse_both_routes() {
  node::end_job(EXIT_FAILURE,
                text("cafetto: the program is linked to both libcafetto.so and ", name_of_adapter(),
                     ": some of its coarray code was translated and some was not; compile all of "
                     "it again with caf\n"));
}

}  // namespace

constinit Adapter adapter;

void begin_translated_route() {
  has_translated_code = true;
  if (adapter.code.size != 0) refuse_both_routes();
}

CAFETTO_EXPORT void cafetto_attach(const void* address, cafetto_server* server) {
  if (adapter.code.contains(address)) return;
  const os::Module own = os::module_holding(address);
  if (adapter.code.size != 0) {
    node::end_job(EXIT_FAILURE,
                  text("cafetto: the program is linked to both ", name_of_adapter(), " and ",
                       own.name, ", which do not mix; compile all of it with one compiler\n"));
  }
  adapter = {own.range, server};
  // Translated objects that were linked by hand never call cafetto_start, but need this library.
  const auto is_translated = [](const os::Module& module) {
    return !module.name.starts_with("libcafetto-") && module.needs("libcafetto.so");
  };
  if (has_translated_code || std::ranges::any_of(os::loaded_modules(), is_translated))
    refuse_both_routes();
}

}  // namespace cafetto::api
