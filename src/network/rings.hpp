// Ordered messages over a one-sided library.
//
// Each image's segment holds rings into which others put frames. An image's first partners each
// take a private ring. They need no round trip to send, since they hear of freed
// room in the frames that come back. All further partners share one ring, in which they reserve
// room with an atomic addition. So the segment does not grow with the job.
#pragma once

#include <array>
#include <list>
#include <memory>
#include <vector>

#include "network/frames.hpp"
#include "transport/transport.hpp"

namespace cafetto::network {

// Where things are in a segment. The same on all images.
struct RingLayout {
  // Half the private rings are kept for partners that turn out to send much.
  static constexpr std::size_t pools = 2;

  std::size_t rings_per_pool;
  std::size_t ring_bytes = mib;

  [[nodiscard]] std::size_t rings() const { return 1 + pools * rings_per_pool; }
  [[nodiscard]] std::size_t largest_frame() const { return ring_bytes / 4; }
  [[nodiscard]] std::size_t frame_offset(std::size_t ring, Position position) const;
  [[nodiscard]] std::size_t segment_bytes() const { return frame_offset(rings(), 0); }
};

class Rings final : public transport::Messages {
 public:
  // Collective. No image may send before all have returned.
  Rings(transport::RemoteMemory& memory, int rank, int size, const RingLayout& layout);

  [[nodiscard]] std::size_t largest_message() const override;
  void send(int to, std::byte* data, std::size_t size) override;
  [[nodiscard]] bool reads_in_place(const transport::Rows& rows) const override;
  void send_rows(int to, std::byte* data, std::size_t size, std::size_t offset,
                 const transport::Rows& rows) override;
  std::byte* next_sent() override;
  bool receive(transport::Message& message) override;
  void release(const transport::Message& message) override;

 private:
  struct Delivery {
    const std::byte* data;
    Position end;
    bool released;
  };

  // A ring in this image's segment.
  struct InboundRing {
    std::size_t ring;
    Position next = 0;
    Position freed = 0;
    Position announced = 0;  // as freed
    std::vector<Delivery> deliveries;
  };

  struct Outgoing {
    std::byte* data;  // null in one that only announces freed room
    std::size_t size;
  };

  // What this image knows of its ring in another's segment.
  struct Peer {
    int rank;
    std::size_t ring = 0;
    std::size_t pools_tried = 0;
    Position next = 0;
    Position freed = 0;  // in its private ring
    std::size_t shared_frames = 0;
    Position shared_freed = 0;
    Position shared_end = 0;    // of its last frame there, while it moves to a private ring
    bool has_reserved = false;  // `next`, in the shared ring
    bool is_waiting = false;
    std::list<Outgoing> backlog;
    InboundRing* ring_here = nullptr;
  };

  Peer& peer(int rank);

  void send_what_fits(Peer& peer);
  bool find_room(Peer& peer, std::size_t frame_bytes, std::size_t headroom);
  bool find_shared_room(Peer& peer, std::size_t bytes);
  bool is_freed_in_shared_ring(Peer& peer, Position position);
  void ask_for_private_ring(Peer& peer);
  transport::Place start_frame(Peer& peer, std::byte* frame, std::size_t payload_bytes);
  void put_frame(Peer& peer, const Outgoing& message);

  void open_new_rings();
  bool take_frame(InboundRing& inbound, transport::Message& message);
  [[nodiscard]] bool owes_announcement(const Peer& peer) const;

  transport::RemoteMemory& memory_;
  int rank_;
  RingLayout layout_;
  std::byte* segment_;
  std::size_t largest_frame_;
  bool seals_;

  std::vector<std::unique_ptr<Peer>> peers_;
  std::vector<Peer*> waiting_;  // for room
  std::vector<std::byte*> sent_;

  std::vector<InboundRing> inbound_;
  std::vector<InboundRing*> open_;
  std::array<std::size_t, RingLayout::pools> rings_opened_{};
  std::size_t turn_ = 0;
};

}  // namespace cafetto::network
