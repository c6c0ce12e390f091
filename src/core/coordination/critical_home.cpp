#include "core/coordination/critical_home.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "core/job/error.hpp"
#include "core/job/job.hpp"
#include "core/job/remote.hpp"
#include "network/losses.hpp"
#include "node/wait.hpp"
#include "support/assert.hpp"

namespace cafetto::core {
namespace {

struct Claim {
  std::size_t lock;
  int home;
  bool operator==(const Claim&) const = default;
};

struct Claims {
  std::mutex mutex;
  std::vector<Claim> of_threads;
  std::map<std::size_t, int> occupied_homes;  // the latest, by lock; at first image 1
};

Claims& claims() {
  static auto* const instance = new Claims;
  return *instance;
}

// An image that has not heard of the move may yet make such a claim.
void tell_of_older_claim(int /*caller*/, Reader& arguments, Buffer& results) {
  const auto newer = arguments.read<Claim>();
  const auto is_older = [&](const Claim& own) {
    return own.lock == newer.lock && own.home < newer.home;
  };
  const std::scoped_lock guard(claims().mutex);
  results.write<int>(network::next_survivor(0) < newer.home ||
                     std::ranges::any_of(claims().of_threads, is_older));
}

bool has_older_claim(int rank, const Claim& claim) {
  RemoteCall call(tell_of_older_claim);
  call.arguments().write(claim);
  try {
    return call.call(rank).read<int>() != 0;
  } catch (const Error& error) {
    if (error.condition == Condition::fault) throw;
    return false;  // it is lost too
  }
}

}  // namespace

int claim_critical(std::size_t lock) {
  const std::scoped_lock guard(claims().mutex);
  return claims().of_threads.emplace_back(Claim{lock, network::next_survivor(0)}).home;
}

void occupy_critical(std::size_t lock, int home) {
  if (home == home_of_occupied_critical(lock)) return;
  for (int rank = 0; rank < job.size; ++rank) {
    node::Waiter waiter(node::here.own_record().own_waiters, node::Awaiting::reply);
    while (has_older_claim(rank, {lock, home})) waiter.pause();
  }
  const std::scoped_lock guard(claims().mutex);
  claims().occupied_homes[lock] = home;
}

int home_of_occupied_critical(std::size_t lock) {
  const std::scoped_lock guard(claims().mutex);
  return claims().occupied_homes[lock];
}

void drop_critical_claim(std::size_t lock, int home) {
  const std::scoped_lock guard(claims().mutex);
  const auto claim = std::ranges::find(claims().of_threads, Claim{lock, home});
  CAFETTO_ASSERT(claim != claims().of_threads.end());
  claims().of_threads.erase(claim);
}

}  // namespace cafetto::core
