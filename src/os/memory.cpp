#include "os/memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <string>
#include <tuple>
#include <vector>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/limits.hpp"
#include "os/valgrind.hpp"
#include "support/assert.hpp"

namespace cafetto::os {
namespace {

constexpr int advice_collapse = 25;  // MADV_COLLAPSE: Linux 6.1, missing from older headers
constexpr int read_write = PROT_READ | PROT_WRITE;

// A word for each page, which is 0 in these bits if the page is neither in memory nor swapped out.
constexpr std::uint64_t page_exists = std::uint64_t{3} << 62U;

// Where the system does not tell, all pages count as existing.
std::vector<std::uint64_t> page_states(AddressRange pages) {
  std::vector<std::uint64_t> states(pages.size / page_size(), page_exists);
  if (const int map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC); map >= 0) {
    std::ignore = pread(map, states.data(), states.size() * sizeof states[0],
                        static_cast<off_t>(pages.start / page_size() * sizeof states[0]));
    close(map);
  }
  return states;
}

// Not with memcpy, in which a sanitizer would object to the gaps between variables.
[[gnu::no_sanitize_address]] void copy_nonzero_words(std::byte* to, AddressRange from) {
  const auto* words = pointer_to<const volatile std::uint64_t>(from.start);
  for (std::size_t i = 0; i < from.size / sizeof *words; ++i) {
    if (const std::uint64_t word = words[i]) reinterpret_cast<std::uint64_t*>(to)[i] = word;
  }
}

// Not through the C library: UCX replaces its mremap with one that ignores the new address.
bool remap(const void* start, std::size_t size, std::size_t new_size, std::uintptr_t new_start) {
  const int flags = new_start == address_of(start) ? 0 : MREMAP_MAYMOVE | MREMAP_FIXED;
  return syscall(SYS_mremap, start, size, new_size, flags, new_start) != -1;
}

}  // namespace

int create_shared_object() {
  const int object = memfd_create("cafetto", 0);
  if (object < 0) throw_errno("create shared memory");
  return object;
}

void grow_shared_object(int object, std::size_t size) {
  struct stat status {};
  if (fstat(object, &status) == 0 && static_cast<std::size_t>(status.st_size) >= size) return;
  if (size > file_size_limit()) {
    throw std::runtime_error(text("the images need ", round_up(size, kib) / kib,
                                  " KiB of a file in memory, but ulimit -f allows ",
                                  file_size_limit() / kib));
  }
  if (ftruncate(object, static_cast<off_t>(size)) != 0) throw_errno("size the shared memory");
}

void* map_shared(int object, std::size_t size) {
  void* address = mmap(nullptr, size, read_write, MAP_SHARED, object, 0);
  if (address == MAP_FAILED) throw_errno("map shared memory");
  return address;
}

bool SharedMemory::map(AddressRange part) const {
  if (file < 0) {
    const std::uintptr_t last_page = part.start - page_size();
    return remap(pointer_to(last_page), page_size(), page_size() + part.size, last_page);
  }
  // A hint rather than MAP_FIXED_NOREPLACE, which old kernels and sanitizers do not know.
  void* wanted = pointer_to(part.start);
  void* address = mmap(wanted, part.size, read_write, MAP_SHARED | MAP_NORESERVE, file,
                       static_cast<off_t>(part.start - origin));
  if (address == wanted) {
    madvise(address, part.size, MADV_DONTDUMP);
    return true;
  }
  if (address != MAP_FAILED) munmap(address, part.size);
  return false;
}

bool SharedMemory::reserve(AddressRange part) const {
  CAFETTO_ASSERT(file >= 0);
  const auto offset = static_cast<off_t>(part.start - origin);
  while (fallocate(file, FALLOC_FL_KEEP_SIZE, offset, static_cast<off_t>(part.size)) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

void SharedMemory::adopt(AddressRange pages, std::size_t file_bytes, std::byte* copy) const {
  CAFETTO_ASSERT((pages.start | pages.size | address_of(copy)) % page_size() == 0);
  const std::vector<std::uint64_t> states = page_states(pages);
  for (std::size_t page = 0; page < states.size(); ++page) {
    const std::size_t start = page * page_size();
    if (start >= file_bytes && (states[page] & page_exists) == 0) continue;
    copy_nonzero_words(copy + start, {pages.start + start, page_size()});
  }
  // From a size of 0, mremap makes a second mapping.
  const bool is_mapped = file < 0
                             ? remap(copy, 0, pages.size, pages.start)
                             : mmap(pointer_to(pages.start), pages.size, read_write,
                                    MAP_SHARED | MAP_FIXED | MAP_NORESERVE, file,
                                    static_cast<off_t>(address_of(copy) - origin)) != MAP_FAILED;
  if (!is_mapped) throw_errno("move static data to shared memory");
  if (file < 0) madvise(pointer_to(pages.start), pages.size, MADV_DODUMP);
}

int create_segment_at(AddressRange range) {
  const int segment = shmget(IPC_PRIVATE, range.size, SHM_NORESERVE | 0600);
  if (segment < 0) return -1;
  const bool is_mapped = map_segment_at(segment, range);
  shmctl(segment, IPC_RMID, nullptr);  // Linux lets others map it all the same
  return is_mapped ? segment : -1;
}

bool map_segment_at(int segment, AddressRange range) {
  if (shmat(segment, pointer_to(range.start), 0) != pointer_to(range.start)) return false;
  madvise(pointer_to(range.start), range.size, MADV_DONTDUMP);
  return true;
}

void unmap(AddressRange range) { munmap(pointer_to(range.start), range.size); }

std::vector<AddressRange> mapped_ranges() {
  const std::string lines = read_file("/proc/self/maps");  // each begins "START-END"
  std::vector<AddressRange> ranges;
  for (const char* line = lines.c_str(); *line != '\0';) {
    char* rest = nullptr;
    const std::uintptr_t start = std::strtoull(line, &rest, 16);
    const std::uintptr_t end = std::strtoull(rest + 1, &rest, 16);
    if (start <= INTPTR_MAX) ranges.push_back({start, end - start});  // else it is the kernel's
    line = rest + std::strcspn(rest, "\n");
    if (*line != '\0') ++line;
  }
  return ranges;
}

std::size_t page_size() { return static_cast<std::size_t>(getpagesize()); }

void release_pages(AddressRange range) {
  madvise(pointer_to(range.start), range.size, MADV_REMOVE);
}

bool collapse_to_huge_page(std::uintptr_t address) {
  return madvise(pointer_to(address), huge_page, advice_collapse) == 0;
}

bool is_mostly_resident(std::uintptr_t address) {
  std::array<unsigned char, huge_page / (4 * kib)> pages{};
  if (mincore(pointer_to(address), huge_page, pages.data()) != 0) return false;
  const auto resident = std::ranges::count_if(pages, [](unsigned page) { return page & 1U; });
  return static_cast<std::size_t>(resident) * page_size() >= huge_page / 4 * 3;
}

Snapshot::Snapshot(const SharedMemory& memory, AddressRange range, const std::byte* contents)
    : original_{range.start, round_up(range.size, page_size())} {
  if (range.size == 0) return;
  void* copy =
      mmap(nullptr, original_.size, read_write, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (copy == MAP_FAILED) return;
  copy_ = copy;
  const std::size_t offset = address_of(contents) - memory.origin;
  // Reading a hole would allocate it. If seeking fails, the rest counts as data.
  const auto seek = [&](std::size_t from, int what) {
    const off_t found = lseek(memory.file, static_cast<off_t>(offset + from), what);
    if (found >= 0) return std::min(static_cast<std::size_t>(found) - offset, original_.size);
    return what == SEEK_DATA && errno != ENXIO ? from : original_.size;
  };
  for (std::size_t start = seek(0, SEEK_DATA); start < original_.size;) {
    const std::size_t end = seek(start, SEEK_HOLE);
    std::memcpy(static_cast<std::byte*>(copy) + start, contents + start, end - start);
    start = seek(end, SEEK_DATA);
  }
}

void Snapshot::replace_original() {
  if (copy_ != nullptr) {
    remap(copy_, original_.size, original_.size, original_.start);
  } else {
    mprotect(pointer_to(original_.start), original_.size,
             PROT_READ);  // no copy: at least do no harm
  }
  *this = {};
}

void Snapshot::discard() {
  if (copy_ != nullptr) munmap(copy_, original_.size);
  *this = {};
}

AddressRange mapped_pages_around(AddressRange range) {
  const std::size_t page = page_size();
  const std::uintptr_t start = range.start / page * page;
  const std::uintptr_t end = round_up(range.end(), page);
  // MS_ASYNC does nothing but look for holes.
  // Valgrind takes it for a read, and would report the program's own access anyway.
  if (end <= range.start) return {};
  if (!runs_under_valgrind() && msync(pointer_to(start), end - start, MS_ASYNC) != 0) return {};
  return {start, end - start};
}

}  // namespace cafetto::os
