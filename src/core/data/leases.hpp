// Lets an image keep a copy of a few bytes from another node beyond the end of its segment, so that
// a descriptor which never changes is fetched once.
//
// The owner keeps the copy too. Whenever it ends a segment it compares the two, and revokes the
// lease if they differ. A revocation travels as a put, so by the ordering rule it has arrived
// before any segment that is ordered after the change. Changes by other images are not covered.
#pragma once

#include <optional>

#include "support/wire.hpp"

namespace cafetto::core {

struct Lease {
  [[nodiscard]] bool holds() const;

  int owner;
  std::uint64_t revocations;  // so far
};

// A get that no observer hears of. The owner may refuse the lease.
std::optional<Lease> fetch_with_lease(Buffer& copy, int owner, AddressRange bytes);

// For the end of a segment.
void revoke_outdated_leases();

}  // namespace cafetto::core
