#include "core/coordination/team_link.hpp"

#include <algorithm>

#include "core/coordination/node_group.hpp"
#include "core/coordination/segment.hpp"
#include "core/data/copy.hpp"
#include "core/job/departures.hpp"
#include "network/losses.hpp"

namespace cafetto::core {

struct TeamLink::News {
  std::uint64_t team;
  std::uint64_t operations_done;
  int rank;
  ImageState state;
};

namespace {

struct MessageHeader {
  std::uint64_t team;
  std::uint64_t label;
};

// The result of operation `completed` follows, unless that is 0.
struct Progress {
  std::uint64_t team;
  std::uint64_t operation;
  std::uint64_t completed;
  std::uint64_t wants_answer;
};

// FORM TEAM ends with a barrier, so every member has a link before any message names it.
struct Registry {
  std::mutex mutex;
  std::unordered_map<std::uint64_t, TeamLink*> links;
  std::atomic<bool> passing_on_news = true;
  std::vector<Buffer> spare_buffers;
};

// Freeing a collective's buffers would make malloc return their pages, and fault them in again
// for the next. This many hold a window of data.
constexpr std::size_t most_spare_buffers = 24;
constexpr std::size_t smallest_spared_buffer = 4 * kib;

Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

TeamLink& link_with(std::uint64_t id) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().links.find(id);
  require_in_message(found != registry().links.end(), "it names no team of this image");
  return *found->second;
}

Buffer buffer_for(std::size_t bytes) {
  if (bytes < smallest_spared_buffer) return {};
  const std::scoped_lock lock(registry().mutex);
  std::vector<Buffer>& spare = registry().spare_buffers;
  if (spare.empty()) return {};
  Buffer buffer = std::move(spare.back());
  spare.pop_back();
  return buffer;
}

}  // namespace

TeamLink::TeamLink(std::uint64_t id, const std::vector<int>& ranks)
    : id_(id),
      ranks_(ranks),
      position_(static_cast<std::size_t>(std::ranges::find(ranks, job.rank) - ranks.begin())) {
  for (const int rank : ranks) {
    if (node_by_job_leader_.emplace(job.node_leaders[rank], node_count()).second) {
      leaders_.push_back(rank);
    }
  }
  const std::scoped_lock lock(registry().mutex);
  registry().links[id] = this;
}

int TeamLink::node_of(int rank) const { return node_by_job_leader_.at(job.node_leaders[rank]); }

bool TeamLink::begin_operation(std::uint64_t label) {
  ++operation_;
  label_ = label;
  return !broken_;
}

void TeamLink::complete_operation(const Section* result) {
  std::vector<int> waiting;
  {
    const std::scoped_lock lock(mutex_);
    own_outcome_.operation = operation_;
    own_outcome_.has_result = result != nullptr;
    own_outcome_.result.clear();
    if (result != nullptr && result->bytes() != 0) {
      pack(own_outcome_.result.extend(result->bytes()), *result, 0, result->count());
    }
    for (const auto& [rank, operation] : survivors_progress_) {
      if (operation == operation_) waiting.push_back(rank);
    }
  }
  for (const int rank : waiting) tell_progress(rank, operation_);
}

void TeamLink::require_member(int rank) const {
  require_in_message(std::ranges::find(ranks_, rank) != ranks_.end(),
                     "it names an image outside its team");
}

bool TeamLink::has_lost_member() {
  if (const int losses = network::loss_count; std::exchange(losses_seen_, losses) != losses) {
    has_lost_member_ = std::ranges::any_of(ranks_, network::is_lost);
  }
  return has_lost_member_;
}

std::size_t TeamLink::preferred_message_bytes() {
  return network::largest_payload() - sizeof(MessageHeader);
}

void TeamLink::send(int node, const std::byte* data, std::size_t bytes) {
  const int rank = leaders_[static_cast<std::size_t>(node)];
  const MessageHeader header{id_, label_};
  end_segment(rank);
  network::Record record(rank, Effect::none);
  if (bytes <= preferred_message_bytes()) {
    std::byte* payload = record.reserve(on_message, sizeof header + bytes);
    std::memcpy(payload, &header, sizeof header);
    std::copy_n(data, bytes, payload + sizeof header);
  } else {
    Buffer payload;
    payload.write(header);
    payload.write_bytes(data, bytes);
    record.write(on_message, payload.bytes());
  }
  record.push();
}

void TeamLink::on_message(int sender, Reader& payload) {
  const auto header = payload.read<MessageHeader>();
  Message message{header.label, buffer_for(payload.rest().size())};
  message.data.write_bytes(payload.rest().data(), payload.rest().size());
  TeamLink& link = link_with(header.team);
  const auto node = link.node_by_job_leader_.find(job.node_leaders[sender]);
  require_in_message(node != link.node_by_job_leader_.end() &&
                         link.leaders_[static_cast<std::size_t>(node->second)] == sender,
                     "its sender leads no node of its team");
  const std::scoped_lock lock(link.mutex_);
  link.inbox_[sender].push_back(std::move(message));
  ++link.queued_;
}

Buffer TeamLink::receive(int node, std::size_t bytes) {
  const int rank = leaders_[static_cast<std::size_t>(node)];
  Message message{};
  node::wait_until(node::here.own_record().own_waiters, [&] {
    if (std::min(first_failure_.load(), first_stop_.load()) < operation_) throw Abandoned{};
    if (has_lost_member()) throw Abandoned{};
    if (queued_ == 0) return false;
    const std::scoped_lock lock(mutex_);
    std::deque<Message>& queue = inbox_[rank];
    if (queue.empty()) return false;
    message = std::move(queue.front());
    queue.pop_front();
    --queued_;
    return true;
  });
  if (message.label != label_) fault_out_of_step(label_, rank, message.label);
  require_in_message(message.data.size() == round_up(bytes, wire_alignment),
                     "its part of a collective has the wrong size");
  return std::move(message.data);
}

void TeamLink::recycle(Buffer buffer) {
  if (buffer.size() < smallest_spared_buffer || buffer.size() > preferred_message_bytes()) return;
  buffer.clear();
  const std::scoped_lock lock(registry().mutex);
  std::vector<Buffer>& spare = registry().spare_buffers;
  if (spare.size() < most_spare_buffers) spare.push_back(std::move(buffer));
}

// Asks for an answer unless this image has completed that operation.
void TeamLink::tell_progress(int rank, std::uint64_t operation) {
  Buffer payload;
  {
    const std::scoped_lock lock(mutex_);
    const Outcome& own = own_outcome_;
    // Nobody is further behind than the operation before.
    const bool is_of_use = own.has_result && own.operation + 1 >= operation;
    payload.write(
        Progress{id_, operation, is_of_use ? own.operation : 0, own.operation < operation});
    if (is_of_use) payload.write_bytes(own.result.data(), own.result.size());
  }
  network::Record record(rank, Effect::none);
  record.write(on_survivor, payload.bytes());
  record.push();
}

int TeamLink::meet_survivors(const Section& result) {
  broken_ = true;
  end_segment();
  const auto someone_stopped = [&] { return first_stop_ < operation_; };
  for (const int rank : ranks_) {
    if (rank == job.rank || someone_stopped() || state_of(rank) == ImageState::failed) continue;
    tell_progress(rank, operation_);
  }
  int failed = -1;
  auto awaited = ranks_.begin();
  node::wait_until(node::here.own_record().own_waiters, [&] {
    const std::scoped_lock lock(mutex_);
    for (; awaited != ranks_.end(); ++awaited) {
      if (*awaited == job.rank || survivors_progress_[*awaited] >= operation_) continue;
      const bool is_gone = state_of(*awaited) == ImageState::failed || network::is_lost(*awaited);
      if (!is_gone) return someone_stopped();
      failed = *awaited;
    }
    return true;
  });
  if (someone_stopped()) return stopped_rank_;
  const std::scoped_lock lock(mutex_);
  if (others_outcome_.operation != operation_) return failed;
  unpack(result, 0, result.count(),
         Reader(others_outcome_.result.bytes()).read_bytes(result.bytes()));
  return -1;
}

void TeamLink::on_survivor(int sender, Reader& payload) {
  const auto progress = payload.read<Progress>();
  TeamLink& link = link_with(progress.team);
  link.require_member(sender);
  require_in_message(progress.completed <= progress.operation, "its operations are out of order");
  std::unique_lock lock(link.mutex_);
  std::uint64_t& known = link.survivors_progress_[sender];
  known = std::max(known, progress.operation);
  if (progress.completed > link.others_outcome_.operation) {
    link.others_outcome_ = {progress.completed, true};
    link.others_outcome_.result.write_bytes(payload.rest().data(), payload.rest().size());
  }
  const bool has_completed = link.own_outcome_.operation == progress.operation;
  lock.unlock();
  if (progress.wants_answer != 0 && has_completed) link.tell_progress(sender, progress.operation);
}

void TeamLink::announce_departure(ImageState state) {
  std::unique_lock lock(registry().mutex);
  const auto links = registry().links;
  lock.unlock();
  for (const auto& [id, link] : links) link->take_news({id, link->operation_, job.rank, state});
}

void TeamLink::stop_passing_on_news() { registry().passing_on_news = false; }

void TeamLink::on_news(int /*sender*/, Reader& payload) {
  const auto news = payload.read<News>();
  TeamLink& link = link_with(news.team);
  link.require_member(news.rank);
  link.take_news(news);
}

// Each member passes on, to log P others, what is new to it. A stop is new only if it came earlier
// than the known ones, so at a normal end each image passes on just one.
void TeamLink::take_news(const News& news) {
  note_departure(news.rank, news.state);
  {
    const std::scoped_lock lock(mutex_);
    if (news.state == ImageState::failed) {
      if (!failed_ranks_.insert(news.rank).second) return;
      first_failure_ = std::min(first_failure_.load(), news.operations_done);
    } else {
      if (news.operations_done >= first_stop_) return;
      stopped_rank_ = news.rank;
      first_stop_ = news.operations_done;
    }
  }
  if (!registry().passing_on_news) return;
  for (std::size_t distance = 1; distance < ranks_.size(); distance *= 2) {
    std::size_t position = (position_ + distance) % ranks_.size();
    while (network::is_lost(ranks_[position])) position = (position + 1) % ranks_.size();
    network::send(ranks_[position], Effect::none, on_news, news);
  }
}

}  // namespace cafetto::core
