#include "frontend/gfortran/decoy.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "core/section.hpp"
#include "frontend/gfortran/abi.hpp"
#include "frontend/gfortran/shared_reach.hpp"
#include "os/memory.hpp"

namespace cafetto::gfortran {
namespace {

// A window reaches at least a quarter of its size to either side of every pointer into it.
constexpr std::size_t window_bytes = 256 * gib;
constexpr std::size_t most_windows = 16;
constexpr std::size_t word_bytes = sizeof(std::uintptr_t);
constexpr std::size_t longest_descriptor = sizeof(Descriptor) + core::max_dims * sizeof(Bounds);
constexpr std::uintptr_t longest_string = 16 * mib;

// The words that follow a pointer, if they make it an array descriptor.
std::size_t descriptor_words(const std::uintptr_t* pointer) {
  const auto& array = *reinterpret_cast<const Descriptor*>(pointer);
  const bool is_credible = array.version == 0 && array.ndims >= 1 &&
                           array.ndims <= core::max_dims && array.type >= TypeCode::integer &&
                           array.type <= TypeCode::polymorphic && array.element_bytes < 2 * gib;
  if (!is_credible) return 0;
  return (sizeof array + static_cast<std::size_t>(array.ndims) * sizeof(Bounds)) / word_bytes - 1;
}

}  // namespace

Decoy::Decoy(Keeps keeps, Pattern pattern)
    : keeps_(keeps), pattern_(pattern), page_size_(os::page_size()) {}

Decoy::~Decoy() {
  for (const Window& window : windows_) os::unmap(window.shown);
}

std::byte* Decoy::stand_in_for(const void* real) {
  const std::uintptr_t address = address_of(real);
  for (const Window& window : windows_) {
    const std::size_t offset = address - window.real_start;
    if (offset - window_bytes / 4 < window_bytes / 2)
      return pointer_to(window.shown.start + offset);
  }
  char first = 0;
  if (windows_.size() == most_windows ||
      (keeps_ != Keeps::nothing && !os::read_if_readable(&first, {address, 1}))) {
    return nullptr;
  }
  const AddressRange shown = os::reserve_addresses(window_bytes);
  if (shown.size == 0) return nullptr;
  windows_.push_back({shown, address - address % page_size_ - window_bytes / 2});
  return stand_in_for(real);
}

std::optional<std::uintptr_t> Decoy::real_address(const void* shown) const {
  for (const Window& window : windows_) {
    if (window.shown.contains(shown)) {
      return window.real_start + (address_of(shown) - window.shown.start);
    }
  }
  return std::nullopt;
}

const std::uint8_t* Decoy::shown_at(std::size_t position) const {
  return pointer_to<std::uint8_t>(pages_[position / page_size_].shown + position % page_size_);
}

std::uintptr_t Decoy::real_at(std::size_t position) const {
  return pages_[position / page_size_].real + position % page_size_;
}

bool Decoy::supply(const void* address) {
  const std::uintptr_t shown = address_of(address) - address_of(address) % page_size_;
  const std::optional<std::uintptr_t> real = real_address(pointer_to(shown));
  if (!real || pass_ != 0) return false;
  const Page page{shown, *real, kept_.size()};
  if (!find_kept_words(page) || !os::make_accessible({shown, page_size_})) return false;
  pages_.push_back(page);
  fill(pages_.size() - 1);
  return true;
}

// After the first pass, a pointer that was null holds a pattern.
bool Decoy::is_fake(const void* block) const {
  return real_address(block).has_value() || address_of(block) == UINTPTR_MAX;
}

bool Decoy::find_kept_words(const Page& page) {
  if (keeps_ == Keeps::nothing) return true;
  // With margins, since a descriptor may lie across the page's ends.
  constexpr std::size_t margin = longest_descriptor / word_bytes;
  const std::size_t end = margin + page_size_ / word_bytes;
  std::vector<std::uintptr_t> words(end + margin);
  if (!os::read_if_readable(&words[margin], {page.real, page_size_})) return false;
  os::read_if_readable(words.data(), {page.real - longest_descriptor, longest_descriptor});
  os::read_if_readable(&words[end], {page.real + page_size_, longest_descriptor});
  for (std::size_t i = 0, descriptor_end = 0; i < end; ++i) {
    std::uintptr_t shown = words[i];
    if (i >= descriptor_end) {
      const bool is_pointer = may_be_address(shown) &&
                              (keeps_ != Keeps::descriptors || descriptor_words(&words[i]) != 0);
      const std::byte* bent = is_pointer ? stand_in_for(pointer_to(shown)) : nullptr;
      if (bent != nullptr) {
        shown = address_of(bent);
        descriptor_end = i + 1 + descriptor_words(&words[i]);
      } else if (keeps_ != Keeps::pointers_and_lengths || shown >= longest_string) {
        continue;
      }
    }
    if (i >= margin) kept_.push_back({size() + (i - margin) * word_bytes, words[i], shown});
  }
  return true;
}

void Decoy::fill(std::size_t page) {
  auto* bytes = pointer_to<std::uint8_t>(pages_[page].shown);
  pattern_({bytes, page_size_}, page * page_size_, pass_);
  const std::size_t end = page + 1 < pages_.size() ? pages_[page + 1].first_kept : kept_.size();
  for (std::size_t i = pages_[page].first_kept; i < end; ++i) {
    std::memcpy(bytes + kept_[i].position % page_size_, &kept_[i].shown, word_bytes);
  }
}

}  // namespace cafetto::gfortran
