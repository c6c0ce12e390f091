// No type's layout is known. The compiler clones each value while we record its allocations. A word
// of the clone that differs from the original's, and is the address of such a block, is a
// component.
#include "api/serialization.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#include "api/type_tables.hpp"
#include "core/data/copy.hpp"
#include "node/shared_malloc.hpp"
#include "os/valgrind.hpp"

namespace cafetto::api {
namespace {

using Word = std::uintptr_t;

constexpr std::size_t block_alignment = alignof(std::max_align_t);

Word word_at(const std::byte* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

void set_word(std::byte* bytes, Word word) { std::memcpy(bytes, &word, sizeof word); }

class Serializer {
 public:
  Serializer(const TypeDescription& type, std::size_t value_bytes)
      : type_(type), contents_(value_bytes) {}

  void add_value(std::size_t offset, const std::byte* original, std::size_t bytes) {
    node::AllocationRecord record;
    auto* clone = static_cast<std::byte*>(type_.clone(original));
    sizes_ = record.finish();
    if (sizes_.erase(clone) == 0) {
      core::fault(
          "a value with allocatable components cannot be copied, because caf did not link this "
          "code");
    }
    if (type_.held_bytes != 0) {
      std::free(std::exchange(clone, pointer_to(word_at(clone))));
      sizes_.erase(clone);
    }
    lowest_ = UINTPTR_MAX;
    highest_ = 0;
    for (const auto& [block, size] : sizes_) {
      lowest_ = std::min(lowest_, address_of(block));
      highest_ = std::max(highest_, address_of(block));
    }
    // A list, not recursion, since a chain of components may be long.
    for (pending_.push_back({clone, original, bytes, offset, single_value(type_)});
         !pending_.empty();) {
      const Pending next = pending_.back();
      pending_.pop_back();
      std::memcpy(contents_.data() + next.offset, next.clone, next.bytes);
      scan(next);
      std::free(next.clone);
    }
  }

  void free_originals() const {
    for (const SerializedValues::Block& block : blocks_) std::free(block.original);
  }

  void write(Buffer& message, std::size_t value_bytes) const {
    message.write(
        SerializedValues::Header{value_bytes, contents_.size(), blocks_.size(), tables_.size()});
    message.write_bytes(blocks_.data(), std::span(blocks_).size_bytes());
    message.write_bytes(tables_.data(), std::span(tables_).size_bytes());
    message.write_bytes(contents_.data(), contents_.size());
  }

 private:
  struct Pending {
    std::byte* clone;
    const std::byte* original;
    std::size_t bytes;
    std::size_t offset;
    Elements elements;
  };

  void scan(const Pending& block) {
    os::mark_as_defined({address_of(block.clone), block.bytes});
    BlockLayout layout =
        layout_of({block.clone, block.bytes}, block.elements, type_.tables, *modules_);
    for (const std::size_t at : layout.addresses) {
      if (const auto address = modules_->encode(word_at(block.clone + at)))
        tables_.push_back({block.offset + at, *address});
    }
    for (std::size_t at = 0; at + sizeof(Word) <= block.bytes; at += sizeof(Word)) {
      const Word word = word_at(block.clone + at);
      if (word >= lowest_ && word <= highest_ && add_component(block, at, word))
        pending_.back().elements = layout.components[at];
    }
  }

  bool add_component(const Pending& parent, std::size_t at, Word word) {
    const auto found = sizes_.find(pointer_to(word));
    if (found == sizes_.end()) return false;
    const Word original = word_at(parent.original + at);
    if (original == word) return false;
    const std::size_t bytes = found->second;
    const std::size_t offset = round_up(contents_.size(), block_alignment);
    contents_.extend(offset - contents_.size() + bytes);
    blocks_.push_back({offset, bytes, parent.offset + at, pointer_to(original)});
    pending_.push_back({pointer_to(word), pointer_to(original), bytes, offset});
    sizes_.erase(found);
    return true;
  }

  const TypeDescription& type_;
  std::shared_ptr<const ModuleMap> modules_ = ModuleMap::own();
  Buffer contents_;
  std::vector<SerializedValues::Block> blocks_;
  std::vector<SerializedValues::TypeTable> tables_;
  std::vector<Pending> pending_;
  node::AllocationRecord::Sizes sizes_;  // of the current clone's blocks that are not yet found
  Word lowest_ = 0;
  Word highest_ = 0;
};

}  // namespace

void serialize(Buffer& message, const core::Section& values, const TypeDescription& type,
               Components components) {
  Serializer writer(type, values.bytes());
  const std::size_t size = values.type.bytes;
  for (std::size_t i = 0, count = size == 0 ? 0 : values.count(); i < count; ++i) {
    writer.add_value(i * size, values.element(i), size);
  }
  writer.write(message, values.bytes());
  if (components == Components::free) writer.free_originals();
}

SerializedValues::SerializedValues(Reader& message)
    : header_(message.read<Header>()),
      blocks_(message.read_array<Block>(header_.block_count)),
      tables_(message.read_array<TypeTable>(header_.table_count)),
      contents_(message.read_bytes(header_.storage_bytes)) {
  const auto require_inside = [&](std::size_t offset, std::size_t bytes) {
    require_in_message(offset <= header_.storage_bytes && bytes <= header_.storage_bytes - offset,
                       "a part of its values lies outside them");
  };
  require_inside(0, header_.value_bytes);
  for (const Block& block : blocks_) {
    require_inside(block.offset, block.bytes);
    require_inside(block.pointer_offset, sizeof(Word));
  }
  for (const TypeTable& table : tables_) require_inside(table.pointer_offset, sizeof(Word));
}

void SerializedValues::copy_contents(std::byte* storage) const {
  std::copy_n(contents_, header_.storage_bytes, storage);
  if (tables_.empty()) return;
  const auto modules = ModuleMap::own();
  for (const TypeTable& table : tables_)
    set_word(storage + table.pointer_offset, modules->decode(table.address));
}

void SerializedValues::unpack_within(std::byte* storage) const {
  copy_contents(storage);
  for (const Block& block : blocks_)
    set_word(storage + block.pointer_offset, address_of(storage + block.offset));
}

void SerializedValues::unpack(const core::Section& values) const {
  require_in_message(values.bytes() <= header_.storage_bytes, "it has too few values");
  const Buffer staging(header_.storage_bytes);
  copy_contents(staging.data());
  // Backwards, so that a block has its components' addresses before it is copied.
  for (std::size_t i = blocks_.size(); i-- > 0;) {
    const Block& block = blocks_[i];
    void* component = node::fortran_malloc(std::max<std::size_t>(block.bytes, 1));
    if (component == nullptr) throw std::bad_alloc();
    std::memcpy(component, staging.data() + block.offset, block.bytes);
    set_word(staging.data() + block.pointer_offset, address_of(component));
  }
  core::unpack(values, 0, values.count(), staging.data());
}

void SerializedValues::observe_reading(int rank) const {
  if (!core::observer->wants_addresses) return;
  for (const Block& block : blocks_) {
    core::observer->access(rank, core::Use::read,
                           core::Section(block.original, {.bytes = block.bytes}));
  }
}

}  // namespace cafetto::api
