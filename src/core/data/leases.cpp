#include "core/data/leases.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "core/data/transfer.hpp"
#include "core/job/departures.hpp"
#include "core/job/remote.hpp"

namespace cafetto::core {
namespace {

// These bound what the end of a segment costs the owner.
constexpr std::size_t largest_lease = 2 * kib;
constexpr std::size_t most_leases = 32;

// Bytes that keep changing would cost a revocation in every segment. So each change doubles the
// number of requests that are refused.
constexpr unsigned longest_pause = 1024;

// A revocation ends all of that owner's leases, and those of the owners that share its counter.
constinit std::array<std::atomic<std::uint64_t>, 256> revocation_counts{};

std::atomic<std::uint64_t>& revocations_by(int owner) {
  return revocation_counts[static_cast<std::size_t>(owner) % revocation_counts.size()];
}

class GrantedLeases {
 public:
  // Appends the bytes, and whether they are leased.
  void answer(int holder, AddressRange bytes, Buffer& reply) {
    const std::scoped_lock lock(mutex_);
    is_in_use.store(true, std::memory_order_relaxed);
    std::atomic_thread_fence(std::memory_order_seq_cst);
    const std::size_t start = reply.size();
    reply.write_bytes(pointer_to(bytes.start), bytes.size);
    reply.write(grant(holder, bytes, reply.bytes().subspan(start)));
  }

  std::set<int> take_outdated() {
    const std::scoped_lock lock(mutex_);
    // A full table is emptied now and then, since nobody may want its entries any more.
    const bool starts_over = overflows_ >= longest_pause;
    std::set<int> holders;
    for (auto& [range, entry] : entries_) {
      if (entry.holders.empty()) continue;
      const bool has_changed =
          std::memcmp(entry.copy.data(), pointer_to(range.first), range.second) != 0;
      if (!has_changed && !starts_over) continue;
      holders.merge(std::exchange(entry.holders, {}));
      entry.refusals = entry.pause;
      entry.pause = std::min(2 * entry.pause + 1, longest_pause);
    }
    if (starts_over) {
      entries_.clear();
      overflows_ = 0;
    }
    return holders;
  }

  // The owner writes its bytes and then reads this; answer() does the reverse. With a full fence
  // between on both sides, either the copy has the change or the owner finds the lease.
  static inline constinit std::atomic<bool> is_in_use{false};

 private:
  struct Entry {
    std::vector<std::byte> copy;
    std::set<int> holders;

    unsigned pause = 0;
    unsigned refusals = 0;
  };

  bool grant(int holder, AddressRange bytes, Bytes copy) {
    // Only a whole mapping stays readable when the program frees the bytes.
    if (node::here.maps_on_demand || !node::here.mapping.covers(bytes)) return false;
    const std::pair range{bytes.start, bytes.size};
    if (entries_.size() == most_leases && !entries_.contains(range)) {
      ++overflows_;
      return false;
    }
    Entry& entry = entries_[range];
    if (entry.refusals != 0) {
      --entry.refusals;
      return false;
    }
    if (entry.holders.empty()) entry.copy.assign(copy.begin(), copy.end());
    if (!std::ranges::equal(entry.copy, copy)) return false;
    entry.holders.insert(holder);
    return true;
  }

  std::mutex mutex_;
  std::map<std::pair<std::uintptr_t, std::size_t>, Entry> entries_;
  unsigned overflows_ = 0;
};

GrantedLeases& granted_leases() {
  static auto* const instance = new GrantedLeases;
  return *instance;
}

}  // namespace

bool Lease::holds() const { return revocations_by(owner) == revocations; }

std::optional<Lease> fetch_with_lease(Buffer& copy, int owner, AddressRange bytes) {
  if (bytes.size > largest_lease || is_on_node(owner)) {
    const ElementType byte{.bytes = 1};
    fetch(Section::packed(copy.extend(bytes.size), byte, bytes.size), owner,
          Section::packed(pointer_to(bytes.start), byte, bytes.size));
    return std::nullopt;
  }
  // Counted first, since a revocation may overtake the reply.
  const Lease lease{owner, revocations_by(owner)};
  RemoteCall call([](int caller, Reader& arguments, Buffer& results) {
    const auto wanted = arguments.read<AddressRange>();
    require_own_memory(wanted);
    granted_leases().answer(caller, wanted, results);
  });
  call.arguments().write(bytes);
  Reader results = call.call(owner);
  copy.write_bytes(results.read_bytes(bytes.size), bytes.size);
  return results.read<bool>() ? std::optional(lease) : std::nullopt;
}

void revoke_outdated_leases() {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (!GrantedLeases::is_in_use.load(std::memory_order_relaxed)) return;
  for (const int holder : granted_leases().take_outdated()) {
    if (state_of(holder) != ImageState::running) continue;
    RemoteCall([](int owner, Reader& /*arguments*/, Buffer& /*results*/) {
      ++revocations_by(owner);
    }).post(holder, nullptr);
  }
}

}  // namespace cafetto::core
