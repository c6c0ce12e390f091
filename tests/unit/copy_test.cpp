// The copy engine against a model that lists the address of every element.
#include "core/data/copy.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <complex>
#include <deque>
#include <numeric>
#include <random>
#include <vector>

namespace {

using namespace cafetto::core;
using Storage = std::vector<std::byte>;
using Shape = std::vector<std::ptrdiff_t>;

constexpr std::size_t memory_bytes = 1 << 16;

std::ptrdiff_t pick(std::ptrdiff_t low, std::ptrdiff_t high) {
  return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
}

Storage noise() {
  std::minstd_rand random(static_cast<unsigned>(pick(1, 1000)));
  Storage memory(memory_bytes);
  for (std::byte& byte : memory) byte = static_cast<std::byte>(random() >> 8U);
  return memory;
}

Shape any_shape() {
  Shape shape(static_cast<std::size_t>(pick(0, 3)));
  for (std::ptrdiff_t& extent : shape) extent = pick(0, 20) == 0 ? 0 : pick(1, 4);
  return shape;
}

// A section of a parent array, with strides of either sign, gaps and vector subscripts.
class AnySection {
 public:
  AnySection(Storage& memory, ElementType type, const Shape& shape)
      : section(memory.data() + pick(0, 8) * static_cast<std::ptrdiff_t>(type.bytes), type) {
    auto stride = static_cast<std::ptrdiff_t>(type.bytes);
    for (const std::ptrdiff_t extent : shape) {
      const std::ptrdiff_t step = stride * std::max<std::ptrdiff_t>(1, pick(-1, 2));
      const std::ptrdiff_t style = pick(0, 5);
      if (style == 0) {
        add_vector(extent, step);
      } else if (style == 1) {
        section.base += extent * step;
        section.add(extent, -step);
      } else {
        section.add(extent, step);
      }
      stride = step * (extent + pick(0, 1));
      if (pick(0, 9) == 0) section.add(1, 999);
    }
  }

  [[nodiscard]] std::vector<std::byte*> elements() const {
    std::vector<std::byte*> addresses{section.base};
    for (const Dim& dim : section) {
      std::vector<std::byte*> more;
      for (std::ptrdiff_t i = 0; i < dim.extent; ++i) {
        for (std::byte* address : addresses) {
          more.push_back(address + (dim.offsets != nullptr ? dim.offsets[i] : i * dim.stride));
        }
      }
      addresses = more;
    }
    return addresses;
  }

  Section section;

 private:
  void add_vector(std::ptrdiff_t extent, std::ptrdiff_t step) {
    Shape& offsets = vectors_.emplace_back();
    for (std::ptrdiff_t i = 0; i < extent; ++i) {
      offsets.insert(offsets.begin() + pick(0, i), i * step);
    }
    section.add(extent, 0, offsets.data());
  }

  std::deque<Shape> vectors_;
};

ElementType any_opaque_type() {
  return {.bytes = *rc::gen::element<std::size_t>(1, 2, 3, 4, 8, 12, 16, 20)};
}

template <class To, class From, class Convert>
void check_conversion(ElementType to_type, ElementType from_type, Convert convert) {
  CHECK(rc::check([&] {
    Storage source = noise();
    Storage target = noise();
    const Shape shape = any_shape();
    const AnySection from(source, from_type, shape);
    const AnySection to(target, to_type, shape);
    Storage expected = target;
    const std::vector<std::byte*> targets = to.elements();
    auto next = targets.begin();
    for (std::byte* element : from.elements()) {
      const auto value = static_cast<From>(pick(-120, 120)) / From{4};
      const To result = convert(value);
      std::memcpy(element, &value, sizeof value);
      std::memcpy(expected.data() + (*next++ - target.data()), &result, sizeof result);
    }
    assign(to.section, from.section);
    RC_ASSERT(std::ranges::equal(target, expected));
  }));
}

}  // namespace

TEST_CASE("assignment reads all of its source before it writes, and touches nothing else") {
  CHECK(rc::check([] {
    Storage memory = noise();
    const ElementType type = any_opaque_type();
    Shape shape = any_shape();
    const AnySection to(memory, type, shape);
    if (pick(0, 3) == 0) std::ranges::reverse(shape);
    const bool fill = pick(0, 5) == 0;
    Storage other = noise();
    const AnySection from(pick(0, 1) == 0 ? memory : other, type, fill ? Shape{} : shape);

    Storage expected = memory;
    const std::vector<std::byte*> sources = from.elements();
    std::size_t next = 0;
    for (const std::byte* target : to.elements()) {
      std::memcpy(expected.data() + (target - memory.data()), sources[fill ? 0 : next++],
                  type.bytes);
    }
    assign(to.section, from.section);
    RC_ASSERT(std::ranges::equal(memory, expected));
  }));
}

TEST_CASE("any run of elements packs and unpacks") {
  CHECK(rc::check([] {
    Storage memory = noise();
    const ElementType type = any_opaque_type();
    const AnySection array(memory, type, any_shape());
    const std::vector<std::byte*> elements = array.elements();
    const auto first = static_cast<std::size_t>(pick(0, std::ssize(elements)));
    const auto count =
        static_cast<std::size_t>(pick(0, static_cast<std::ptrdiff_t>(elements.size() - first)));

    const Storage replacement = noise();
    Storage expected_packed;
    Storage expected_memory = memory;
    for (std::size_t i = 0; i < count; ++i) {
      std::byte* element = elements[first + i];
      expected_packed.insert(expected_packed.end(), element, element + type.bytes);
      std::memcpy(expected_memory.data() + (element - memory.data()), &replacement[i * type.bytes],
                  type.bytes);
    }
    Storage packed(count * type.bytes);
    pack(packed.data(), array.section, first, count);
    unpack(array.section, first, count, replacement.data());
    RC_ASSERT(std::ranges::equal(packed, expected_packed));
    RC_ASSERT(std::ranges::equal(memory, expected_memory));
  }));
}

TEST_CASE("numbers convert as in Fortran") {
  using enum Category;
  check_conversion<std::int16_t, double>({integer, 2, 2}, {real, 8, 8},
                                         [](double x) { return static_cast<std::int16_t>(x); });
  check_conversion<std::complex<double>, float>({complex, 8, 16}, {real, 4, 4},
                                                [](float x) { return std::complex<double>(x, 0); });
  check_conversion<std::int8_t, std::int64_t>({logical, 1, 1}, {logical, 8, 8}, [](std::int64_t x) {
    return static_cast<std::int8_t>(x != 0);
  });
}

TEST_CASE("strings are cut or padded") {
  std::string narrow = "abc";
  std::u32string wide = U"xxxxx";
  const Section narrow_section(narrow.data(), {Category::character, 1, 3});
  const Section wide_section(wide.data(), {Category::character, 4, 20});
  assign(wide_section, narrow_section);
  CHECK((wide == U"abc  "));
  std::ranges::copy(std::u32string(U"\u00e9\u4e2dzzz"), wide.begin());
  assign(narrow_section, wide_section);
  CHECK(narrow == "\xe9?z");
}

TEST_CASE("sides of different sizes are refused") {
  std::array<int, 8> data{};
  const ElementType type{Category::integer, 4, 4};
  CHECK_THROWS_WITH_AS(
      assign(Section::packed(data.data(), type, 3), Section::packed(&data[4], type, 4)),
      "the two sides differ in size: 4 elements are assigned to 3", Error);
}
