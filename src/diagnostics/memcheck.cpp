#include "diagnostics/memcheck.hpp"

#include <utility>

#include "core/data/static_data.hpp"
#include "node/mapping.hpp"
#include "os/valgrind.hpp"

namespace cafetto::diagnostics {
namespace {

void note_shared_memory_written() {
  os::mark_as_defined(
      {address_of(node::here.control), node::ControlBlock::size_for(node::here.size)});
  for (const AddressRange& part : node::mapped_parts()) os::mark_as_defined(part);
  for (const core::StaticSegment* segment = core::static_segments; segment != nullptr;
       segment = segment->next) {
    os::mark_as_defined(segment->own);
  }
}

constinit thread_local bool statement_synchronizes = false;

class MemcheckInformer final : public core::Observer {
 public:
  MemcheckInformer() : Observer(false) {}

  void begin_statement(const char* /*operation*/, const void* /*call_site*/) override {}
  void end_statement() override {
    if (std::exchange(statement_synchronizes, false)) note_shared_memory_written();
  }

  void end_segment() override { statement_synchronizes = true; }
  void acquire(const core::SyncPoint& /*point*/, std::int64_t /*count*/) override {
    statement_synchronizes = true;
  }
  void meet(core::Team& /*team*/, const core::Meeting& /*meeting*/) override {
    note_shared_memory_written();  // a collective reads the others' buffers before it ends
    statement_synchronizes = true;
  }
};

}  // namespace

core::Observer* make_memcheck_informer() { return new MemcheckInformer; }

}  // namespace cafetto::diagnostics
