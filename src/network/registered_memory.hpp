// Puts and gets that an adapter carries out with no help from the target, where the transport has
// them. They bypass the records, so they are for an image that is_up_to_date().
#pragma once

#include "network/bulk.hpp"

namespace cafetto::network {

bool has_direct_access();

// Pinned memory of this image.
class Registration {
 public:
  explicit Registration(AddressRange range);
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;
  ~Registration();

  // What others need to reach it. Empty if the system has refused.
  [[nodiscard]] Bytes key() const { return {registration_.key, registration_.key_bytes}; }

 private:
  transport::DirectAccess::Registration registration_{};
};

// Registered memory of another image.
class RegisteredMemory {
 public:
  RegisteredMemory(int rank, Bytes key);
  RegisteredMemory(const RegisteredMemory&) = delete;
  RegisteredMemory& operator=(const RegisteredMemory&) = delete;
  ~RegisteredMemory();

  [[nodiscard]] bool is_reachable() const { return key_ != nullptr; }

  [[nodiscard]] Transfer put(std::uintptr_t address, Bytes data) const;
  [[nodiscard]] Transfer get(std::uintptr_t address, std::span<std::byte> data) const;

 private:
  int rank_;
  transport::DirectAccess::Key key_ = nullptr;
};

}  // namespace cafetto::network
