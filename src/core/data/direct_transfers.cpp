#include "core/data/direct_transfers.hpp"

#include <map>
#include <optional>

#include "core/job/departures.hpp"
#include "core/job/remote.hpp"
#include "network/phases.hpp"
#include "network/registered_memory.hpp"

namespace cafetto::core {
namespace {

// Registering pins pages, and so makes them exist. This bounds what one access costs its target.
constexpr std::size_t registered_at_once = 16 * mib;

// A put that the adapter makes takes a round trip, which a batch does not.
constexpr std::size_t smallest_direct_put = 32 * kib;

// For handlers. All by offset.
struct Exposure {
  std::map<std::size_t, std::size_t> coarray_sizes;
  std::map<std::size_t, network::Registration> own;
  std::map<std::pair<std::size_t, int>, network::RegisteredMemory> others;
};

Exposure& exposure() {
  static auto* const instance = new Exposure;
  return *instance;
}

bool has_adapter() { return job.spans_nodes && network::has_direct_access(); }

// The part that is registered with those offsets, if there is one.
std::optional<AddressRange> part_around(AddressRange offsets) {
  const auto next = exposure().coarray_sizes.upper_bound(offsets.start);
  if (next == exposure().coarray_sizes.begin()) return std::nullopt;
  const auto [start, size] = *std::prev(next);
  const std::size_t skipped = (offsets.start - start) / registered_at_once * registered_at_once;
  if (skipped >= size) return std::nullopt;
  const AddressRange part{start + skipped, std::min(size - skipped, registered_at_once)};
  return part.covers(offsets) ? std::optional(part) : std::nullopt;
}

// An image that is still in the ALLOCATE answers with nothing, and is asked again.
void tell_key(int /*caller*/, Reader& arguments, Buffer& results) {
  const auto offset = arguments.read<std::size_t>();
  const network::HandlerScope scope;
  const std::optional<AddressRange> part = part_around({offset, 1});
  if (!part) return;
  const AddressRange memory{address_of(address_at(job.rank, part->start)), part->size};
  const Bytes key = exposure().own.try_emplace(part->start, memory).first->second.key();
  results.write_text({reinterpret_cast<const char*>(key.data()), key.size()});
}

// Null unless the adapter can make this access now.
const network::RegisteredMemory* reach(int rank, AddressRange bytes) {
  std::optional<AddressRange> part;
  const network::RegisteredMemory* memory = nullptr;
  {
    const network::HandlerScope scope;
    part = part_around({offset_on(rank, bytes.start), bytes.size});
    if (!part) return nullptr;
    const auto known = exposure().others.find({part->start, rank});
    if (known != exposure().others.end()) memory = &known->second;
  }
  if (memory == nullptr) {
    RemoteCall call(tell_key);
    call.arguments().write(part->start);
    Reader results = call.call(rank);
    if (results.at_end()) return nullptr;
    const Bytes key = std::as_bytes(std::span(results.read_text()));
    const network::HandlerScope scope;
    memory = &exposure().others.try_emplace({part->start, rank}, rank, key).first->second;
  }
  return memory->is_reachable() && network::is_up_to_date(rank) ? memory : nullptr;
}

struct BulkRequest {
  std::byte* address;
  std::size_t bytes;
  network::BulkTag tag;
};

BulkRequest read_bulk_request(Reader& payload) {
  const auto request = payload.read<BulkRequest>();
  require_own_memory({address_of(request.address), request.bytes});
  return request;
}

void on_bulk_put(int sender, Reader& payload) {
  const auto [address, bytes, tag] = read_bulk_request(payload);
  network::land(sender, tag, {address, bytes});
}

void on_bulk_get(int sender, Reader& payload) {
  const auto [address, bytes, tag] = read_bulk_request(payload);
  network::send_unattended(sender, tag, {address, bytes});
}

}  // namespace

void expose(AddressRange offsets) {
  if (!has_adapter() || offsets.size == 0) return;
  const network::HandlerScope scope;
  exposure().coarray_sizes[offsets.start] = offsets.size;
}

void withdraw(AddressRange offsets) {
  if (!has_adapter()) return;
  const network::HandlerScope scope;
  auto& [sizes, own, others] = exposure();
  if (sizes.erase(offsets.start) == 0) return;
  own.erase(own.lower_bound(offsets.start), own.lower_bound(offsets.end()));
  others.erase(others.lower_bound({offsets.start, 0}), others.lower_bound({offsets.end(), 0}));
}

// As with any put, nothing tells of a target that is lost meanwhile.
bool put_directly(int rank, const Section& far, const Section& from) {
  const std::size_t bytes = far.bytes();
  if (bytes < smallest_direct_put || !far.is_packed() || !from.is_packed()) return false;
  try {
    if (const auto* memory = has_adapter() ? reach(rank, {address_of(far.base), bytes}) : nullptr) {
      static_cast<void>(memory->put(address_of(far.base), {from.base, bytes}).wait());
      return true;
    }
  } catch (const Error& error) {
    if (error.condition == Condition::fault) throw;
    return true;
  }
  if (!network::suits_bulk(bytes)) return false;
  for (std::size_t done = 0; done < bytes; done += network::largest_bulk) {
    const BulkRequest request{far.base + done, std::min(bytes - done, network::largest_bulk),
                              network::new_tag_for_sending()};
    network::send(rank, network::Effect::data, on_bulk_put, request);
    if (!network::Transfer::send(rank, request.tag, {from.base + done, request.bytes}).wait())
      break;
  }
  return true;
}

bool get_directly(const Section& to, int rank, const Section& far) {
  const std::size_t bytes = far.bytes();
  const bool uses_adapter = has_adapter();
  if ((!uses_adapter && !network::suits_bulk(bytes)) || !far.is_packed() || !to.is_packed())
    return false;
  if (const auto* memory = uses_adapter ? reach(rank, {address_of(far.base), bytes}) : nullptr) {
    if (!memory->get(address_of(far.base), {to.base, bytes}).wait()) raise_departed(rank);
    return true;
  }
  if (!network::suits_bulk(bytes)) return false;
  for (std::size_t done = 0; done < bytes; done += network::largest_bulk) {
    const BulkRequest request{far.base + done, std::min(bytes - done, network::largest_bulk),
                              network::new_tag_for_receiving()};
    auto transfer = network::Transfer::receive(rank, request.tag, {to.base + done, request.bytes});
    {
      network::Record record(rank, network::Effect::none);
      record.write(on_bulk_get, std::as_bytes(std::span(&request, 1)));
      record.push(true);
    }
    if (!transfer.wait()) raise_departed(rank);
  }
  return true;
}

}  // namespace cafetto::core
