// Images whose process has died while the job goes on. Nothing more of theirs is run, records to
// them vanish, and all that was sent to them counts as confirmed. An image that learns of a loss
// tells log P others of all that it knows, since those that it told before may be the dead.
#pragma once

#include <atomic>

namespace cafetto::network {

// Whether the transport lets the others go on.
bool survives_losses();

// For a death that was seen outside the network, if survives_losses(). Any thread may call it.
void declare_lost(int rank);

// From here on others may exit, which is no news.
void stop_telling_of_losses();

// Only grows, and does so after is_lost() has become true.
extern constinit std::atomic<int> loss_count;

inline bool anyone_lost() { return loss_count.load(std::memory_order_acquire) != 0; }

bool is_among_lost(int rank);
inline bool is_lost(int rank) { return anyone_lost() && is_among_lost(rank); }

// That rank unless it is lost, and else the next that is not, going round.
int next_survivor(int rank);

}  // namespace cafetto::network
