// Linked into programs built with `caf --check`, whose code calls these before every load and
// store. The names are those of GCC's thread sanitizer, and the linker's for the functions that caf
// wraps.
#include <algorithm>
#include <bit>

#include "diagnostics/check/log_table.hpp"
#include "frontend/gfortran/abi.hpp"

namespace cafetto::gfortran {
namespace {

static_assert(std::endian::native == std::endian::little, "the bits are written a byte at a time");

template <std::size_t bytes, bool writes>
[[gnu::always_inline]] inline void note(const void* pointer, const void* instruction) {
  using diagnostics::LogTable;
  using diagnostics::page_bytes;
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  if (const LogTable* table = cafetto_log_table;
      table != nullptr && address % std::min<std::size_t>(bytes, 8) == 0 &&
      (bytes <= 8 || address % page_bytes <= page_bytes - bytes)) {
    const std::uint64_t origin =
        reinterpret_cast<std::uintptr_t>(instruction) * 4 + (writes ? 1 : 0);
    const LogTable::Slot& slot = table->slots[LogTable::first_index(origin, address / page_bytes)];
    if (slot.origin.load(std::memory_order_relaxed) == origin && slot.page == address / page_bytes)
        [[likely]] {
      auto* bits = reinterpret_cast<unsigned char*>(slot.bits) + address % page_bytes / 8;
      if constexpr (bytes >= 8) {
        __builtin_memset(bits, UINT8_MAX, bytes / 8);
      } else {
        *bits |= ((1U << bytes) - 1) << address % 8;
      }
      return;
    }
  }
  cafetto_note_access(pointer, bytes, writes, instruction);
}

void note_elements(const char* first, const Descriptor& array, int dimensions, bool writes,
                   const void* instruction) {
  if (dimensions == 0) return cafetto_note_access(first, array.element_bytes, writes, instruction);
  const Bounds& bounds = array.bounds()[dimensions - 1];
  for (std::ptrdiff_t index = 0; index < bounds.extent(); ++index) {
    note_elements(first + index * bounds.stride * static_cast<std::ptrdiff_t>(array.element_bytes),
                  array, dimensions - 1, writes, instruction);
  }
}

}  // namespace

#define CALLER __builtin_return_address(0)

#define ACCESS_HOOKS(bytes)                                                                        \
  extern "C" void __tsan_read##bytes(const void* address) { note<bytes, false>(address, CALLER); } \
  extern "C" void __tsan_write##bytes(const void* address) { note<bytes, true>(address, CALLER); }

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

extern "C" void __tsan_read_range(const void* address, std::size_t bytes) {
  cafetto_note_access(address, bytes, false, CALLER);
}
extern "C" void __tsan_write_range(const void* address, std::size_t bytes) {
  cafetto_note_access(address, bytes, true, CALLER);
}
extern "C" void __asan_handle_no_return() {}

// OpenMP's atomic constructs. The orders are strengthened, as they are not constants here.
#define ATOMIC_UPDATE(bits, name, builtin)                                                      \
  extern "C" std::uint##bits##_t __tsan_atomic##bits##_##name(std::uint##bits##_t* word,        \
                                                              std::uint##bits##_t value, int) { \
    return builtin(word, value, __ATOMIC_SEQ_CST);                                              \
  }
#define ATOMIC_COMPARE(bits, name)                                                     \
  extern "C" bool __tsan_atomic##bits##_##name(std::uint##bits##_t* word,              \
                                               std::uint##bits##_t* expected,          \
                                               std::uint##bits##_t value, int, int) {  \
    return __atomic_compare_exchange_n(word, expected, value, false, __ATOMIC_SEQ_CST, \
                                       __ATOMIC_SEQ_CST);                              \
  }
#define ATOMIC_HOOKS(bits)                                                                   \
  ATOMIC_UPDATE(bits, store, __atomic_exchange_n)                                            \
  ATOMIC_UPDATE(bits, exchange, __atomic_exchange_n)                                         \
  ATOMIC_UPDATE(bits, fetch_add, __atomic_fetch_add)                                         \
  ATOMIC_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                         \
  ATOMIC_UPDATE(bits, fetch_and, __atomic_fetch_and)                                         \
  ATOMIC_UPDATE(bits, fetch_or, __atomic_fetch_or)                                           \
  ATOMIC_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                         \
  ATOMIC_COMPARE(bits, compare_exchange_strong)                                              \
  ATOMIC_COMPARE(bits, compare_exchange_weak)                                                \
  extern "C" std::uint##bits##_t __tsan_atomic##bits##_load(const std::uint##bits##_t* word, \
                                                            int) {                           \
    return __atomic_load_n(word, __ATOMIC_SEQ_CST);                                          \
  }

ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)

extern "C" void __tsan_atomic_thread_fence(int /*order*/) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

#define COPY_HOOK(name)                                                           \
  extern "C" void* __real_##name(void*, const void*, std::size_t);                \
  extern "C" void* __wrap_##name(void* to, const void* from, std::size_t bytes) { \
    cafetto_note_access(from, bytes, false, CALLER);                              \
    cafetto_note_access(to, bytes, true, CALLER);                                 \
    return __real_##name(to, from, bytes);                                        \
  }

COPY_HOOK(memcpy)
COPY_HOOK(memmove)

extern "C" void* __real_memset(void*, int, std::size_t);
extern "C" void* __wrap_memset(void* to, int value, std::size_t bytes) {
  cafetto_note_access(to, bytes, true, CALLER);
  return __real_memset(to, value, bytes);
}

// The items of READ, and with the suffix those of WRITE and PRINT. `size` is a kind or a length.
#define ITEM_HOOK(name, Size, parts, writes)                                             \
  extern "C" void __real__gfortran_transfer_##name(void*, void*, Size);                  \
  extern "C" void __wrap__gfortran_transfer_##name(void* unit, void* item, Size size) {  \
    cafetto_note_access(item, static_cast<std::size_t>(size) * (parts), writes, CALLER); \
    __real__gfortran_transfer_##name(unit, item, size);                                  \
  }
#define ARRAY_HOOK(name, writes)                                                                  \
  extern "C" void __real__gfortran_transfer_##name(void*, const Descriptor*, int, std::size_t);   \
  extern "C" void __wrap__gfortran_transfer_##name(void* unit, const Descriptor* array, int kind, \
                                                   std::size_t length) {                          \
    note_elements(static_cast<char*>(array->data), *array, array->ndims, writes, CALLER);         \
    __real__gfortran_transfer_##name(unit, array, kind, length);                                  \
  }
#define TRANSFER_HOOKS(suffix, writes)                 \
  ITEM_HOOK(integer##suffix, int, 1, writes)           \
  ITEM_HOOK(logical##suffix, int, 1, writes)           \
  ITEM_HOOK(real##suffix, int, 1, writes)              \
  ITEM_HOOK(complex##suffix, int, 2, writes)           \
  ITEM_HOOK(character##suffix, std::size_t, 1, writes) \
  ARRAY_HOOK(array##suffix, writes)

TRANSFER_HOOKS(, true)
TRANSFER_HOOKS(_write, false)

}  // namespace cafetto::gfortran
