// GASNet's udp conduit expects its own launcher, amudprun, to have started the processes and given
// them its address in a variable. Ours are running already, so the first of them starts an
// amudprun that launches nothing but `env`, and passes that variable on.
#pragma once

#include <mpi.h>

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
  const std::string command = "exec 2>&1 </dev/null; ulimit -c 0; exec '" CAFETTO_AMUDPRUN
                              "' -np " +
                              std::to_string(size) + " -spawn C sh -c 'env | grep ^AMUDP_.*_ARGS='";
  Line line{};
  FILE* output = popen(command.c_str(), "re");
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
