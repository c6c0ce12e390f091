// Each image loads the program's files at other addresses. So the address of a type table or a
// procedure travels as a file and an offset.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "os/modules.hpp"
#include "support/wire.hpp"

namespace cafetto::api {

struct PortableAddress {
  std::uint64_t module;
  std::size_t offset;
};

class ModuleMap {
 public:
  // Those of this image and of another, as they are now. Safe for threads.
  static std::shared_ptr<const ModuleMap> own();
  static std::shared_ptr<const ModuleMap> of(int rank);

  [[nodiscard]] std::optional<PortableAddress> encode(std::uintptr_t address) const {
    return span_.contains(pointer_to(address)) ? search(address) : std::nullopt;
  }

  // Faults if the module is not loaded.
  [[nodiscard]] std::uintptr_t decode(const PortableAddress& address) const;
  [[nodiscard]] bool has(const PortableAddress& address) const;

  // Of the own map: whether those bytes can be read, and came from a file.
  [[nodiscard]] bool is_initialized(AddressRange bytes) const;

 private:
  struct Entry {
    std::uint64_t id;
    AddressRange range;
  };

  void add(const Entry& entry);
  [[nodiscard]] std::optional<PortableAddress> search(std::uintptr_t address) const;

  std::vector<Entry> entries_;
  std::vector<AddressRange> initialized_;
  AddressRange span_;
  std::uint64_t changes_ = 0;  // of this image's modules, when it was made
};

}  // namespace cafetto::api
