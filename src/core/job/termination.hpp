// The ways in which an image ends.
#pragma once

#include <string>
#include <string_view>

namespace cafetto::core {

// Normal termination: returns when all images have begun it. Until then this one's data stays
// within the others' reach. Takes the stop code, and returns the status to exit with.
[[nodiscard]] int stop_image(int status);

// The same without a stop code. Returns only if the status is 0.
void end_program();

[[noreturn]] void error_stop(int status, std::string_view report);

[[noreturn]] void fail_image();

// Ends the job with one message that names this image, the operation, the cause and the line.
[[noreturn]] void end_job_with_fault(std::string_view operation, std::string_view cause);

// The same from a handler, for a call that has long returned to `call_site`. The image ends soon.
void report_late_fault(std::string_view operation, std::string_view cause, const void* call_site);

// Under an MPI launcher the images must tell each other of errors, and close the transport.
void start_unsupervised_termination();
void end_job_for_transport(const char* cause);
void end_job_for_silence(int rank, long seconds);
void close_transport_early();

}  // namespace cafetto::core
