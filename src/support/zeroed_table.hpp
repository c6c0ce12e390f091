// A table with an entry for each image, of which an image uses few. Its entries start as zero
// bytes, and a large one has pages only where it has been written.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace cafetto {

template <class Entry>
class ZeroedTable {
 public:
  explicit ZeroedTable(std::size_t size)
      : entries_(static_cast<Entry*>(std::calloc(size, sizeof(Entry)))) {
    if (!entries_) throw std::bad_alloc();
  }

  Entry& operator[](std::size_t index) const { return entries_.get()[index]; }

 private:
  struct Free {
    void operator()(Entry* entries) const { std::free(static_cast<void*>(entries)); }
  };
  std::unique_ptr<Entry, Free> entries_;
};

}  // namespace cafetto
