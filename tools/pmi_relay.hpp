// Stands between an image and Hydra, on the socket over which they speak the PMI protocol. Hydra
// kills the whole job at once if that socket closes without a farewell, or if it carries an abort.
#pragma once

#include <poll.h>

#include <array>
#include <optional>
#include <string>

namespace cafetto::tools {

class PmiRelay {
 public:
  // Does nothing unless PMI_FD names a socket. Else it then names ours, for the next child.
  void open();
  void close_childs_end();

  [[nodiscard]] std::array<pollfd, 2> watch() const;

  // Returns the status of an MPI_Abort, which is not passed on.
  std::optional<int> pass_on(const pollfd* results);

  // Says the farewell, if the image has begun to speak and has not.
  void finish();

 private:
  int launcher_ = -1;
  int image_ = -1;
  int childs_end_ = -1;
  bool owes_farewell_ = false;
};

}  // namespace cafetto::tools
