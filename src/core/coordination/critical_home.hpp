// Where the lock of a CRITICAL construct lives in a job on several nodes: on the first image that
// is not lost. When it moves, an image may still hold the old one, so the first holders of the new
// one wait until nobody has a claim on an older.
#pragma once

#include <cstddef>

namespace cafetto::core {

// `lock` is the offset of its coarray. Call before trying to acquire it. Returns the home's rank.
int claim_critical(std::size_t lock);

// After the lock has been acquired there.
void occupy_critical(std::size_t lock, int home);
int home_of_occupied_critical(std::size_t lock);

// After it has been released, or the attempt has failed.
void drop_critical_claim(std::size_t lock, int home);

}  // namespace cafetto::core
