// Error termination, which ends the whole job with one report.
#pragma once

#include <string_view>

namespace cafetto::core {

[[noreturn]] void error_stop(int status, std::string_view report);

// Ends the job with one message that names this image, the operation, the cause and the line.
[[noreturn]] void end_job_with_fault(std::string_view operation, std::string_view cause);

// Under an MPI launcher the images must tell each other of errors.
void start_unsupervised_termination(bool faces_mpiexec);
void end_job_for_transport(const char* cause);
void end_job_for_silence(int rank, long seconds);

// These return, and may run in a handler or on any thread. The image ends soon.
void end_job_from_handler(std::string_view cause);
void end_job_for_message(int sender, const char* flaw);

}  // namespace cafetto::core
