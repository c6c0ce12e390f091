#include "node/output_order.hpp"

#include <unistd.h>

#include <chrono>
#include <thread>

#include "node/ending.hpp"
#include "node/node.hpp"
#include "os/files.hpp"

namespace cafetto::node {

constinit std::atomic<bool> output_may_be_in_flight{false};

void (*forward_output)() = nullptr;

// The relay passes lines on in the order in which it reads them, so empty pipes are enough.
void wait_for_output_relay() {
  output_may_be_in_flight.store(false, std::memory_order_relaxed);
  if (forward_output != nullptr && !here.forked) forward_output();
  if (!here.control->output_is_relayed) return;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    for (int tries = 0; os::unread_bytes(descriptor) != 0 && os::is_pipe(descriptor); ++tries) {
      end_if_requested();
      if (tries < 100) {
        std::this_thread::yield();
      } else {
        std::this_thread::sleep_for(std::chrono::microseconds(100));
      }
    }
  }
}

}  // namespace cafetto::node
