#include "core/job/remote.hpp"

#include "core/job/departures.hpp"
#include "core/job/error.hpp"
#include "network/endpoint.hpp"
#include "network/replies.hpp"
#include "node/ending.hpp"
#include "node/mailbox.hpp"
#include "os/memory.hpp"
#include "support/code_address.hpp"

namespace cafetto::core {
namespace {

using network::Effect;

using ProcedureCodes = FunctionCodes<Procedure, 0xD1B54A32D192ED03>;

// Requests and replies both begin with the caller's `context`: a ticket, or a post's call site.
struct RequestHeader {
  std::uint64_t context;
  std::uint64_t procedure;
  std::int64_t caller;
};

struct ReplyHeader {
  std::uint64_t context;
  Condition condition;
};

void on_reply(int sender, Reader& payload);

struct AwaitedResults : network::AwaitedReply {
  AwaitedResults(int rank, Buffer& reply) : AwaitedReply(rank, on_reply), reply(reply) {}
  Buffer& reply;
  std::atomic<bool> arrived = false;
};

void set_context(const Buffer& request, std::uint64_t context) {
  reinterpret_cast<RequestHeader*>(request.data())->context = context;
}

void write_error(Buffer& reply, std::uint64_t context, Condition condition, const char* cause) {
  reply.clear();
  reply.write(ReplyHeader{context, condition});
  reply.write_text(cause);
}

void on_reply(int sender, Reader& payload) {
  const Bytes reply = payload.rest();
  const auto [ticket, condition] = payload.read<ReplyHeader>();
  require_in_message(condition >= Condition::ok && condition <= Condition::fault,
                     "its outcome is unknown");
  auto& awaited =
      static_cast<AwaitedResults&>(network::AwaitedReply::find(sender, on_reply, ticket));
  require_in_message(!awaited.arrived, "it replies a second time");
  awaited.reply.write_bytes(reply.data(), reply.size());
  awaited.arrived.store(true, std::memory_order_release);
}

Buffer run_request_from(int sender, Bytes request) {
  require_in_message(Reader(request).read<RequestHeader>().caller == sender,
                     "its caller is not its sender");
  Buffer reply;
  run_requested_procedure(request, reply);
  return reply;
}

void answer(int caller, network::Handler handler, const Buffer& reply) {
  network::Record record(caller, Effect::none);
  record.write(handler, reply.bytes());
  record.push();
}

void on_call(int sender, Reader& payload) {
  answer(sender, on_reply, run_request_from(sender, payload.rest()));
}

void on_late_error(int /*sender*/, Reader& payload) {
  const void* call_site = pointer_to(payload.read<ReplyHeader>().context);
  report_late_fault("put", payload.read_text(), call_site);
}

void on_post(int sender, Reader& payload) {
  const Buffer reply = run_request_from(sender, payload.rest());
  if (Reader(reply.bytes()).read<ReplyHeader>().condition == Condition::ok) return;
  answer(sender, on_late_error, reply);
  node::request_end(EXIT_FAILURE);  // rather than compute on without the data
}

}  // namespace

RemoteCall::RemoteCall(Procedure procedure) {
  request_.write(RequestHeader{0, ProcedureCodes::encode(procedure), job.rank});
}

Reader RemoteCall::call(int rank) {
  reply_.clear();
  if (rank == job.rank) {
    run_requested_procedure(request_.bytes(), reply_);
  } else if (is_on_node(rank)) {
    if (!node::call(job.node_indices[rank], request_.bytes(), reply_)) raise_departed(rank);
  } else {
    AwaitedResults awaited(rank, reply_);
    set_context(request_, awaited.ticket());
    {
      network::Record record(rank, Effect::none);
      record.write(on_call, request_.bytes());
      record.push(true);
    }
    if (!awaited.wait_until([&] { return awaited.arrived.load(std::memory_order_acquire); })) {
      raise_departed(rank);
    }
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
  set_context(request_, address_of(call_site));
  network::Record(rank, Effect::data).write(on_post, request_.bytes());
}

void run_requested_procedure(Bytes request, Buffer& reply) {
  Reader arguments(request);
  const auto header = arguments.read<RequestHeader>();
  try {
    reply.write(ReplyHeader{header.context, Condition::ok});
    ProcedureCodes::decode(header.procedure)(static_cast<int>(header.caller), arguments, reply);
  } catch (const Error& error) {
    write_error(reply, header.context, error.condition, error.what());
  } catch (const std::exception& error) {
    write_error(reply, header.context, Condition::fault, error.what());
  }
}

void require_own_memory(AddressRange range) {
  const node::Node& here = node::here;
  if (range.size == 0 || here.coarray_region(here.index).covers(range)) return;
  if (here.heap_region(here.index).covers(range)) return;
  // Pointer components lead anywhere, but mostly to where they led last time.
  static thread_local AddressRange last_mapped;
  if (last_mapped.covers(range)) return;
  last_mapped = os::mapped_pages_around(range);
  require_in_message(last_mapped.size != 0, "it names memory that this image does not have");
}

}  // namespace cafetto::core
