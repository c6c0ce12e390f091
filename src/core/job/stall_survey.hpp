// Finds out whether every running image of a job on several nodes is in a wait that nothing will
// end. The first survivor sends waves down a tree, so no image has more than a few messages to
// handle.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace cafetto::core {

// What each image waits for, by rank.
using Accounts = std::map<int, std::string>;

// Call often, in a long wait and after this image's departure.
void advance_survey();

// Call once all images have departed. Handlers send nothing for it any more.
void end_survey();

// Whether it has found all images stalled, with this one in the wait that has that mark.
bool survey_has_found_stalled(std::uint64_t mark);

// The same, and for so long that none is going to give up.
bool survey_has_found_deadlock();

// After that. A departed image needs to give none.
void give_account(std::string account);

// On the first survivor alone: all accounts, or those that have come in good time.
std::optional<Accounts> collected_accounts();

}  // namespace cafetto::core
