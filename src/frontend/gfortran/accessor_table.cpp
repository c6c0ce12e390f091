#include "frontend/gfortran/accessor_table.hpp"

#include <deque>
#include <unordered_map>
#include <vector>

#include "frontend/gfortran/adapter.hpp"

namespace cafetto::gfortran {
namespace {

constexpr int ambiguous = -1;

struct Table {
  // Each copy has twice the room of the last. The old ones stay, for other threads may be reading.
  std::deque<std::vector<AnyAccessor>> copies{1};
  std::atomic<std::size_t> count = 0;  // rises after `accessors` has the new one
  std::unordered_map<int, int> index_by_hash;
};

Table& table() {
  static auto* const instance = new Table;
  return *instance;
}

}  // namespace

constinit std::atomic<const AnyAccessor*> accessors{nullptr};

bool is_registered(int index) { return static_cast<std::size_t>(index) < table().count; }

CAFETTO_EXPORT void _gfortran_caf_register_accessor(int hash, AnyAccessor accessor) {
  const auto [entry, is_new] = table().index_by_hash.emplace(hash, static_cast<int>(table().count));
  if (is_new) {
    auto& copies = table().copies;
    if (table().count == copies.back().size())
      copies.emplace_back(copies.back()).resize(2 * table().count + 16);
    copies.back()[table().count] = accessor;
    accessors.store(copies.back().data(), std::memory_order_release);
    ++table().count;
  } else if (entry->second != ambiguous && accessor_at(entry->second) != accessor) {
    entry->second = ambiguous;
  }
}

CAFETTO_EXPORT void _gfortran_caf_register_accessors_finish() {}

CAFETTO_EXPORT int _gfortran_caf_get_remote_function_index(int hash) {
  int index = 0;
  statement("coindexed reference", [&] {
    const auto entry = table().index_by_hash.find(hash);
    if (entry == table().index_by_hash.end()) fault("gfortran has not registered its accessor");
    if (entry->second == ambiguous) {
      fault("gfortran gave two coindexed references the same hash; rename the coarray or the file");
    }
    index = entry->second;
  });
  return index;
}

}  // namespace cafetto::gfortran
