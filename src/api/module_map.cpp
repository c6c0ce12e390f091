#include "api/module_map.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "core/job/error.hpp"
#include "core/job/job.hpp"
#include "core/job/remote.hpp"

namespace cafetto::api {
namespace {

struct KnownMaps {
  std::mutex mutex;
  std::unordered_map<int, std::shared_ptr<const ModuleMap>> by_rank;

  std::shared_ptr<const ModuleMap> get(int rank) {
    const std::scoped_lock lock(mutex);
    return by_rank[rank];
  }

  std::shared_ptr<const ModuleMap> set(int rank, ModuleMap map) {
    const std::scoped_lock lock(mutex);
    return by_rank[rank] = std::make_shared<const ModuleMap>(std::move(map));
  }
};

KnownMaps& known_maps() {
  static auto* const instance = new KnownMaps;
  return *instance;
}

}  // namespace

std::shared_ptr<const ModuleMap> ModuleMap::own() {
  ModuleMap map;
  map.changes_ = os::module_changes();
  if (auto known = known_maps().get(core::job.rank); known && known->changes_ == map.changes_)
    return known;
  for (const os::Module& module : os::loaded_modules()) {
    map.add({std::hash<std::string>()(text(module.name, "/", module.range.size)), module.range});
    for (const os::Segment& segment : module.readable) {
      map.initialized_.push_back({segment.range.start, segment.file_bytes});
    }
  }
  return known_maps().set(core::job.rank, std::move(map));
}

// Only modules that this image has loaded too are of use, so its changes tell when to ask again.
std::shared_ptr<const ModuleMap> ModuleMap::of(int rank) {
  if (rank == core::job.rank) return own();
  ModuleMap map;
  map.changes_ = os::module_changes();
  if (auto known = known_maps().get(rank); known && known->changes_ == map.changes_) return known;
  core::RemoteCall call([](int /*caller*/, Reader& /*arguments*/, Buffer& results) {
    const auto modules = own();
    for (const Entry& entry : modules->entries_) results.write(entry);
  });
  for (Reader results = call.call(rank); !results.at_end();) map.add(results.read<Entry>());
  return known_maps().set(rank, std::move(map));
}

void ModuleMap::add(const Entry& entry) {
  const AddressRange before = entries_.empty() ? entry.range : span_;
  span_.start = std::min(before.start, entry.range.start);
  span_.size = std::max(before.end(), entry.range.end()) - span_.start;
  entries_.push_back(entry);
}

std::optional<PortableAddress> ModuleMap::search(std::uintptr_t address) const {
  for (const auto& [id, range] : entries_) {
    if (range.contains(pointer_to(address))) return PortableAddress{id, address - range.start};
  }
  return std::nullopt;
}

bool ModuleMap::has(const PortableAddress& address) const {
  return std::ranges::find(entries_, address.module, &Entry::id) != entries_.end();
}

std::uintptr_t ModuleMap::decode(const PortableAddress& address) const {
  const auto entry = std::ranges::find(entries_, address.module, &Entry::id);
  if (entry == entries_.end())
    core::fault("the type comes from a library that not all images have loaded");
  require_in_message(address.offset < entry->range.size, "it points outside a library");
  return entry->range.start + address.offset;
}

bool ModuleMap::is_initialized(AddressRange bytes) const {
  return std::ranges::any_of(initialized_, [&](AddressRange range) { return range.covers(bytes); });
}

}  // namespace cafetto::api
