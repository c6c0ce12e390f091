// Values with all that their allocatable components hold, on the way to another image.
#pragma once

#include <span>

#include "api/module_map.hpp"
#include "api/type_description.hpp"
#include "core/data/section.hpp"
#include "support/wire.hpp"

namespace cafetto::api {

enum class Components : bool { keep, free };

// Appends this image's values. Freeing their components does not finalize them.
void serialize(Buffer& message, const core::Section& values, const TypeDescription& type,
               Components components = Components::keep);

// Refers to the message.
class SerializedValues {
 public:
  explicit SerializedValues(Reader& message);

  [[nodiscard]] std::size_t value_bytes() const { return header_.value_bytes; }
  [[nodiscard]] std::size_t storage_bytes() const { return header_.storage_bytes; }

  // Puts the packed values at the start of the storage, and their components behind them.
  void unpack_within(std::byte* storage) const;

  // The values own nothing yet, and their components come from malloc.
  void unpack(const core::Section& values) const;

  // Tells the observer that the components were read on that image.
  void observe_reading(int rank) const;

  // The contents are the packed values and then the components' blocks. Offsets count in those.
  struct Header {
    std::size_t value_bytes;
    std::size_t storage_bytes;
    std::size_t block_count;
    std::size_t table_count;
  };

  // Each comes after the block that holds its address.
  struct Block {
    std::size_t offset;
    std::size_t bytes;
    std::size_t pointer_offset;
    void* original;
  };

  struct TypeTable {
    std::size_t pointer_offset;
    PortableAddress address;
  };

 private:
  void copy_contents(std::byte* storage) const;

  Header header_;
  std::span<const Block> blocks_;
  std::span<const TypeTable> tables_;
  const std::byte* contents_;
};

}  // namespace cafetto::api
