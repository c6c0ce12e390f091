// Recognizes, by its variables, the parallel launcher that has started this process.
#pragma once

#include <optional>
#include <string>

#include "network/mpi_families.hpp"

namespace cafetto::network {

struct Launcher {
  const MpiFamily* family;  // null if it can start either
  int rank;
  int size;  // 0 if only MPI can tell
};

// Nothing if there is none, or if its variables were meant for an image that has run this process.
std::optional<Launcher> find_launcher();

// Whether this process runs in a batch job with several machines, and is no task of a step in it.
bool has_allocation_of_several_hosts();

// Throws unless MPI sees the job that the launcher has started.
void require_same_job(const Launcher& launcher, const MpiFamily& family, int rank, int size);

// For an image that has joined its job. A program that it runs then starts a job of its own.
void mark_launch_as_taken();

// Removes what a launcher has set for this process, which would mislead one that we start.
void forget_enclosing_launch();

}  // namespace cafetto::network
