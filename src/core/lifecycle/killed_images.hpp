// What happens when a process dies in a job that has a transport.
#pragma once

namespace cafetto::core {

// For whoever has seen the process of an image on this node die, on any thread. The image has then
// failed, unless it had stopped. If the others cannot go on without it, the job ends.
void note_killed(int rank);

// For network::Listeners.
void note_lost(int rank, const char* cause);
void end_job_for_broken_promise(int rank);

// If so, the transport's collective calls would wait for ever.
bool anyone_killed();

// The image that this one must keep sending to, or network::no_rank. The first survivors of the
// nodes form a ring, which every cut between machines crosses and every dead node breaks.
int watched_image();

}  // namespace cafetto::core
