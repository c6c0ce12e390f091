#include "api/type_tables.hpp"

#include <cstring>
#include <span>

#include "api/c_descriptor.hpp"

namespace cafetto::api {
namespace {

// Flang describes every derived type to its own library, in the form that its module
// __fortran_type_info declares. These are the parts that we read.
namespace flang {

struct Type;

struct TypePointer {
  CDescriptor descriptor;
  std::array<std::uintptr_t, 2> addendum;
};

template <int rank>
struct Array {
  CDescriptor descriptor;
  std::array<CDescriptor::Dim, rank> dims;
  std::array<std::uintptr_t, 2> addendum;

  template <class Item>
  [[nodiscard]] std::span<const Item> items() const {
    if (descriptor.data == nullptr) return {};
    if (descriptor.element_bytes != sizeof(Item))
      core::fault("this version of Flang describes its types in a form that Cafetto does not know");
    return {static_cast<const Item*>(descriptor.data), descriptor.sized_section().count()};
  }
};

struct Value {
  std::uint8_t genre;
  std::int64_t value;
};

struct Component {
  static constexpr std::uint8_t in_place = 1;  // a genre; the others have descriptors
  static constexpr std::uint8_t derived = 6;   // a category

  CDescriptor name;
  std::uint8_t genre;
  std::uint8_t category;
  std::uint8_t kind;
  std::uint8_t rank;
  std::size_t offset;
  Value length;
  TypePointer type;
  Array<1> length_parameters;
  Array<2> bounds;  // lower and upper, by dimension
  const void* initial_value;
};

struct ProcedurePointer {
  CDescriptor name;
  std::size_t offset;
  const void* initial_value;
};

struct Type {
  Array<1> bindings;
  CDescriptor name;
  std::size_t bytes;
  TypePointer uninstantiated;
  std::array<std::uintptr_t, 12> parameters;
  Array<1> components;
  Array<1> procedure_pointers;
};

std::size_t element_count(const Component& component) {
  const std::span<const Value> bounds = component.bounds.items<Value>();
  std::int64_t count = 1;
  for (std::size_t i = 0; i < bounds.size(); i += 2)
    count *= std::max<std::int64_t>(bounds[i + 1].value - bounds[i].value + 1, 0);
  return static_cast<std::size_t>(count);
}

void add_elements(BlockLayout& layout, const std::byte* block, std::size_t start,
                  Elements elements);

// The address of the dynamic type's table follows a descriptor's dimensions.
void add_component(BlockLayout& layout, const std::byte* block, std::size_t offset,
                   const Component& component) {
  if (component.genre == Component::in_place) {
    return add_elements(layout, block, offset,
                        {component.type.descriptor.data, element_count(component)});
  }
  const std::size_t addendum =
      offset + sizeof(CDescriptor) + component.rank * sizeof(CDescriptor::Dim);
  layout.addresses.push_back(addendum);
  const auto* descriptor = reinterpret_cast<const CDescriptor*>(block + offset);
  if (descriptor->data == nullptr) return;
  Elements& elements = layout.components[offset];
  std::memcpy(static_cast<void*>(&elements.type_table), block + addendum,
              sizeof elements.type_table);
  elements.count = 1;
  for (const CDescriptor::Dim& dim : std::span(descriptor->dims(), component.rank))
    elements.count *= static_cast<std::size_t>(dim.extent);
}

void add_elements(BlockLayout& layout, const std::byte* block, std::size_t start,
                  Elements elements) {
  const auto* type = static_cast<const Type*>(elements.type_table);
  for (std::size_t i = 0; type != nullptr && i < elements.count; ++i) {
    const std::size_t element = start + i * type->bytes;
    for (const Component& component : type->components.items<Component>()) {
      if (component.category == Component::derived)
        add_component(layout, block, element + component.offset, component);
    }
    for (const ProcedurePointer& pointer : type->procedure_pointers.items<ProcedurePointer>())
      layout.addresses.push_back(element + pointer.offset);
  }
}

}  // namespace flang

// gfortran records no layout, so its tables are known by their form: a hash below 10^8, a size, and
// five addresses that may be null.
[[gnu::no_sanitize_address]] bool is_gfortran_table(std::uintptr_t address,
                                                    const ModuleMap& modules) {
  constexpr std::size_t words = 7;
  if (address % sizeof address != 0 || !modules.encode(address) ||
      !modules.is_initialized({address, words * sizeof address}))
    return false;
  const auto* table = pointer_to<const volatile std::uintptr_t>(address);
  if (table[0] == 0 || table[0] >= 100'000'000) return false;
  for (std::size_t i = 2; i < words; ++i) {
    if (table[i] != 0 && !modules.encode(table[i])) return false;
  }
  return true;
}

}  // namespace

Elements single_value(const TypeDescription& type) {
  if (type.tables != TypeDescription::Tables::flang) return {};
  return {pointer_to(type.descriptor[sizeof(CDescriptor) / sizeof(std::uintptr_t)]), 1};
}

BlockLayout layout_of(Bytes block, Elements elements, TypeDescription::Tables tables,
                      const ModuleMap& modules) {
  BlockLayout layout;
  if (tables == TypeDescription::Tables::flang)
    flang::add_elements(layout, block.data(), 0, elements);
  if (tables != TypeDescription::Tables::gfortran) return layout;
  std::uintptr_t word = 0;
  for (std::size_t at = 0; at + sizeof word <= block.size(); at += sizeof word) {
    std::memcpy(&word, block.data() + at, sizeof word);
    if (is_gfortran_table(word, modules)) layout.addresses.push_back(at);
  }
  return layout;
}

}  // namespace cafetto::api
