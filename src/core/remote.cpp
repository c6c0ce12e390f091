#include "core/remote.hpp"

#include "core/error.hpp"
#include "core/job.hpp"
#include "node/mailbox.hpp"

namespace cafetto::core {
namespace {

// Images load this library at different addresses, so a procedure travels as a distance from here.
std::uintptr_t anchor() { return reinterpret_cast<std::uintptr_t>(&anchor); }

void write_error(Buffer& reply, Condition condition, const char* cause) {
  reply.clear();
  reply.write(condition);
  reply.write_text(cause);
}

}  // namespace

RemoteCall::RemoteCall(Procedure procedure) {
  request_.write(reinterpret_cast<std::uintptr_t>(procedure) - anchor());
}

Reader RemoteCall::call(int rank) {
  reply_.clear();
  if (rank == job.rank) {
    run_requested_procedure(rank, request_.bytes(), reply_);
  } else if (!node::call(rank, request_.bytes(), reply_)) {
    raise_departed(rank);
  }
  Reader results(reply_.bytes());
  const auto condition = results.read<Condition>();
  if (condition != Condition::ok) raise(condition, results.read_text());
  return results;
}

void run_requested_procedure(int caller, Bytes request, Buffer& reply) {
  Reader arguments(request);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto procedure = reinterpret_cast<Procedure>(anchor() + arguments.read<std::uintptr_t>());
  try {
    reply.write(Condition::ok);
    procedure(caller, arguments, reply);
  } catch (const Error& error) {
    write_error(reply, error.condition, error.what());
  } catch (const std::exception& error) {
    write_error(reply, Condition::fault, error.what());
  }
}

}  // namespace cafetto::core
