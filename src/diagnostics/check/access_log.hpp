// The bytes that a thread has read and written, on any image, since its log was last drained.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "core/job/observer.hpp"
#include "diagnostics/check/footprint.hpp"
#include "diagnostics/check/log_table.hpp"
#include "diagnostics/check/progression.hpp"

namespace cafetto::diagnostics {

constexpr int own_memory = -1;  // in place of a rank

struct Accessor {
  const void* instruction;
  core::Use use;
  int owner;
};

class AccessLog {
 public:
  // `when_full` must drain the log. It is called with no lock held.
  explicit AccessLog(void (*when_full)());

  // Only from the log's own thread.
  void add(const Accessor& accessor, const core::Section& section);
  // For a loop's range of own memory, which is not empty and has no vector subscript. `place` tells
  // those of one instruction apart.
  void add_range(const void* instruction, std::size_t place, core::Use use,
                 const core::Section& section);
  // The quick way, if the log has an entry for its one page.
  [[gnu::always_inline]] bool try_to_add(const Accessor& accessor, AddressRange bytes) {
    const std::uint64_t origin = origin_of(accessor.instruction, accessor.use);
    const std::uint64_t page = first_page_of(accessor.owner) + bytes.start / page_bytes;
    const LogTable::Slot& slot = table_->slots[LogTable::first_index(origin, page)];
    if (slot.origin.load(std::memory_order_relaxed) != origin || slot.page != page ||
        bytes.size - 1 >= page_bytes - bytes.start % page_bytes)
      return false;
    set_bits(slot.bits, bytes.start % page_bytes, bytes.size);
    return true;
  }

  // From any thread. What the own thread adds without the lock meanwhile may be lost.
  using Visit = std::function<void(const Accessor&, std::uint64_t page, const PageBits&)>;
  using VisitWhole = std::function<void(const Accessor&, const Footprint&)>;
  void drain(const Visit& visit, const VisitWhole& visit_whole);

 private:
  class Writer;

  static std::uint64_t origin_of(const void* instruction, core::Use use) {
    return address_of(instruction) * 4 + static_cast<std::uint64_t>(use);
  }

  static constexpr unsigned owner_shift = 43;
  static std::uint64_t first_page_of(int owner) {
    return static_cast<std::uint64_t>(owner + 1) << owner_shift;
  }

  struct OpenRange {
    std::atomic<std::uint64_t> origin;  // as in a LogTable
    Progression progression;
  };
  static constexpr unsigned range_index_bits = 12;

  void (*when_full_)();
  std::mutex mutex_;
  std::unique_ptr<LogTable> table_;
  std::vector<PageBits> pages_;  // never reallocated, since the table points into it
  std::vector<LogTable::Slot*> used_;
  std::vector<std::pair<Accessor, Footprint>> footprints_;
  std::vector<OpenRange> ranges_{std::size_t{1} << range_index_bits};
  std::vector<OpenRange*> open_;
};

}  // namespace cafetto::diagnostics
