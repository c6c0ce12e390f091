#include "core/data/read_ahead.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "core/data/cache_epoch.hpp"
#include "core/data/prefetch.hpp"
#include "core/data/transfer.hpp"
#include "core/job/observer.hpp"
#include "core/job/remote.hpp"
#include "os/futex.hpp"

namespace cafetto::core {
namespace {

using namespace std::chrono_literals;

// No larger than any system's, so the page around an element is always mapped.
constexpr std::size_t ahead_page = 4 * kib;
constexpr std::size_t most_pages_at_once = 16;
constexpr std::size_t most_kept_pages = 4096;

// A program that polls a plain variable breaks the rules, but it need not hang.
constexpr auto longest_keeping = 20ms;

// Private memory has guarded gaps under a memory checker, so of that only the element is sent.
void send_pages(int /*caller*/, Reader& arguments, Buffer& results) {
  const auto element = arguments.read<AddressRange>();
  const auto pages = arguments.read<AddressRange>();
  const AddressRange sent = node::here.mapping.covers(pages) ? pages : element;
  require_own_memory(sent);
  results.write(sent);
  results.write_bytes(pointer_to(sent.start), sent.size);
}

class PageCache {
 public:
  void get(void* value, int rank, AddressRange element, AddressRange array) {
    std::unique_lock lock(mutex_);
    const bool is_first = begin_if_outdated();
    const std::uintptr_t page = element.start / ahead_page * ahead_page;
    const auto kept = pages_.find({rank, page});
    if (kept != pages_.end() && kept->second.range.covers(element)) {
      std::memcpy(value, &kept->second.bytes[element.start - page], element.size);
      return;
    }
    // A lone get stays as quick as it can be.
    const AddressRange wanted = is_first ? element : pages_for(rank, page, array);
    const std::uint64_t changes = changes_;
    has_read_ahead = has_read_ahead || !is_first;
    lock.unlock();
    const ElementType type{.bytes = element.size};
    if (is_first || !wanted.covers(element))
      return fetch({value, type}, rank, {pointer_to(element.start), type});

    RemoteCall call(send_pages);
    call.arguments().write(element);
    call.arguments().write(wanted);
    Reader reply = call.call(rank);
    const auto sent = reply.read<AddressRange>();
    require_in_message(sent.covers(element), "it lacks the element that was asked for");
    const std::byte* bytes = reply.read_bytes(sent.size);
    std::memcpy(value, bytes + (element.start - sent.start), element.size);
    lock.lock();
    if (changes == changes_) keep(rank, sent, bytes);  // else another thread may have put there
  }

  void drop(int rank, AddressRange written) {
    const std::scoped_lock lock(mutex_);
    ++changes_;
    pages_.erase(pages_.lower_bound({rank, written.start / ahead_page * ahead_page}),
                 pages_.lower_bound({rank, written.end()}));
    if (epoch_ != cache_epoch.load(std::memory_order_relaxed)) clear();
  }

 private:
  using Key = std::pair<int, std::uintptr_t>;

  struct Page {
    AddressRange range;  // what is valid
    std::array<std::byte, ahead_page> bytes;
  };

  void clear() {
    pages_.clear();
    ++changes_;
    has_read_ahead = false;
  }

  // Returns true for a segment's first get.
  bool begin_if_outdated() {
    const std::uint64_t epoch = join_cache_epoch();
    const bool is_first = std::exchange(epoch_, epoch) != epoch;
    const auto now = os::Clock::now();
    if (is_first || now > expiry_ || pages_.size() >= most_kept_pages) {
      clear();
      expiry_ = now + longest_keeping;
    }
    return is_first;
  }

  // Twice as many each time, while the program goes on to the next ones.
  AddressRange pages_for(int rank, std::uintptr_t page, AddressRange array) {
    if (array.size == 0) return {page, ahead_page};
    run_ = next_ == Key{rank, page} ? std::min(2 * run_, most_pages_at_once) : 1;
    next_ = {rank, page + run_ * ahead_page};
    const std::uintptr_t start = std::max(page, array.start);
    return {start, std::min(next_.second, array.end()) - start};
  }

  void keep(int rank, AddressRange range, const std::byte* bytes) {
    for (std::uintptr_t at = range.start, end = 0; at < range.end(); at = end) {
      const std::uintptr_t page = at / ahead_page * ahead_page;
      end = std::min(page + ahead_page, range.end());
      Page& kept = pages_[{rank, page}];
      kept.range = {at, end - at};
      std::memcpy(&kept.bytes[at - page], bytes + (at - range.start), end - at);
    }
  }

  std::mutex mutex_;
  std::map<Key, Page> pages_;
  std::uint64_t epoch_ = 0;
  std::uint64_t changes_ = 0;
  os::Clock::time_point expiry_;
  Key next_;
  std::size_t run_ = 1;
};

constinit PageCache* page_cache = nullptr;

}  // namespace

void allow_read_ahead() { page_cache = new PageCache; }

void get_reading_ahead(void* value, int rank, AddressRange element, AddressRange array) {
  const Section to(value, {.bytes = element.size});
  const Section from(pointer_to(element.start), to.type);
  if (page_cache == nullptr || is_on_node(rank) || observer != nullptr || prefetch_depth != 0 ||
      element.size == 0)
    return get(to, rank, from);
  page_cache->get(value, rank, element, array);
}

void drop_pages(int rank, AddressRange written) { page_cache->drop(rank, written); }

}  // namespace cafetto::core
