// The procedures of fortran/cafetto.f90.
#include <memory>

#include "api/c_descriptor.hpp"
#include "api/statement.hpp"
#include "core/coordination/events.hpp"
#include "core/coordination/sync_images.hpp"
#include "core/coordination/team.hpp"
#include "core/coordination/version_buffer.hpp"
#include "core/data/static_data.hpp"
#include "core/data/transfer.hpp"
#include "network/endpoint.hpp"

namespace cafetto {
namespace {

using core::job;

int rank_of(int image) { return core::current_team().rank_of(image); }

std::uintptr_t counterpart(int rank, const void* address, const char* what) {
  const core::Passage passage = core::symmetric_passage(rank, address_of(address));
  if (passage.range.size == 0) core::fault(what, " must be a coarray or part of one, without [ ]");
  return address_of(address) + passage.shift;
}

struct Notification {
  std::int64_t posts;
  std::int64_t consumed;
};

core::Counter counter_of(const Notification* variable, int rank) {
  const std::size_t offset =
      core::shared_offset(rank, counterpart(rank, variable, "the notify variable"));
  return {offset, offset + offsetof(Notification, consumed)};
}

struct Region {
  bool open = true;
  std::uint64_t since = 0;
  std::vector<network::Receipt> receipts;
};

Region& closed(Region* region) {
  if (region == nullptr) core::fault("the region has not been opened");
  if (std::exchange(region->open, false) && job.spans_nodes) {
    region->receipts = network::request_confirmation(region->since);
  }
  return *region;
}

bool is_complete(const Region& region) {
  return region.receipts.empty() || network::is_confirmed(region.receipts);
}

core::VersionBuffer& created(core::VersionBuffer* buffer) {
  if (buffer == nullptr) core::fault("the buffer has not been created");
  return *buffer;
}

}  // namespace

CAFETTO_EXPORT void cafetto_sync_notify(const int* image, int* stat) {
  statement("sync_notify", {stat}, [&] { core::sync_notify(rank_of(*image)); });
}

CAFETTO_EXPORT void cafetto_sync_wait(const int* image, int* stat) {
  waiting_statement("sync_wait", {stat}, [&] { core::sync_wait(rank_of(*image)); });
}

CAFETTO_EXPORT void cafetto_notify(Notification* variable, const int* image, int* stat) {
  statement("notify", {stat}, [&] {
    const int rank = rank_of(*image);
    core::notify(counter_of(variable, rank), rank);
  });
}

CAFETTO_EXPORT void cafetto_put_with_notify(const CDescriptor* target, const CDescriptor* value,
                                            const int* image, Notification* variable, int* stat) {
  statement("put_with_notify", {stat}, [&] {
    if (target->element_bytes != value->element_bytes) core::fault("the two sides differ in type");
    const int rank = rank_of(*image);
    core::require_not_failed(rank);
    if (core::Section section = target->section(); section.count() != 0) {
      section.base = pointer_to(counterpart(rank, target->data, "the target"));
      core::put(rank, section, value->section());
    }
    core::notify(counter_of(variable, rank), rank);
  });
}

CAFETTO_EXPORT void cafetto_notify_wait(Notification* variable, const int* until_count, int* stat) {
  waiting_statement("notify_wait", {stat}, [&] {
    core::wait_for_event(counter_of(variable, job.rank), until_count == nullptr ? 1 : *until_count,
                         stat != nullptr);
  });
}

CAFETTO_EXPORT void cafetto_open_region(Region** region) {
  statement("open_region", {}, [&] {
    if (*region != nullptr) core::fault("the region's last use has not been completed");
    *region = new Region{.since = job.spans_nodes ? network::moment() : 0};
  });
}

CAFETTO_EXPORT void cafetto_close_region(Region* const* region) {
  statement("close_region", {}, [&] { closed(*region); });
}

CAFETTO_EXPORT bool cafetto_region_is_complete(Region* const* region) {
  bool complete = false;
  statement("region_is_complete", {}, [&] {
    node::give_way();
    complete = is_complete(closed(*region));
  });
  return complete;
}

CAFETTO_EXPORT void cafetto_complete_region(Region** region) {
  statement("complete_region", {}, [&] {
    const Region& awaited = closed(*region);
    node::wait_until(
        node::here.own_record().own_waiters, [&] { return is_complete(awaited); },
        node::Awaiting::reply);
    std::atomic_thread_fence(std::memory_order_seq_cst);
    delete std::exchange(*region, nullptr);
  });
}

CAFETTO_EXPORT void cafetto_create_versions(core::VersionBuffer** buffer, const CDescriptor* mold,
                                            const int* versions, const int* consumer, int* stat) {
  waiting_statement("create_versions", {stat}, [&] {
    if (*buffer != nullptr) core::fault("the buffer has been created already");
    *buffer = new core::VersionBuffer(mold->section().bytes(), *versions, *consumer);
  });
}

CAFETTO_EXPORT void cafetto_destroy_versions(core::VersionBuffer** buffer, int* stat) {
  waiting_statement("destroy_versions", {stat}, [&] {
    created(*buffer).close();
    delete std::exchange(*buffer, nullptr);
  });
}

CAFETTO_EXPORT void cafetto_commit_version(core::VersionBuffer* const* buffer,
                                           const CDescriptor* value, int* stat) {
  waiting_statement("commit_version", {stat},
                    [&] { created(*buffer).commit(value->section(), stat != nullptr); });
}

CAFETTO_EXPORT void cafetto_retrieve_version(core::VersionBuffer* const* buffer,
                                             const CDescriptor* value, int* stat) {
  waiting_statement("retrieve_version", {stat},
                    [&] { created(*buffer).retrieve(value->section(), stat != nullptr); });
}

CAFETTO_EXPORT int cafetto_machine_of(const int* image) {
  int first = 0;
  statement("machine_of", {}, [&] {
    const int leader = job.node_leaders[rank_of(*image)];
    for (first = 1; job.node_leaders[rank_of(first)] != leader;) ++first;
  });
  return first;
}

CAFETTO_EXPORT bool cafetto_shares_machine(const int* image) {
  bool shares = false;
  statement("shares_machine", {}, [&] { shares = core::is_on_node(rank_of(*image)); });
  return shares;
}

CAFETTO_EXPORT std::int64_t cafetto_messages_sent() {
  core::ensure_started();
  return job.spans_nodes ? static_cast<std::int64_t>(network::messages_sent()) : 0;
}

CAFETTO_EXPORT int cafetto_get_communicator() {
  int handle = 0;
  statement("get_communicator", {}, [&] { handle = core::communicator_of(core::current_team()); });
  return handle;
}

}  // namespace cafetto
