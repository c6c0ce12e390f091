#include "node/shepherd_link.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "node/node.hpp"
#include "os/error.hpp"
#include "os/process.hpp"
#include "os/signals.hpp"
#include "support/assert.hpp"

namespace cafetto::node {
namespace {

constinit int shepherd_pipe = -1;
constinit Membership own_membership = Membership::apart;

// `status` counts as an error's before the image has a node.
void send_news(int status) {
  if (!has_shepherd() || here.forked) return;
  ImageNews news{.membership = own_membership, .pid = getpid(), .error_status = status & 0xFF};
  if (here.control != nullptr) {
    news.state = here.own_record().state;
    news.error_status = here.control->error_status;
  }
  os::write_all(shepherd_pipe, {reinterpret_cast<const char*>(&news), sizeof news});
}

}  // namespace

void greet_shepherd(const std::string& handle) {
  CAFETTO_ASSERT(!has_shepherd());
  const std::size_t blank = handle.find(' ');
  if (blank == std::string::npos) return;
  const auto pipe = static_cast<int>(std::strtol(&handle[blank], nullptr, 10));
  if (handle != shepherd_handle(pipe)) return;  // a script between us has closed it
  fcntl(pipe, F_SETFD, FD_CLOEXEC);
  shepherd_pipe = pipe;
  own_membership = Membership::joining;
  // The shepherd has arranged this too, but perhaps for a script that stands between us.
  os::signal_when_orphaned(os::end_request_signal());
  on_exit([](int status, void*) { send_news(status); }, nullptr);
  send_news(0);
}

bool has_shepherd() { return shepherd_pipe >= 0; }

void tell_shepherd(Membership membership) {
  own_membership = membership;
  send_news(0);
}

void tell_shepherd_of_error() { send_news(EXIT_FAILURE); }

}  // namespace cafetto::node
