// Requests that an adapter sends to its own server on another image.
#include <new>
#include <optional>

#include "api/adapter.hpp"
#include "api/step.hpp"
#include "core/job/remote.hpp"
#include "support/assert.hpp"

struct cafetto_message {
  cafetto::Buffer* bytes;
  std::optional<cafetto::core::RemoteCall> call;  // none in a reply
};

namespace cafetto::api {
namespace {

void serve_adapter(int caller, Reader& arguments, Buffer& results) {
  if (adapter.server == nullptr) core::fault("image ", job.rank + 1, " runs another program");
  cafetto_message reply{&results};
  const Bytes request = arguments.rest();
  rethrow_if_failed(adapter.server(caller, request.data(), request.size(), &reply));
}

}  // namespace

CAFETTO_EXPORT cafetto_message* cafetto_new_request() {
  try {
    auto* request = new cafetto_message{nullptr, core::RemoteCall(serve_adapter)};
    request->bytes = &request->call->arguments();
    return request;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

CAFETTO_EXPORT void* cafetto_extend(cafetto_message* message, std::size_t bytes) {
  try {
    return message->bytes->extend(bytes);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

CAFETTO_EXPORT int cafetto_call(cafetto_message* request, int rank, const void** reply,
                                std::size_t* bytes) {
  CAFETTO_ASSERT(request->call && rank >= 0 && rank < job.size);
  return step([&] {
    const Bytes results = request->call->call(rank).rest();
    *reply = results.data();
    *bytes = results.size();
  });
}

CAFETTO_EXPORT int cafetto_post(cafetto_message* request, int rank, const void* call_site) {
  CAFETTO_ASSERT(request->call && rank >= 0 && rank < job.size);
  return step([&] { request->call->post(rank, call_site); });
}

CAFETTO_EXPORT void cafetto_free_request(cafetto_message* request) { delete request; }

}  // namespace cafetto::api
