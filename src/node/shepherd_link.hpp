// When cafrun goes through mpiexec, each image is the child of a shepherd (tools/shepherd.hpp).
// This is how the image tells it what an exit status cannot.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

#include "node/control_block.hpp"
#include "os/files.hpp"
#include "support/text.hpp"

namespace cafetto::node {

enum class Membership : std::uint32_t {
  apart,    // no coarray program has spoken
  joining,  // it waits for all images, in MPI's start-up
  joined,
  closing,  // it waits for all images again, to close the transport
};

// Written to a pipe in one piece. Each replaces the one before.
struct ImageNews {
  Membership membership = Membership::apart;
  pid_t pid = 0;
  ImageState state = ImageState::running;
  int error_status = 0;  // non-zero in error termination, which the images report themselves
};

// The job handle that names the writing end of that pipe.
inline std::string shepherd_handle(int pipe) {
  return text("shepherd ", pipe, " ", os::file_number(pipe));
}

// Tells the shepherd that the handle names, if any, that this image is joining, and later how it
// ends.
void greet_shepherd(const std::string& handle);
bool has_shepherd();

// These do nothing without one.
void tell_shepherd(Membership membership);
void tell_shepherd_of_error();

}  // namespace cafetto::node
