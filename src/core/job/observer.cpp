#include "core/job/observer.hpp"

#include "core/job/job.hpp"

namespace cafetto::core {

constinit Observer* observer = nullptr;

void observe_transfer(int rank, Use use, const Section* remote, const Section* local) {
  observer->transfer(rank, use, (remote != nullptr ? remote : local)->bytes());
  if (!observer->wants_addresses) return;
  if (remote != nullptr) observer->access(rank, use, *remote);
  if (local != nullptr) observer->access(job.rank, is_write(use) ? Use::read : Use::write, *local);
}

}  // namespace cafetto::core
