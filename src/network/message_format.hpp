// A message is a MessageHeader and any number of records, each a RecordHeader and its payload.
#pragma once

#include <cstdint>

#include "network/endpoint.hpp"
#include "support/code_address.hpp"

namespace cafetto::network {

// Messages that hold records are numbered from 1 in each direction.
struct MessageHeader {
  static constexpr std::uint32_t asks_confirmation = 1;
  static constexpr std::uint32_t answers = 2;  // such a request
  static constexpr std::uint32_t expects_reply = 4;
  static constexpr std::uint32_t all_flags = 7;

  std::uint64_t confirms;  // all of the receiver's messages up to this one have run
  std::uint32_t flags;
  std::uint32_t phase;  // the sender's

  [[nodiscard]] bool has(std::uint32_t any_of) const { return (flags & any_of) != 0; }
};

constexpr unsigned payload_size_bits = 18;
constexpr std::size_t message_size_limit = std::size_t{1} << payload_size_bits;

// A payload too large for one message is cut into parts, of which only the last has a handler.
struct RecordHeader {
  std::uint64_t handler : function_code_bits;
  std::uint64_t bytes : payload_size_bits;
  std::uint64_t more : 1;
  std::uint64_t may_overtake : 1;  // a handler wrote it
};
static_assert(sizeof(RecordHeader) == wire_alignment);

using HandlerCodes = FunctionCodes<Handler, 0x9E3779B97F4A7C15>;

}  // namespace cafetto::network
