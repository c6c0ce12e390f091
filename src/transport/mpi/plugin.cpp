// The MPI transport.
#include <optional>

#include "transport/mpi/messages.hpp"

namespace cafetto::transport {
namespace {

class Mpi final : public MpiSession {
 public:
  explicit Mpi(const Options& options) : MpiSession(options) {}

  Messages* messages() override {
    // Other hosts may have found UCX, and must hear that this one has not.
    if (options().is_automatic) static_cast<void>(holds_everywhere(false));
    return &messages_.emplace(*this);
  }

 private:
  void close_library() override {
    if (messages_) messages_->close();
  }

  std::optional<MpiMessages> messages_;
};

}  // namespace

Transport* cafetto_open_transport_4(const Options& options) { return new Mpi(options); }

}  // namespace cafetto::transport
