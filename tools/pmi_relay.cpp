#include "pmi_relay.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "os/error.hpp"
#include "os/files.hpp"

namespace cafetto::tools {
namespace {

constexpr int patience_for_answer_ms = 1000;

// Each side writes a command in one call, and waits for the answer. Closes the socket at its end.
std::string receive_from(int& socket) {
  std::array<char, 4096> block{};
  const ssize_t size = read(socket, block.data(), block.size());
  if (size > 0) return {block.data(), static_cast<std::size_t>(size)};
  close(std::exchange(socket, -1));
  return {};
}

}  // namespace

void PmiRelay::open() {
  const char* variable = std::getenv("PMI_FD");
  const int given = variable == nullptr ? -1 : static_cast<int>(std::strtol(variable, nullptr, 10));
  if (!os::is_socket(given)) return;
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    os::throw_errno("create a socket");
  }
  launcher_ = fcntl(given, F_DUPFD_CLOEXEC, 0);
  image_ = ends[0];
  childs_end_ = dup2(ends[1], given);
  close(ends[1]);
}

void PmiRelay::close_childs_end() {
  if (childs_end_ >= 0) close(std::exchange(childs_end_, -1));
}

std::array<pollfd, 2> PmiRelay::watch() const {
  return {{{image_, POLLIN, 0}, {launcher_, POLLIN, 0}}};
}

std::optional<int> PmiRelay::pass_on(const pollfd* results) {
  if (results[1].revents != 0) os::write_all(image_, receive_from(launcher_));
  if (results[0].revents == 0) return std::nullopt;
  const std::string command = receive_from(image_);
  if (command.starts_with("cmd=abort")) {
    constexpr std::string_view key = "exitcode=";
    const std::size_t found = command.find(key);
    if (found == std::string::npos) return EXIT_FAILURE;
    return static_cast<int>(std::strtol(&command[found + key.size()], nullptr, 10));
  }
  if (!command.empty()) owes_farewell_ = command.find("cmd=finalize") == std::string::npos;
  os::write_all(launcher_, command);
  return std::nullopt;
}

void PmiRelay::finish() {
  if (!owes_farewell_ || !os::write_all(launcher_, "cmd=finalize\n")) return;
  // Hydra also fails if it cannot deliver its answer.
  pollfd answer{launcher_, POLLIN, 0};
  while (launcher_ >= 0 && poll(&answer, 1, patience_for_answer_ms) > 0) {
    if (receive_from(launcher_).find("finalize_ack") != std::string::npos) return;
  }
}

}  // namespace cafetto::tools
