#include "node/node.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <stdexcept>
#include <string>

#include "node/mapping.hpp"
#include "os/files.hpp"
#include "os/memory.hpp"
#include "support/assert.hpp"
#include "support/settings.hpp"

namespace cafetto::node {

constinit Node here;

void join(int object, ControlBlock& control, int index) {
  CAFETTO_ASSERT(here.control == nullptr && index >= 0 && index < control.image_count);
  fcntl(object, F_SETFD, FD_CLOEXEC);
  here = {.control = &control, .index = index, .size = control.image_count, .object = object};
  if (here.own_record().pid.exchange(getpid()) != 0) {
    throw std::runtime_error("each coarray program needs a cafrun of its own");
  }
  map_images();
}

// The handle is "DESCRIPTOR:INDEX".
void join_supervised_job(const std::string& handle) {
  const std::size_t colon = handle.find(':');
  const auto object =
      static_cast<int>(parse_number(handle.substr(0, colon), job_handle_variable, 0, max_images));
  ControlBlock& control = ControlBlock::open(object);
  join(object, control,
       static_cast<int>(parse_number(handle.substr(colon + 1), job_handle_variable, 0,
                                     control.image_count - 1)));
}

void run_alone() {
  os::fill_standard_descriptors();
  const int object = os::create_shared_object();
  join(object, ControlBlock::create(object, 1), 0);
}

}  // namespace cafetto::node
