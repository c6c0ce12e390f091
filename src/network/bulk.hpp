// Large contiguous data, which travels beside the records and is never copied into a batch. A
// record tells the other side the tag.
#pragma once

#include <cstddef>
#include <span>

#include "network/endpoint.hpp"
#include "node/wait.hpp"

namespace cafetto::network {

// Below this, the two extra messages of a rendezvous cost more than the copies that it saves.
constexpr std::size_t smallest_bulk = 128 * kib;
constexpr std::size_t largest_bulk = transport::BulkTransfers::largest;

// Whether data of this size should travel so. The same on all images.
bool suits_bulk(std::size_t bytes);

enum class BulkTag : unsigned {};
BulkTag new_tag_for_sending();
BulkTag new_tag_for_receiving();

// A transfer for which its thread must wait, since it uses the caller's memory.
class Transfer {
 public:
  Transfer(int rank, transport::Request request) : rank_(rank), request_(request) {}

  static Transfer send(int to, BulkTag tag, Bytes data);
  static Transfer receive(int from, BulkTag tag, std::span<std::byte> data);

  // Returns false if the other image is lost first.
  [[nodiscard]] bool wait(node::Awaiting awaiting = node::Awaiting::reply);

 private:
  int rank_;
  transport::Request request_;
};

// For handlers, with tags and sizes from a message. After land(), the sender's later records wait.
void land(int sender, BulkTag tag, std::span<std::byte> data);
void send_unattended(int to, BulkTag tag, Bytes data);
void discard(int sender, BulkTag tag, std::size_t bytes);

}  // namespace cafetto::network
