// Serves other images while this one computes, and notices when one of them no longer answers.
#pragma once

namespace cafetto::network {

// `rank` is negative if it is not known which image is silent.
using ReportSilence = void (*)(int rank, long seconds);

// `neighbour` gets a message now and then, so that a cut is noticed even if nothing else crosses
// it.
void start_helper_thread(int neighbour, ReportSilence report_silence);

// After this the thread still answers, but sends nothing of its own accord.
void stop_watching();

}  // namespace cafetto::network
