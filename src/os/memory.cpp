#include "os/memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <string>
#include <tuple>
#include <vector>

#include "os/error.hpp"
#include "os/files.hpp"

namespace cafetto::os {
namespace {

constexpr int advice_collapse = 25;  // MADV_COLLAPSE: Linux 6.1, missing from older headers
constexpr int read_write = PROT_READ | PROT_WRITE;
constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

std::size_t resource_limit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : unlimited;
}

std::size_t control_group_limit() {
  const std::string groups = read_file("/proc/self/cgroup");
  const std::size_t entry = groups.find("0::");
  if (entry == std::string::npos) return unlimited;
  std::string path = groups.substr(entry + 3, groups.find('\n', entry) - entry - 3);
  std::size_t lowest = unlimited;
  while (true) {
    const std::string limit = read_file(text("/sys/fs/cgroup", path, "/memory.max"));
    const std::size_t bytes = std::strtoull(limit.c_str(), nullptr, 10);  // "max" gives 0
    if (bytes != 0) lowest = std::min(lowest, bytes);
    const std::size_t slash = path.rfind('/');
    if (slash == std::string::npos) return lowest;
    path.resize(slash);
  }
}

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

}  // namespace

int create_shared_object() {
  const int object = memfd_create("cafetto", 0);
  if (object < 0) throw_errno("create shared memory");
  return object;
}

void grow_shared_object(int object, std::size_t size) {
  struct stat status {};
  if (fstat(object, &status) == 0 && static_cast<std::size_t>(status.st_size) >= size) return;
  if (size > resource_limit(RLIMIT_FSIZE)) {
    throw std::runtime_error("the file size limit (ulimit -f) leaves no room for shared memory");
  }
  if (ftruncate(object, static_cast<off_t>(size)) != 0) throw_errno("size the shared memory");
}

void* map_shared(int object, std::size_t size) {
  void* address = mmap(nullptr, size, read_write, MAP_SHARED, object, 0);
  if (address == MAP_FAILED) throw_errno("map shared memory");
  return address;
}

bool map_shared_at(int object, std::size_t offset, AddressRange range) {
  // A hint rather than MAP_FIXED_NOREPLACE, which old kernels and sanitizers do not know.
  void* wanted = pointer_to(range.start);
  void* address = mmap(wanted, range.size, read_write, MAP_SHARED | MAP_NORESERVE, object,
                       static_cast<off_t>(offset));
  if (address == wanted) {
    madvise(address, range.size, MADV_DONTDUMP);
    return true;
  }
  if (address != MAP_FAILED) munmap(address, range.size);
  return false;
}

std::size_t page_size() { return static_cast<std::size_t>(getpagesize()); }

void move_to_shared(AddressRange pages, std::size_t file_bytes, int object, std::size_t offset,
                    std::byte* copy) {
  const std::vector<std::uint64_t> states = page_states(pages);
  for (std::size_t page = 0; page < states.size(); ++page) {
    const std::size_t start = page * page_size();
    if (start >= file_bytes && (states[page] & page_exists) == 0) continue;
    copy_nonzero_words(copy + start, {pages.start + start, page_size()});
  }
  if (mmap(pointer_to(pages.start), pages.size, read_write, MAP_SHARED | MAP_FIXED | MAP_NORESERVE,
           object, static_cast<off_t>(offset)) == MAP_FAILED) {
    throw_errno("move static data to shared memory");
  }
}

void unmap(AddressRange range) { munmap(pointer_to(range.start), range.size); }

std::size_t mapping_limit() {
  return std::min(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_FSIZE)) / 2;
}

std::size_t memory_size() {
  const auto physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page_size();
  return std::min(physical, control_group_limit());
}

std::size_t memory_and_swap_size() {
  struct sysinfo system {};
  sysinfo(&system);
  return memory_size() + system.totalswap * system.mem_unit;
}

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

Snapshot::Snapshot(int object, std::size_t offset, AddressRange range, const std::byte* contents)
    : original_{range.start, round_up(range.size, page_size())} {
  if (range.size == 0) return;
  void* copy =
      mmap(nullptr, original_.size, read_write, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (copy == MAP_FAILED) return;
  copy_ = copy;
  // Reading a hole would allocate it. If seeking fails, the rest counts as data.
  const auto seek = [&](std::size_t from, int what) {
    const off_t found = lseek(object, static_cast<off_t>(offset + from), what);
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
  void* original = pointer_to(original_.start);
  if (copy_ != nullptr) {
    // Not through the C library: UCX replaces its mremap with one that ignores the new address.
    syscall(SYS_mremap, copy_, original_.size, original_.size, MREMAP_MAYMOVE | MREMAP_FIXED,
            original);
  } else {
    mprotect(original, original_.size, PROT_READ);  // no copy: at least do no harm
  }
  *this = {};
}

void Snapshot::discard() {
  if (copy_ != nullptr) munmap(copy_, original_.size);
  *this = {};
}

AddressRange mapped_pages_around(AddressRange range) {
  const auto page = static_cast<std::size_t>(getpagesize());
  const std::uintptr_t start = range.start / page * page;
  const std::uintptr_t end = round_up(range.end(), page);
  // MS_ASYNC does nothing but look for holes.
  if (end <= range.start || msync(pointer_to(start), end - start, MS_ASYNC) != 0) return {};
  return {start, end - start};
}

}  // namespace cafetto::os
