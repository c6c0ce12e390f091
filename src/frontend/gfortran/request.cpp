#include "frontend/gfortran/request.hpp"

#include <algorithm>

namespace cafetto::gfortran {
namespace {

int serve(int caller, const void* request, std::size_t bytes, cafetto_message* reply) {
  return attempt([&] {
    Reader arguments({static_cast<const std::byte*>(request), bytes});
    const auto index = arguments.read<std::size_t>();
    require_in_message(index < remote_procedures.size(), "there is no such procedure");
    Message results(reply);
    remote_procedures[index](caller, arguments, results);
  });
}

[[gnu::constructor]] void attach_when_loaded() { attach(); }

}  // namespace

void attach() { cafetto_attach(&remote_procedures, serve); }

Request::Request(Procedure procedure) : Message(cafetto_new_request()) {
  if (handle_ == nullptr) throw std::bad_alloc();
  const auto entry = std::ranges::find(remote_procedures, procedure);
  CAFETTO_ASSERT(entry != remote_procedures.end());
  write(static_cast<std::size_t>(entry - remote_procedures.begin()));
}

Reader Request::call(int rank) {
  const void* reply = nullptr;
  std::size_t bytes = 0;
  check(cafetto_call(handle_, rank, &reply, &bytes));
  return Reader({static_cast<const std::byte*>(reply), bytes});
}

}  // namespace cafetto::gfortran
