#include "network/rings.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "support/assert.hpp"
#include "support/wire.hpp"

namespace cafetto::network {
namespace {

constexpr std::size_t shared_ring = 0;

// The words at the start of a segment, which only fetch_add() and exceeds() touch.
constexpr std::size_t shared_reserved = 0;
constexpr std::size_t shared_freed = 8;
constexpr std::size_t rings_taken(std::size_t pool) { return 16 + 8 * pool; }
constexpr std::size_t counters_bytes = cache_line;

// How many frames a partner sends through the shared ring before it tries each pool.
constexpr std::array<std::size_t, RingLayout::pools> frames_before_pool{0, 64};

// Messages leave this much of a private ring to announcements, so that two full ones cannot block
// each other. At most three announcements are needed before one in return frees them.
constexpr std::size_t room_for_announcements = 8 * frame_size(0);

static_assert(frame_overhead + 64 <= transport::message_margin);

std::size_t private_ring(std::size_t pool, std::size_t index) {
  return 1 + index * RingLayout::pools + pool;
}

}  // namespace

// A frame that starts near a ring's end runs on past it, so that it stays in one piece.
std::size_t RingLayout::frame_offset(std::size_t ring, Position position) const {
  return counters_bytes + ring * (ring_bytes + largest_frame()) + position % ring_bytes;
}

Rings::Rings(transport::RemoteMemory& memory, int rank, int size, const RingLayout& layout)
    : memory_(memory),
      rank_(rank),
      layout_(layout),
      segment_(memory.attach(layout.segment_bytes())),
      largest_frame_(std::min(layout.largest_frame(), memory.largest_put() / 64 * 64)),
      seals_(!memory.orders_for_free()),
      peers_(static_cast<std::size_t>(size)) {
  std::memset(segment_, 0, counters_bytes);
  for (std::size_t ring = 0; ring < layout.rings(); ++ring) inbound_.push_back({ring});
  open_.push_back(&inbound_[shared_ring]);
}

std::size_t Rings::largest_message() const { return largest_frame_ - frame_overhead; }

Rings::Peer& Rings::peer(int rank) {
  std::unique_ptr<Peer>& known = peers_[static_cast<std::size_t>(rank)];
  if (!known) known = std::make_unique<Peer>(Peer{rank});
  return *known;
}

void Rings::send(int to, std::byte* data, std::size_t size) {
  CAFETTO_ASSERT(size != 0 && size <= largest_message());
  Peer& target = peer(to);
  target.backlog.push_back({data, size});
  if (!target.is_waiting) send_what_fits(target);
}

bool Rings::reads_in_place(const transport::Rows& rows) const {
  return memory_.reads_in_place(rows);
}

void Rings::send_rows(int to, std::byte* data, std::size_t size, std::size_t offset,
                      const transport::Rows& rows) {
  Peer& target = peer(to);
  if (target.is_waiting || !find_room(target, frame_size(size), room_for_announcements)) {
    for (std::size_t row = 0; row < rows.count; ++row) {
      std::memcpy(data + offset + row * rows.bytes, rows.first + row * rows.stride, rows.bytes);
    }
    return send(to, data, size);
  }
  std::byte* frame = data - sizeof(FrameHeader);
  const std::size_t head_bytes = sizeof(FrameHeader) + offset;
  const transport::Place place = start_frame(target, frame, size);
  memory_.put_rows({to, place.offset + head_bytes}, rows);
  memory_.put_first_word_last(place, frame, head_bytes);
  sent_.push_back(data);
}

std::byte* Rings::next_sent() {
  if (sent_.empty()) return nullptr;
  std::byte* data = sent_.back();
  sent_.pop_back();
  return data;
}

void Rings::send_what_fits(Peer& peer) {
  if (peer.ring == shared_ring && peer.backlog.empty() && owes_announcement(peer)) {
    peer.backlog.push_back({});  // a reservation belongs to the first message
  }
  for (; !peer.backlog.empty(); peer.backlog.pop_front()) {
    const Outgoing& message = peer.backlog.front();
    if (!find_room(peer, frame_size(message.size), room_for_announcements)) break;
    put_frame(peer, message);
    if (message.data != nullptr) sent_.push_back(message.data);
  }
  if (peer.ring != shared_ring && owes_announcement(peer) && find_room(peer, frame_size(0), 0)) {
    put_frame(peer, {});
  }
  peer.is_waiting = !peer.backlog.empty() || owes_announcement(peer);
  if (peer.is_waiting) waiting_.push_back(&peer);
}

bool Rings::find_room(Peer& peer, std::size_t frame_bytes, std::size_t headroom) {
  if (peer.ring == shared_ring && !peer.has_reserved) ask_for_private_ring(peer);
  if (peer.ring == shared_ring) return find_shared_room(peer, frame_bytes);
  // Until the peer has read all that we put into the shared ring, a private one could overtake it.
  if (peer.shared_end != 0) {
    if (!is_freed_in_shared_ring(peer, peer.shared_end)) return false;
    peer.shared_end = 0;
  }
  return peer.next + frame_bytes + headroom <= peer.freed + layout_.ring_bytes;
}

void Rings::ask_for_private_ring(Peer& peer) {
  const std::size_t pool = peer.pools_tried;
  if (pool == RingLayout::pools || peer.shared_frames < frames_before_pool[pool]) return;
  ++peer.pools_tried;
  const std::uint64_t index = memory_.fetch_add({peer.rank, rings_taken(pool)}, 1);
  if (index >= layout_.rings_per_pool) return;
  peer.ring = private_ring(pool, index);
  peer.shared_end = std::exchange(peer.next, 0);
}

bool Rings::find_shared_room(Peer& peer, std::size_t bytes) {
  if (!std::exchange(peer.has_reserved, true)) {
    peer.next = memory_.fetch_add({peer.rank, shared_reserved}, static_cast<int>(bytes));
  }
  const Position end = peer.next + bytes;
  return end <= layout_.ring_bytes || is_freed_in_shared_ring(peer, end - layout_.ring_bytes);
}

bool Rings::is_freed_in_shared_ring(Peer& peer, Position position) {
  if (peer.shared_freed < position) {
    peer.shared_freed = memory_.fetch_add({peer.rank, shared_freed}, 0);
  }
  return peer.shared_freed >= position;
}

// Writes the header of a frame for which there is room, and returns where it must go.
transport::Place Rings::start_frame(Peer& peer, std::byte* frame, std::size_t payload_bytes) {
  CAFETTO_ASSERT(peer.ring != shared_ring || peer.has_reserved);
  const Position position = std::exchange(peer.next, peer.next + frame_size(payload_bytes));
  peer.has_reserved = false;
  peer.shared_frames += peer.ring == shared_ring ? 1 : 0;
  FrameHeader header{stamp_of(position), 0, payload_bytes, rank_};
  if (InboundRing* ring = peer.ring_here) header.freed = ring->announced = ring->freed;
  std::memcpy(frame, &header, sizeof header);
  // A sealed frame may be read before bytes that change nothing have arrived, and those must not
  // land on a later frame. That is also why frames in the shared ring are never sealed.
  const std::size_t half_ring = layout_.ring_bytes / 2;
  if (seals_ && position / half_ring != peer.next / half_ring) memory_.fence(peer.rank);
  return {peer.rank, layout_.frame_offset(peer.ring, position)};
}

void Rings::put_frame(Peer& peer, const Outgoing& message) {
  alignas(FrameHeader) std::array<std::byte, frame_size(0)> bare{};
  std::byte* frame = message.data == nullptr ? bare.data() : message.data - sizeof(FrameHeader);
  const transport::Place place = start_frame(peer, frame, message.size);
  if (seals_ && peer.ring != shared_ring) {
    seal_frame(frame);
    memory_.put(place, frame, frame_size(message.size));
  } else {
    memory_.put_first_word_last(place, frame, frame_size(message.size));
  }
}

bool Rings::receive(transport::Message& message) {
  memory_.progress();
  if (!waiting_.empty()) {
    for (Peer* waiting : std::exchange(waiting_, {})) send_what_fits(*waiting);
  }
  open_new_rings();
  for (std::size_t tried = 0; tried < open_.size(); ++tried) {
    if (++turn_ >= open_.size()) turn_ = 0;
    while (take_frame(*open_[turn_], message)) {
      if (message.size != 0) return true;
      release(message);
    }
  }
  return false;
}

void Rings::open_new_rings() {
  for (std::size_t pool = 0; pool < rings_opened_.size(); ++pool) {
    std::size_t& opened = rings_opened_[pool];
    while (opened < layout_.rings_per_pool && memory_.exceeds({rank_, rings_taken(pool)}, opened)) {
      open_.push_back(&inbound_[private_ring(pool, opened++)]);
    }
  }
}

bool Rings::take_frame(InboundRing& inbound, transport::Message& message) {
  const std::byte* frame = segment_ + layout_.frame_offset(inbound.ring, inbound.next);
  if (!has_arrived(frame, inbound.next, largest_frame_)) return false;
  const auto& header = *reinterpret_cast<const FrameHeader*>(frame);
  require_in_message(header.sender >= 0 && std::cmp_less(header.sender, peers_.size()),
                     "its frame names no image as the sender");
  require_in_message(header.payload_bytes <= largest_message(), "its frame is too long");
  Peer& sender = peer(static_cast<int>(header.sender));
  require_in_message(header.freed <= (sender.ring == shared_ring ? 0 : sender.next),
                     "its frame frees room that was never used");
  sender.freed = std::max(sender.freed, header.freed);
  if (inbound.ring != shared_ring) sender.ring_here = &inbound;
  inbound.next += frame_size(header.payload_bytes);
  message = {sender.rank, frame + sizeof header, header.payload_bytes};
  inbound.deliveries.push_back({message.data, inbound.next, false});
  return true;
}

void Rings::release(const transport::Message& message) {
  const std::byte* rings = segment_ + layout_.frame_offset(0, 0);
  const std::size_t pitch = layout_.frame_offset(1, 0) - layout_.frame_offset(0, 0);
  InboundRing& inbound = inbound_[static_cast<std::size_t>(message.data - rings) / pitch];
  const auto delivery = std::ranges::find(inbound.deliveries, message.data, &Delivery::data);
  CAFETTO_ASSERT(delivery != inbound.deliveries.end() && !delivery->released);
  delivery->released = true;
  const auto kept = std::ranges::find(inbound.deliveries, false, &Delivery::released);
  if (kept == inbound.deliveries.begin()) return;
  inbound.freed = std::prev(kept)->end;
  inbound.deliveries.erase(inbound.deliveries.begin(), kept);

  if (inbound.ring == shared_ring) {
    memory_.fetch_add({rank_, shared_freed}, static_cast<int>(inbound.freed - inbound.announced));
    inbound.announced = inbound.freed;
  } else if (Peer& sender = peer(message.sender); owes_announcement(sender) && !sender.is_waiting) {
    send_what_fits(sender);
  }
}

// A sender that is out of room has well over half of its ring unannounced.
bool Rings::owes_announcement(const Peer& peer) const {
  return peer.ring_here != nullptr &&
         peer.ring_here->freed - peer.ring_here->announced >= layout_.ring_bytes / 2;
}

}  // namespace cafetto::network
