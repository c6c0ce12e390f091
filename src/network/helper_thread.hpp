// Serves other images while this one computes, and notices when one of them no longer answers.
#pragma once

namespace cafetto::network {

using ReportSilence = void (*)(int rank, long seconds);

// The image that `neighbour` returns, if any, gets a message now and then. So a cut or a death is
// noticed even if nothing else is sent there.
void start_helper_thread(int (*neighbour)(), ReportSilence report_silence);

// After this the thread still answers, but sends nothing of its own accord.
void stop_watching();

}  // namespace cafetto::network
