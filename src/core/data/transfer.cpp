#include "core/data/transfer.hpp"

#include "core/data/copy.hpp"
#include "core/data/network_sections.hpp"
#include "core/data/read_ahead.hpp"
#include "core/job/observer.hpp"
#include "core/job/remote.hpp"

namespace cafetto::core {
namespace {

void write_values(Buffer& message, const Section& values) {
  pack(message.extend(values.bytes()), values, 0, values.count());
}

// They have the type and the shape of `like`.
Section read_values(Reader& message, const Section& like) {
  return like.packed_at(const_cast<std::byte*>(message.read_bytes(like.bytes())));
}

[[gnu::noinline]] void put_private(int rank, const Section& to, const Section& from) {
  RemoteCall call([](int /*caller*/, Reader& arguments, Buffer& /*results*/) {
    const Section target = read_own_section(arguments);
    const Section source = read_shape(arguments);
    assign(target, read_values(arguments, source));
  });
  write_shape(call.arguments(), to);
  write_shape(call.arguments(), from.packed_at(nullptr));
  write_values(call.arguments(), from);
  call.call(rank);
}

[[gnu::noinline]] void get_private(const Section& to, int rank, const Section& from) {
  RemoteCall call([](int /*caller*/, Reader& arguments, Buffer& results) {
    write_values(results, read_own_section(arguments));
  });
  write_shape(call.arguments(), from);
  Reader results = call.call(rank);
  assign(to, read_values(results, from));
}

void store(int rank, const Section& to, const Section& from) {
  if (rank == job.rank) return assign(to, from);
  if (!is_on_node(rank)) {
    put_far(rank, to, from);
    return outdate_read_ahead(rank, to);
  }
  if (node::here.mapping.contains(to.base) || to.count() == 0) return assign_apart(to, from);
  put_private(rank, to, from);
}

}  // namespace

void observe_transfer(int rank, Use use, const Section* remote, const Section* local) {
  observer->transfer(rank, use, (remote != nullptr ? remote : local)->bytes());
  if (!observer->wants_addresses) return;
  if (remote != nullptr) observer->access(rank, use, *remote);
  if (local != nullptr) observer->access(job.rank, is_write(use) ? Use::read : Use::write, *local);
}

void fetch(const Section& to, int rank, const Section& from) {
  if (rank == job.rank) return assign(to, from);
  if (!is_on_node(rank)) return get_far(to, rank, from);
  if (node::here.mapping.contains(from.base) || from.count() == 0) return assign_apart(to, from);
  get_private(to, rank, from);
}

void put(int rank, const Section& to, const Section& from) {
  if (observer != nullptr) observe_transfer(rank, Use::write, &to, &from);
  store(rank, to, from);
}

void get(const Section& to, int rank, const Section& from) {
  if (observer != nullptr) observe_transfer(rank, Use::read, &from, &to);
  fetch(to, rank, from);
}

void copy(int to_rank, const Section& to, int from_rank, const Section& from) {
  if (observer != nullptr) {
    observe_transfer(from_rank, Use::read, &from, nullptr);
    observe_transfer(to_rank, Use::write, &to, nullptr);
  }
  const bool reaches_source = is_within_reach(from_rank, from.base);
  const bool reaches_target = is_within_reach(to_rank, to.base);
  if (reaches_source && reaches_target && to_rank == from_rank) return assign(to, from);
  if (reaches_source) return store(to_rank, to, from);
  if (reaches_target) return fetch(to, from_rank, from);
  const Buffer memory(from.bytes());
  const Section fetched = from.packed_at(memory.data());
  fetch(fetched, from_rank, from);
  store(to_rank, to, fetched);
}

}  // namespace cafetto::core
