#include "network/placement.hpp"

#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "node/lifelines.hpp"
#include "node/node.hpp"
#include "os/control_groups.hpp"
#include "os/files.hpp"
#include "os/memory.hpp"
#include "os/modules.hpp"
#include "os/process.hpp"
#include "os/topology.hpp"
#include "support/assert.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace cafetto::network {
namespace {

struct Introduction {
  std::size_t machine;
  std::size_t affinity;
  std::size_t build;
  std::uint64_t seed;
  long images_per_node;
};

struct SharedObject {
  pid_t process;
  int descriptor;
  int lifelines;
};

template <class T>
std::vector<T> gather(transport::Transport& transport, const T& own) {
  std::vector<T> all(static_cast<std::size_t>(transport.size()));
  transport.allgather(&own, all.data(), sizeof own);
  return all;
}

Introduction introduce() {
  std::string cpus;
  for (const os::Cpus& core : os::allowed_cores()) cpus += text(core.front(), ",");
  const std::hash<std::string> hash;
  return {hash(os::machine_identity()), hash(cpus), hash(os::own_build_id()), os::random_seed(),
          number_setting(Setting::images_per_node)};
}

Placement form_nodes(const std::vector<Introduction>& everyone) {
  struct OpenNode {
    int leader = 0;
    int size = 0;
  };
  std::unordered_map<std::size_t, OpenNode> by_machine;
  Placement placement{.seed = everyone.front().seed};
  for (const Introduction& image : everyone) {
    // Functions travel between images as offsets in the library.
    if (image.build != everyone.front().build) {
      throw std::runtime_error("the images have loaded different builds of Cafetto");
    }
    OpenNode& node = by_machine[image.machine];
    if (node.size == 0 || node.size == everyone.front().images_per_node) {
      node = {.leader = static_cast<int>(placement.leaders.size())};
    }
    placement.leaders.push_back(node.leader);
    placement.indices.push_back(node.size++);
    placement.spans_nodes = placement.spans_nodes || node.leader != 0;
  }
  return placement;
}

// Pins this image unless the launcher has. Returns true if the machine has more images than cores.
bool share_cores(const std::vector<Introduction>& everyone, std::size_t rank) {
  const Introduction& own = everyone[rank];
  int images = 0;
  std::size_t position = 0;
  bool placed_by_launcher = false;
  for (std::size_t other = 0; other < everyone.size(); ++other) {
    if (everyone[other].machine != own.machine) continue;
    ++images;
    if (other < rank) ++position;
    placed_by_launcher = placed_by_launcher || everyone[other].affinity != own.affinity;
  }
  const bool exceeds_quota = static_cast<std::size_t>(images) > os::group_cpu_limit();
  if (placed_by_launcher) return exceeds_quota || images > sysconf(_SC_NPROCESSORS_ONLN);
  const std::vector<os::Cpus> shares = os::share_out(os::allowed_cores(), images);
  if (!shares.empty() && flag_setting(Setting::pin)) os::pin_to(shares[position]);
  return exceeds_quota || shares.empty();
}

}  // namespace

Placement join_nodes(transport::Transport& transport) {
  const auto rank = static_cast<std::size_t>(transport.rank());
  const std::vector<Introduction> everyone = gather(transport, introduce());
  Placement placement = form_nodes(everyone);
  const bool oversubscribed = share_cores(everyone, rank);

  const int leader = placement.leaders[rank];
  CAFETTO_ASSERT(leader <= transport.rank() &&
                 (placement.indices[rank] == 0) == (leader == transport.rank()));
  const bool leads = leader == transport.rank();
  int object = -1;
  int lifelines = -1;
  node::ControlBlock* control = nullptr;
  if (leads) {
    object = os::create_shared_object();
    control = &node::ControlBlock::create(
        object, static_cast<int>(std::ranges::count(placement.leaders, leader)));
    control->oversubscribed = oversubscribed;
    lifelines = node::create_lifelines(control->image_count);
  }
  const SharedObject shared = gather(
      transport, SharedObject{getpid(), object, lifelines})[static_cast<std::size_t>(leader)];
  if (!leads) {
    object = os::open_descriptor_of(shared.process, shared.descriptor);
    control = &node::ControlBlock::open(object);
    lifelines = os::open_descriptor_of(shared.process, shared.lifelines);
  }
  node::join(object, *control, placement.indices[rank]);
  node::hold_lifeline(lifelines);
  placement.coarray_bases = gather(transport, node::here.coarray_region(node::here.index).start);
  close(lifelines);
  return placement;
}

}  // namespace cafetto::network
