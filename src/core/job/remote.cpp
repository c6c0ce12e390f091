#include "core/job/remote.hpp"

#include "core/job/departures.hpp"
#include "core/job/error.hpp"
#include "network/endpoint.hpp"
#include "node/ending.hpp"
#include "node/mailbox.hpp"
#include "support/code_address.hpp"

namespace cafetto::core {
namespace {

using network::Effect;

// Requests and replies both begin with the caller's `context`, which only it can interpret.
struct RequestHeader {
  const void* context;
  std::int32_t procedure;
  int caller;
};

struct ReplyHeader {
  const void* context;
  Condition condition;
};

struct AwaitedReply {
  Buffer& reply;
  std::atomic<bool> arrived = false;
};

void set_context(const Buffer& request, const void* context) {
  reinterpret_cast<RequestHeader*>(request.data())->context = context;
}

void write_error(Buffer& reply, const void* context, Condition condition, const char* cause) {
  reply.clear();
  reply.write(ReplyHeader{context, condition});
  reply.write_text(cause);
}

void on_reply(int /*sender*/, Reader& payload) {
  const Bytes reply = payload.rest();
  auto& awaited =
      *static_cast<AwaitedReply*>(const_cast<void*>(payload.read<ReplyHeader>().context));
  awaited.reply.write_bytes(reply.data(), reply.size());
  awaited.arrived.store(true, std::memory_order_release);
}

void answer(int caller, network::Handler handler, const Buffer& reply) {
  network::Record record(caller, Effect::none);
  record.write(handler, reply.bytes());
  record.push();
}

void on_call(int sender, Reader& payload) {
  Buffer reply;
  run_requested_procedure(payload.rest(), reply);
  answer(sender, on_reply, reply);
}

void on_late_error(int /*sender*/, Reader& payload) {
  const void* call_site = payload.read<ReplyHeader>().context;
  report_late_fault("put", payload.read_text(), call_site);
}

void on_post(int sender, Reader& payload) {
  Buffer reply;
  run_requested_procedure(payload.rest(), reply);
  if (Reader(reply.bytes()).read<ReplyHeader>().condition == Condition::ok) return;
  answer(sender, on_late_error, reply);
  node::request_end(EXIT_FAILURE);  // rather than compute on without the data
}

}  // namespace

RemoteCall::RemoteCall(Procedure procedure) {
  request_.write(RequestHeader{nullptr, encode_function(procedure), job.rank});
}

Reader RemoteCall::call(int rank) {
  reply_.clear();
  if (rank == job.rank) {
    run_requested_procedure(request_.bytes(), reply_);
  } else if (is_on_node(rank)) {
    if (!node::call(job.node_indices[rank], request_.bytes(), reply_)) raise_departed(rank);
  } else {
    AwaitedReply awaited{reply_};
    set_context(request_, &awaited);
    {
      network::Record record(rank, Effect::none);
      record.write(on_call, request_.bytes());
      record.push(true);
    }
    node::wait_until(
        node::here.own_record().own_waiters,
        [&] { return awaited.arrived.load(std::memory_order_acquire); }, node::Awaiting::reply);
  }
  Reader results(reply_.bytes());
  const Condition condition = results.read<ReplyHeader>().condition;
  if (condition != Condition::ok) raise(condition, results.read_text());
  return results;
}

void RemoteCall::post(int rank, const void* call_site) {
  if (is_on_node(rank)) {
    call(rank);
    return;
  }
  set_context(request_, call_site);
  network::Record(rank, Effect::data).write(on_post, request_.bytes());
}

void run_requested_procedure(Bytes request, Buffer& reply) {
  Reader arguments(request);
  const auto header = arguments.read<RequestHeader>();
  try {
    reply.write(ReplyHeader{header.context, Condition::ok});
    decode_function<Procedure>(header.procedure)(header.caller, arguments, reply);
  } catch (const Error& error) {
    write_error(reply, header.context, error.condition, error.what());
  } catch (const std::exception& error) {
    write_error(reply, header.context, Condition::fault, error.what());
  }
}

}  // namespace cafetto::core
