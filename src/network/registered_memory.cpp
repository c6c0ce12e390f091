#include "network/registered_memory.hpp"

#include "network/endpoint_state.hpp"

namespace cafetto::network {
namespace {

// Null once the endpoint has halted. For the holder of a guard.
transport::DirectAccess* adapter() {
  return self->halted ? nullptr : self->transport.direct_access();
}

}  // namespace

bool has_direct_access() { return self->transport.direct_access() != nullptr; }

Registration::Registration(AddressRange range) {
  const Guard guard;
  if (auto* access = adapter())
    registration_ = access->register_memory(pointer_to(range.start), range.size);
}

Registration::~Registration() {
  const Guard guard;
  if (auto* access = adapter(); access != nullptr && registration_.handle != nullptr)
    access->deregister(registration_);
}

RegisteredMemory::RegisteredMemory(int rank, Bytes key) : rank_(rank) {
  const Guard guard;
  if (auto* access = adapter(); access != nullptr && !key.empty())
    key_ = access->import_key(rank, key.data());
}

RegisteredMemory::~RegisteredMemory() {
  const Guard guard;
  if (auto* access = adapter(); access != nullptr && key_ != nullptr) access->drop_key(key_);
}

Transfer RegisteredMemory::put(std::uintptr_t address, Bytes data) const {
  const Guard guard;
  auto* access = adapter();
  return {rank_, access == nullptr
                     ? nullptr
                     : access->start_put(rank_, key_, address, data.data(), data.size())};
}

Transfer RegisteredMemory::get(std::uintptr_t address, std::span<std::byte> data) const {
  const Guard guard;
  auto* access = adapter();
  return {rank_, access == nullptr
                     ? nullptr
                     : access->start_get(rank_, key_, address, data.data(), data.size())};
}

}  // namespace cafetto::network
