#include "node/shared_tables.hpp"

#include <cstring>
#include <string_view>

#include "node/local_heap.hpp"
#include "node/node.hpp"
#include "os/valgrind.hpp"

namespace cafetto::node {

// Lives in the heap of the first image to need it, followed by its bytes.
struct alignas(16) SharedTable {
  const SharedTable* next;
  std::size_t size;

  [[nodiscard]] const std::byte* data() const {
    return reinterpret_cast<const std::byte*>(this + 1);
  }
};

namespace {

constexpr std::size_t smallest_shared_table = 4 * kib;

const SharedTable* find_table(const SharedTable* first, const SharedTable* end, Bytes wanted) {
  for (const SharedTable* table = first; table != end; table = table->next) {
    os::mark_as_defined({address_of(table), sizeof *table});
    if (table->size != wanted.size()) continue;
    os::mark_as_defined({address_of(table->data()), table->size});
    if (std::memcmp(table->data(), wanted.data(), wanted.size()) == 0) return table;
  }
  return nullptr;
}

}  // namespace

const std::byte* share_table(const std::byte* table, std::size_t bytes) {
  if (bytes < smallest_shared_table) {
    auto* copy = new std::byte[bytes];
    std::copy_n(table, bytes, copy);
    return copy;
  }
  auto& chains = here.control->shared_tables;
  const std::string_view contents(reinterpret_cast<const char*>(table), bytes);
  auto& chain = chains[std::hash<std::string_view>()(contents) % chains.size()];
  const SharedTable* first = chain.load(std::memory_order_acquire);
  if (const SharedTable* known = find_table(first, nullptr, {table, bytes})) return known->data();
  auto* own = new (allocate_shared(sizeof(SharedTable) + bytes)) SharedTable{first, bytes};
  std::memcpy(static_cast<void*>(own + 1), table, bytes);
  // The exchange publishes the bytes. If it fails, another image may have published the same.
  for (; !chain.compare_exchange_strong(first, own); own->next = first) {
    if (const SharedTable* known = find_table(first, own->next, {table, bytes})) {
      release_local(own);
      return known->data();
    }
  }
  return own->data();
}

}  // namespace cafetto::node
