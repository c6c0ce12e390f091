// GASNet's udp conduit expects its own launcher, amudprun, to have started the processes and given
// them its address in a variable. Ours are running already, so the first of them starts an
// amudprun that launches nothing but `env`, and passes that variable on.
#pragma once

#include <fcntl.h>
#include <mpi.h>
#include <spawn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace cafetto::transport {

using Line = std::array<char, 1024>;

// Returns the first line that it prints: the variable, or an error. amudprun hands its environment
// to all processes. It ends when the first of them does, with a complaint that nobody reads.
inline Line start_amudprun(int size) {
  setenv("GASNET_CSPAWN_CMD", "%C", 1);
  setenv("GASNET_SPAWN_VERBOSE", "0", 1);
  const std::string count = std::to_string(size);
  const std::array<const char*, 9> words{CAFETTO_AMUDPRUN,
                                         "-np",
                                         count.c_str(),
                                         "-spawn",
                                         "C",
                                         "sh",
                                         "-c",
                                         "env | grep ^AMUDP_.*_ARGS=",
                                         nullptr};
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return {"no pipe could be made for it"};
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, ends[1], STDERR_FILENO);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, words[0], &streams, nullptr, const_cast<char**>(words.data()), environ);
  posix_spawn_file_actions_destroy(&streams);
  close(ends[1]);
  if (error != 0) return {"it could not be started"};
  const rlimit no_core_file{};
  prlimit(pid, RLIMIT_CORE, &no_core_file, nullptr);
  Line line{};
  FILE* output = fdopen(ends[0], "r");
  if (output == nullptr || std::fgets(line.data(), line.size(), output) == nullptr) {
    return {"it gave no address"};
  }
  return line;
}

// Collective. Returns what went wrong, or nothing.
inline std::string arrange_udp_rendezvous(MPI_Comm comm) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  Line line = rank == 0 ? start_amudprun(size) : Line{};
  MPI_Bcast(line.data(), line.size(), MPI_CHAR, 0, comm);
  std::string answer = line.data();
  if (answer.ends_with('\n')) answer.pop_back();
  if (answer.find("_ARGS=") == std::string::npos) return answer + " (" CAFETTO_AMUDPRUN ")";
  const std::size_t equals = answer.find('=');
  setenv(answer.substr(0, equals).c_str(), answer.substr(equals + 1).c_str(), 1);
  setenv("GASNET_WORKER_RANK", std::to_string(rank).c_str(), 1);
  return "";
}

}  // namespace cafetto::transport
