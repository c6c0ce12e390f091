#include "core/coordination/team_link.hpp"

#include <algorithm>
#include <map>

#include "core/coordination/node_group.hpp"
#include "core/coordination/segment.hpp"
#include "core/data/copy.hpp"
#include "core/job/departures.hpp"
#include "core/job/error.hpp"
#include "network/losses.hpp"
#include "node/shared_tables.hpp"

namespace cafetto::core {

struct TeamLink::News {
  std::uint64_t team;
  std::uint64_t operations_done;
  std::size_t position;
  ImageState state;
};

namespace {

// For handlers. FORM TEAM ends with a barrier, so every member has a link before a message names
// it.
struct Registry {
  std::map<std::uint64_t, TeamLink*> links;
  std::atomic<bool> passing_on_news = true;
  std::vector<Buffer> spare_buffers;
};

// Freeing large buffers would make malloc return their pages, and fault them in again for the next
// collective. This many hold a window of data.
constexpr std::size_t most_spare_buffers = 24;

// What broadcasts may leave in a slow member's inbox. A message counts as at least this much.
constexpr std::size_t most_bytes_ahead = 4 * mib;
constexpr std::size_t least_bytes_counted = 4 * kib;

Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

TeamLink& link_with(std::uint64_t id) {
  const auto found = registry().links.find(id);
  require_in_message(found != registry().links.end(), "it names no team of this image");
  return *found->second;
}

Buffer copy_in_spare_buffer(Bytes data) {
  Buffer buffer;
  if (std::vector<Buffer>& spare = registry().spare_buffers; !data.empty() && !spare.empty()) {
    buffer = std::move(spare.back());
    spare.pop_back();
  }
  buffer.write_bytes(data.data(), data.size());
  return buffer;
}

void recycle(Buffer buffer) {
  if (buffer.size() == 0 || buffer.size() > TeamLink::preferred_message_bytes()) return;
  buffer.clear();
  const network::HandlerScope scope;
  std::vector<Buffer>& spare = registry().spare_buffers;
  if (spare.size() < most_spare_buffers) spare.push_back(std::move(buffer));
}

bool has_failed(int rank) { return state_of(rank) == ImageState::failed || network::is_lost(rank); }

}  // namespace

TeamLink::TeamLink(std::uint64_t id, std::span<const int> ranks)
    : id_(id),
      ranks_(ranks),
      position_(static_cast<std::size_t>(std::ranges::find(ranks, job.rank) - ranks.begin())),
      consensus_(id, {ranks, ranks.size(), position_, has_failed}) {
  std::vector<int> node_by_job_leader(static_cast<std::size_t>(job.size), -1);
  std::vector<int> nodes;
  std::vector<int> leaders;
  for (const int rank : ranks) {
    int& node = node_by_job_leader[static_cast<std::size_t>(job.node_leaders[rank])];
    if (node < 0) {
      node = static_cast<int>(leaders.size());
      leaders.push_back(rank);
    }
    nodes.push_back(node);
  }
  nodes_ = node::share_table(nodes);
  leaders_ = node::share_table(leaders);
  const network::HandlerScope scope;
  registry().links[id] = this;
}

bool TeamLink::begin_operation(std::uint64_t label) {
  ++operation_;
  label_ = label;
  return !broken_;
}

// A bulk transfer waits for its receiver, but the last piece of a broadcast may be none.
bool TeamLink::may_run_ahead(std::size_t bytes) {
  bytes_ahead_ +=
      std::max(network::suits_bulk(bytes) ? network::smallest_bulk : bytes, least_bytes_counted);
  return bytes_ahead_ <= most_bytes_ahead;
}

bool TeamLink::begin_unsynchronized_operation(std::uint64_t label) {
  // Either take_news() sees this, or the caller's throw_if_abandoned() sees the news.
  last_unsynchronized_ = operation_ + 1;
  return begin_operation(label);
}

void TeamLink::complete_operation(const Section* result) {
  bytes_ahead_ = 0;
  if (result == nullptr) return consensus_.settle(operation_, std::nullopt);
  if (result->is_packed())
    return consensus_.settle(operation_, Bytes(result->base, result->bytes()));
  const Buffer packed(result->bytes());
  pack(packed.data(), *result, 0, result->count());
  consensus_.settle(operation_, packed.bytes());
}

void TeamLink::throw_if_abandoned() {
  if (const int losses = network::loss_count; std::exchange(losses_seen_, losses) != losses) {
    has_lost_member_ = std::ranges::any_of(ranks_, network::is_lost);
  }
  if (has_lost_member_ || std::min(first_failure_.load(), first_stop_.load()) < operation_)
    throw Abandoned{};
}

int TeamLink::departed_member() const {
  if (first_stop_ < operation_) return stopped_rank_;
  const auto failed = std::ranges::find_if(ranks_, has_failed);
  if (failed != ranks_.end()) return *failed;
  const auto has_stopped = [](int rank) { return state_of(rank) == ImageState::stopped; };
  return *std::ranges::find_if(ranks_, has_stopped);  // on this node, before its news has come
}

std::size_t TeamLink::preferred_message_bytes() {
  return network::largest_payload() - sizeof(Header);
}

void TeamLink::post(int node, network::Handler handler, Bytes data) const {
  const Header header{id_, label_, static_cast<std::uint32_t>(operation_), own_node()};
  network::Record record(leaders_[static_cast<std::size_t>(node)], Effect::none);
  if (data.size() <= preferred_message_bytes()) {
    std::byte* payload = record.reserve(handler, sizeof header + data.size());
    std::memcpy(payload, &header, sizeof header);
    std::ranges::copy(data, payload + sizeof header);
  } else {
    Buffer payload;
    payload.write(header);
    payload.write_bytes(data.data(), data.size());
    record.write(handler, payload.bytes());
  }
  record.push();
}

void TeamLink::send(int node, Bytes data) {
  if (!network::suits_bulk(data.size()) || data.size() > network::largest_bulk)
    return post(node, on_data, data);
  const Announcement bulk{network::new_tag_for_sending(), static_cast<std::uint32_t>(data.size())};
  post(node, on_announcement, std::as_bytes(std::span(&bulk, 1)));
  sending_.push_back(
      network::Transfer::send(leaders_[static_cast<std::size_t>(node)], bulk.tag, data));
}

// A receiver that does not want the data any more discards it, so only a loss cuts this short.
void TeamLink::finish_sending() {
  for (; !sending_.empty(); sending_.pop_back()) {
    static_cast<void>(sending_.back().wait(node::Awaiting::image));
  }
}

TeamLink& TeamLink::link_for(int sender, const Header& header) {
  TeamLink& link = link_with(header.team);
  require_in_message(header.node >= 0 && header.node < link.node_count() &&
                         link.leaders_[static_cast<std::size_t>(header.node)] == sender,
                     "its sender leads no node of its team");
  return link;
}

void TeamLink::on_data(int sender, Reader& payload) {
  const auto header = payload.read<Header>();
  TeamLink& link = link_for(sender, header);
  if (link.broken_) return;
  link.inbox_.push_back({header, copy_in_spare_buffer(payload.rest())});
  link.arrivals_.store(link.arrivals_.load(std::memory_order_relaxed) + 1,
                       std::memory_order_relaxed);
}

void TeamLink::on_announcement(int sender, Reader& payload) {
  const auto header = payload.read<Header>();
  const auto bulk = payload.read<Announcement>();
  TeamLink& link = link_for(sender, header);
  if (link.broken_) return network::discard(sender, bulk.tag, bulk.bytes);
  link.inbox_.push_back({header, {}, bulk});
  ++link.arrivals_;
}

TeamLink::Message TeamLink::next_message(int node) {
  Message message{};
  std::size_t next = first_unread_;
  node::wait_until(node::here.own_record().own_waiters, [&] {
    throw_if_abandoned();
    if (arrivals_.load(std::memory_order_relaxed) == next) return false;
    const network::HandlerScope scope;
    while (next < inbox_.size() && inbox_[next].header.node != node) ++next;
    if (next == inbox_.size()) return false;
    std::swap(message, inbox_[next]);
    // The unread ones before it move up, and the read ones go when they are the majority.
    for (; next > first_unread_; --next) std::swap(inbox_[next], inbox_[next - 1]);
    if (2 * ++first_unread_ >= inbox_.size()) {
      inbox_.erase(inbox_.begin(),
                   inbox_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_unread_, 0)));
      arrivals_.store(inbox_.size(), std::memory_order_relaxed);
    }
    return true;
  });
  const int rank = leaders_[static_cast<std::size_t>(node)];
  if (message.header.label != label_) fault_out_of_step(label_, rank, message.header.label);
  if (message.header.operation != static_cast<std::uint32_t>(operation_)) {
    fault("image ", rank + 1, " has called other collectives, or named another source for one");
  }
  return message;
}

void TeamLink::receive(int node, std::span<std::byte> data) {
  Message message = next_message(node);
  require_in_message(message.bulk ? message.bulk->bytes == data.size()
                                  : message.data.size() == round_up(data.size(), wire_alignment),
                     "its part of a collective has the wrong size");
  if (!message.bulk) {
    std::copy_n(message.data.data(), data.size(), data.data());
    return recycle(std::move(message.data));
  }
  const int rank = leaders_[static_cast<std::size_t>(node)];
  if (!network::Transfer::receive(rank, message.bulk->tag, data).wait()) throw Abandoned{};
}

Buffer TeamLink::receive(int node) {
  Message message = next_message(node);
  require_in_message(!message.bulk, "its part of a collective has the wrong size");
  return std::move(message.data);
}

void TeamLink::break_off() {
  {
    const network::HandlerScope scope;
    broken_ = true;
    for (const auto& [header, data, bulk] : std::exchange(inbox_, {})) {
      if (!bulk) continue;
      network::discard(leaders_[static_cast<std::size_t>(header.node)], bulk->tag, bulk->bytes);
    }
    arrivals_ = first_unread_ = 0;
  }
  finish_sending();
}

// Nothing if a member has stopped.
std::optional<network::Verdict> TeamLink::agree(Bytes offer) {
  break_off();
  end_segment();
  std::optional<network::Verdict> verdict = consensus_.decide(
      operation_, offer, node::Awaiting::image, [&] { return first_stop_ < operation_; });
  if (!verdict) return verdict;
  for (const int rank : verdict->missing) note_failure(rank);
  return verdict;
}

int TeamLink::meet_survivors(const Section& result) {
  const std::optional<network::Verdict> verdict = agree({});
  if (!verdict) return stopped_rank_;
  if (verdict->kind != network::Verdict::completed) return departed_member();
  unpack(result, 0, result.count(), Reader(verdict->bytes.bytes()).read_bytes(result.bytes()));
  return -1;
}

Buffer TeamLink::join_offers(Bytes own) {
  ++operation_;
  std::optional<network::Verdict> verdict = agree(own);
  if (!verdict) raise_departed(stopped_rank_);
  return std::move(verdict->bytes);
}

void TeamLink::announce_departure(ImageState state) {
  const network::HandlerScope scope;
  for (const auto& [id, link] : registry().links) {
    link->break_off();
    link->take_news({id, link->operation_, link->position_, state});
  }
}

void TeamLink::stop_passing_on_news() { registry().passing_on_news = false; }

void TeamLink::on_news(int /*sender*/, Reader& payload) {
  const auto news = payload.read<News>();
  TeamLink& link = link_with(news.team);
  require_in_message(news.position < link.ranks_.size(), "it names an image outside its team");
  link.take_news(news);
}

// Each member passes on, to log P others, what is new to it. A stop is new only if it came earlier
// than the known ones, so at a normal end each image passes on just one.
void TeamLink::take_news(const News& news) {
  const int rank = ranks_[news.position];
  note_departure(rank, news.state);
  if (news.state == ImageState::failed) {
    if (!failed_ranks_.insert(rank).second) return;
    first_failure_ = std::min(first_failure_.load(), news.operations_done);
  } else {
    if (news.operations_done >= first_stop_) return;
    stopped_rank_ = rank;
    first_stop_ = news.operations_done;
  }
  if (news.operations_done < last_unsynchronized_) {
    report_late_fault(
        "CO_BROADCAST",
        text("image ", rank + 1, news.state == ImageState::failed ? " has failed" : " has stopped"),
        nullptr);
  }
  if (!registry().passing_on_news) return;
  for (std::size_t distance = 1; distance < ranks_.size(); distance *= 2) {
    std::size_t position = (position_ + distance) % ranks_.size();
    while (network::is_lost(ranks_[position])) position = (position + 1) % ranks_.size();
    network::send(ranks_[position], Effect::none, on_news, news);
  }
}

}  // namespace cafetto::core
