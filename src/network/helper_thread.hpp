// Serves other images while this one computes, and notices when one of them no longer answers.
#pragma once

namespace cafetto::network {

// `neighbour` gets a message now and then, so that a cut is noticed even if nothing else crosses
// it.
void start_helper_thread(int neighbour, void (*report_silence)(int rank, long seconds));

// After this the thread still answers, but sends nothing of its own accord.
void stop_watching();

}  // namespace cafetto::network
