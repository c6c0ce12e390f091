// The UCX transport. MPI starts and ends the job, and carries the data where UCX cannot.
#include <optional>

#include "transport/mpi/messages.hpp"
#include "transport/ucx/messages.hpp"
#include "transport/ucx_settings.hpp"

namespace cafetto::transport {
namespace {

// The worker is never destroyed: the process is about to exit, and closing an endpoint would need
// its peer.
class Ucx final : public MpiSession {
 public:
  explicit Ucx(const Options& options) : MpiSession(options) {}

  Messages* messages() override {
    UcxWorker& worker = worker_.emplace(*this);
    std::string problem = worker.problem();
    if (holds_everywhere(problem.empty())) {
      UcxMessages& messages = messages_.emplace(*this, worker);
      worker.exchange_addresses(*this);
      if (messages.reaches_everyone()) return &messages;
      problem = "it does not reach every host";
    }
    if (!options().is_automatic) {
      fail("UCX cannot be used: " + (problem.empty() ? "it failed on another image" : problem));
    }
    return &fallback_.emplace(*this);
  }

 private:
  void close_library() override {
    if (fallback_) fallback_->close();
  }

  std::optional<UcxWorker> worker_;
  std::optional<UcxMessages> messages_;
  std::optional<MpiMessages> fallback_;
};

}  // namespace

Transport* cafetto_open_transport_4(const Options& options) {
  prepare_ucx_for_puts();
  // If the peer dies during a blocking connect, UCX hands out an endpoint that it is about to
  // destroy, and aborts (uct_tcp_ep_connect). This way the failure reaches our handler.
  setenv("UCX_TCP_CONN_NB", "y", 0);
  return new Ucx(options);
}

}  // namespace cafetto::transport
