// What cafrun and its shepherds say to each other. All of it passes through mpiexec, which is the
// only link to other hosts: orders as arguments and signals, reports on standard error.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "arguments.hpp"
#include "network/mpi_families.hpp"
#include "node/shepherd_link.hpp"
#include "os/process.hpp"

namespace cafetto::tools {

constexpr std::string_view shepherd_option = "--shepherd";

struct Orders {
  Arguments command;
  bool merges_streams = false;  // standard output and standard error are one file
  os::Inheritance inheritance;
  std::vector<long> open_files;  // the numbers of those that cafrun was given besides

  // In words that no launcher takes for its own, drops or unquotes.
  [[nodiscard]] Arguments encode() const;
  static Orders decode(const Arguments& words);
};

// Signals that the family's mpiexec passes on to all its processes, and otherwise ignores.
struct Carriers {
  int end;    // end the image if it still runs, and leave
  int pause;  // stop the image, or let it go on
  int user2;  // stands for SIGUSR2; SIGUSR1 needs no stand-in
};
Carriers carriers_of(const network::MpiFamily& family);

struct Report {
  enum class Kind : char {
    ready = 'r',    // the shepherd takes signals
    joining = 'j',  // the image waits for all others to start
    closing = 'c',  // and for all to finish
    output = 'o',
    errors = 'e',
    taken = 't',  // number: bytes of standard input that the image has read
    paused = 'p',
    ending = 'n',   // the shepherd has told the image to end; number: on which signal
    failure = 'f',  // the job must end: the status, a blank and perhaps a message
    ended = 'd',    // an ImageEnd
  };
  Kind kind;
  int rank;
  std::string text;

  // As one or more lines of record_bytes each. Launchers read pipes in multiples of that size, and
  // may put another process's text between two reads, so no record is ever cut.
  static constexpr std::size_t record_bytes = 256;
  [[nodiscard]] std::string encode() const;

  // Nothing if the line, given without its end, is the launcher's own.
  static std::optional<Report> decode(std::string_view line);
};

struct ImageEnd {
  int wait_status;
  node::Membership membership;
  node::ImageState state;
  int error_status;  // non-zero if the images have reported an error themselves
  bool was_told;     // by its shepherd, so the rest says nothing about the job

  [[nodiscard]] std::string encode() const;
  static ImageEnd decode(std::string_view numbers);
};

// Numbers, each followed by a blank. Throws unless there are `count` numbers.

std::vector<long> split_numbers(std::string_view list, std::optional<std::size_t> count);

}  // namespace cafetto::tools
