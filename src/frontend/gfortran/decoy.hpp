// A stand-in for an image's memory, on which an accessor can run harmlessly to show what it
// touches.
//
// Pages are made when first touched. They have the real memory's pointers, bent to lead to the
// decoy, and its array descriptors. All other bytes are *data*, and hold a pattern.
#pragma once

#include <csetjmp>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "node/ending.hpp"
#include "support/arithmetic.hpp"

namespace cafetto::gfortran {

class Decoy final : public node::FakeMemory {
 public:
  // Which words of the real memory are kept. A string's length is a small number.
  enum class Keeps { nothing, descriptors, pointers, pointers_and_lengths };

  // Fills a page. A byte's *position* counts through the pages in the order of their making.
  using Pattern = void (*)(std::span<std::uint8_t> page, std::size_t first_position, int pass);

  struct KeptWord {
    std::size_t position;
    std::uintptr_t real;
    std::uintptr_t shown;
  };

  Decoy(Keeps keeps, Pattern pattern);
  Decoy(const Decoy&) = delete;
  Decoy& operator=(const Decoy&) = delete;
  ~Decoy();

  // Null if there is no room, or no such address.
  std::byte* stand_in_for(const void* real);
  [[nodiscard]] std::optional<std::uintptr_t> real_address(const void* shown) const;

  // Fills the pages for the next pass, and calls `accessor`. False if that goes astray, or needs a
  // page that the first pass did not.
  template <class Call>
  bool run(Call accessor) {
    ++pass_;
    for (std::size_t page = 0; page < pages_.size(); ++page) fill(page);
    sigjmp_buf landing;
    sigjmp_buf* const outer_landing = std::exchange(node::bad_access_landing, &landing);
    FakeMemory* const outer_memory = std::exchange(node::fake_memory, this);
    volatile bool finished = false;
    if (sigsetjmp(landing, 0) == 0) {
      accessor();
      finished = true;
    }
    node::fake_memory = outer_memory;
    node::bad_access_landing = outer_landing;
    return finished;
  }

  // By position.
  [[nodiscard]] std::size_t size() const { return pages_.size() * page_size_; }
  [[nodiscard]] std::size_t page_size() const { return page_size_; }
  [[nodiscard]] const std::uint8_t* shown_at(std::size_t position) const;
  [[nodiscard]] std::uintptr_t real_at(std::size_t position) const;
  [[nodiscard]] const std::vector<KeptWord>& kept_words() const { return kept_; }

 private:
  struct Window {
    AddressRange shown;
    std::uintptr_t real_start;
  };
  struct Page {
    std::uintptr_t shown;
    std::uintptr_t real;
    std::size_t first_kept;
  };

  bool supply(const void* address) override;
  [[nodiscard]] bool is_fake(const void* block) const override;
  bool find_kept_words(const Page& page);
  void fill(std::size_t page);

  Keeps keeps_;
  Pattern pattern_;
  std::size_t page_size_;
  int pass_ = -1;
  std::vector<Window> windows_;
  std::vector<Page> pages_;
  std::vector<KeptWord> kept_;
};

}  // namespace cafetto::gfortran
