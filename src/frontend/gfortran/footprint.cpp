#include "frontend/gfortran/footprint.hpp"

#include <cstdlib>
#include <mutex>
#include <string>
#include <unordered_map>

#include "frontend/gfortran/decoy.hpp"
#include "frontend/gfortran/descriptor.hpp"
#include "node/node.hpp"

namespace cafetto::gfortran {
namespace {

using Errands = Errand::Kind;

// Merges stretches that follow each other, or that come at equal distances.
class FootprintBuilder {
 public:
  void add(std::uintptr_t start, std::size_t bytes) {
    if (start == open_.end()) {
      open_.size += bytes;
    } else {
      close();
      open_ = {start, bytes};
    }
  }

  Footprint finish() {
    close();
    return std::move(runs_);
  }

 private:
  void close() {
    if (open_.size == 0) return;
    if (!runs_.empty() && runs_.back().bytes == open_.size) {
      Run& last = runs_.back();
      const auto distance = static_cast<std::ptrdiff_t>(open_.start - last.start);
      if (last.count == 1) last.stride = distance;
      if (distance == last.count * last.stride) {
        ++last.count;
        return;
      }
    }
    runs_.push_back({open_.start, open_.size});
  }

  AddressRange open_;
  Footprint runs_;
};

// A get copies bytes, so four passes in which each byte shows a part of its own position tell where
// the result came from. A fifth tells such bytes from others.
constexpr int position_passes = 4;

std::uint8_t position_digit(std::size_t position, int pass) {
  if (pass < position_passes) return static_cast<std::uint8_t>(position >> (8 * pass));
  return static_cast<std::uint8_t>(1 + position + (position >> 8U) + (position >> 16U) +
                                   (position >> 24U));
}

void show_positions(std::span<std::uint8_t> page, std::size_t position, int pass) {
  for (std::uint8_t& byte : page) byte = position_digit(position++, pass);
}

// A put has written the bytes that come out the same on a background of zeros and on one of ones.
void show_background(std::span<std::uint8_t> page, std::size_t /*position*/, int pass) {
  std::ranges::fill(page, pass == 0 ? 0 : UINT8_MAX);
}

class Probe {
 public:
  Probe(const Access& access, const Errand& errand, Decoy::Keeps keeps)
      : access_(access),
        errand_(errand),
        decoy_(keeps, errand.kind == Errands::get_array ? show_positions : show_background) {
    access_.has_pointers = false;  // so that the decoy gets the bad accesses
    access_.base = decoy_.stand_in_for(access.base);
    if (!access.is_described) return;
    access_.descriptor.head.data = decoy_.stand_in_for(access.descriptor.head.data);
  }

  std::optional<Footprint> run() {
    if (access_.base == nullptr) return std::nullopt;
    if (errand_.kind == Errands::get_scalar) return get_scalar();
    return errand_.kind == Errands::get_array ? get_array() : put();
  }

  [[nodiscard]] const Decoy& decoy() const { return decoy_; }

  // Whether elements are missing because the decoy kept them, and so gave them no pattern.
  [[nodiscard]] bool lost_elements() const { return lost_elements_; }

 private:
  std::optional<Footprint> get_scalar() {
    std::size_t length = errand_.length;
    const std::byte* shown = nullptr;
    bool must_free = false;
    const bool finished = decoy_.run(
        [&] { shown = access_.locate_scalar(errand_.is_string ? &length : nullptr, must_free); });
    if (finished && must_free) std::free(const_cast<std::byte*>(shown));
    const std::optional<std::uintptr_t> real = decoy_.real_address(shown);
    if (!finished || !real) return std::nullopt;
    return Footprint{{*real, errand_.bytes * (errand_.is_string ? length : 1)}};
  }

  std::optional<Footprint> get_array() {
    std::vector<std::uint32_t> positions;
    FootprintBuilder footprint;
    for (int pass = 0; pass <= position_passes; ++pass) {
      FullDescriptor result{.head = errand_.array.head};
      result.head.data = nullptr;
      std::size_t length = errand_.length;
      if (!decoy_.run([&] { access_.get_array(result.head, &length); })) return std::nullopt;
      const std::size_t element_bytes = result.head.element_bytes;
      positions.resize(element_bytes == 0 ? 0 : section_of(result.head, 0).count());
      const auto* element = static_cast<const std::uint8_t*>(result.head.data);
      for (std::uint32_t& position : positions) {
        if (pass < position_passes) {
          position |= std::uint32_t{*element} << (8 * pass);
        } else if (*element == position_digit(position, pass) && position < decoy_.size()) {
          footprint.add(decoy_.real_at(position), element_bytes);
        } else {
          lost_elements_ = true;
        }
        element += element_bytes;
      }
      std::free(result.head.data);
    }
    return footprint.finish();
  }

  std::optional<Footprint> put() {
    FullDescriptor array = errand_.array;
    const bool is_array = errand_.kind == Errands::put_array;
    // Any value will do that differs from the small numbers which the decoy may keep.
    Buffer value(is_array ? section_of(array.head, 0).bytes() : errand_.bytes);
    std::fill_n(value.data(), value.size(), std::byte{0x3F});
    array.head.data = value.data();
    const auto run_accessor = [&] {
      access_.put(is_array ? &array : array.head.data, errand_.length);
    };
    if (!decoy_.run(run_accessor)) return std::nullopt;
    const std::size_t page = decoy_.page_size();
    std::vector<std::uint8_t> first(decoy_.size());
    for (std::size_t at = 0; at < first.size(); at += page) {
      std::memcpy(&first[at], decoy_.shown_at(at), page);
    }
    if (!decoy_.run(run_accessor)) return std::nullopt;
    for (const Decoy::KeptWord& word : decoy_.kept_words()) {
      for (std::size_t i = 0; i < sizeof word.shown; ++i) {
        std::uint8_t& byte = first[word.position + i];
        if (byte == reinterpret_cast<const std::uint8_t*>(&word.shown)[i]) byte = ~byte;
      }
    }
    FootprintBuilder footprint;
    for (std::size_t at = 0; at < first.size(); at += page) {
      const std::uint8_t* second = decoy_.shown_at(at);
      const std::uintptr_t real = decoy_.real_at(at);
      for (std::size_t i = 0; i < page; ++i) {
        if (first[at + i] == second[i]) footprint.add(real + i, 1);
      }
    }
    return footprint.finish();
  }

  Access access_;
  const Errand& errand_;
  Decoy decoy_;
  bool lost_elements_ = false;
};

// A footprint holds for as long as the pointers and descriptors on the way to it stay the same.
struct Known {
  Footprint footprint;
  std::vector<std::pair<const std::uintptr_t*, std::uintptr_t>> premises;

  [[nodiscard, gnu::no_sanitize_address]] bool still_holds() const {
    return std::ranges::all_of(premises, [](auto word) { return *word.first == word.second; });
  }
};

class FootprintCache {
 public:
  std::optional<Footprint> find(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto entry = known_.find(key);
    if (entry == known_.end() || !entry->second.still_holds()) return std::nullopt;
    return entry->second.footprint;
  }

  void keep(const std::string& key, const Footprint& footprint, const Decoy& decoy) {
    Known known{footprint, {}};
    for (const Decoy::KeptWord& word : decoy.kept_words()) {
      const auto* place = pointer_to<const std::uintptr_t>(decoy.real_at(word.position));
      if (!node::here.mapping.contains(place)) return;  // it may be unmapped later
      known.premises.emplace_back(place, word.real);
    }
    const std::scoped_lock lock(mutex_);
    bytes_ +=
        2 * cache_line + key.size() + (footprint.size() + known.premises.size()) * sizeof(Run);
    if (bytes_ > most_bytes) {
      known_.clear();
      bytes_ = 0;
    }
    known_[key] = std::move(known);
  }

 private:
  static constexpr std::size_t most_bytes = 32 * mib;

  std::mutex mutex_;
  std::unordered_map<std::string, Known> known_;
  std::size_t bytes_ = 0;
};

std::string key_of(const Access& access, const Errand& errand) {
  std::string key = text(access.accessor, " ", access.rank, " ", address_of(access.base), " ",
                         access.base_length, " ", errand.length, " ", errand.bytes);
  const auto add = [&](const void* bytes, std::size_t size) {
    key.append(static_cast<const char*>(bytes), size);
  };
  const auto add_bounds = [&](const Descriptor& array) {
    add(array.bounds(), static_cast<std::size_t>(array.ndims) * sizeof(Bounds));
  };
  add(access.extra.data(), access.extra.size());
  if (errand.kind == Errands::put_array) add_bounds(errand.array.head);
  if (!access.is_described) return key;
  const Descriptor& array = access.descriptor.head;
  add_bounds(array);
  return text(key, address_of(array.data), " ", array.offset, " ", array.span);
}

}  // namespace

std::optional<Footprint> footprint_of(const Access& access, const Errand& errand) {
  static auto* const cache = [] {
    node::handle_crashes();  // a statically linked libgfortran has set its own handlers
    return new FootprintCache;
  }();
  const std::string key = key_of(access, errand);
  if (std::optional<Footprint> known = cache->find(key)) return known;
  using Keeps = Decoy::Keeps;
  const Keeps keeps = !access.has_pointers ? Keeps::nothing
                      : errand.is_string   ? Keeps::pointers_and_lengths
                                           : Keeps::pointers;
  Probe probe(access, errand, keeps);
  std::optional<Footprint> footprint = probe.run();
  if (footprint && probe.lost_elements() && keeps == Keeps::pointers) {
    // Data looked like pointers. If the accessor needs one without a descriptor, this run faults.
    if (auto whole = Probe(access, errand, Keeps::descriptors).run()) footprint = std::move(whole);
  }
  if (footprint && !access.may_call_back()) cache->keep(key, *footprint, probe.decoy());
  return footprint;
}

}  // namespace cafetto::gfortran
