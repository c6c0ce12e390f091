// From gfortran 15 on, each coindexed reference is a compiled function, an *accessor*, that runs
// where the data is. All images register the same ones in the same order.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace cafetto::gfortran {

// `extra` holds the subscripts. The last two arguments are string lengths.
using Getter = void (*)(const void* extra, const int* caller, void* result, std::int32_t* must_free,
                        void* base, const void* extra_token, std::size_t extra_offset,
                        std::size_t* result_length, const std::size_t* base_length);
using Putter = void (*)(const void* extra, const int* caller, void* base, const void* value,
                        const void* extra_token, std::size_t extra_offset,
                        const std::size_t* base_length, const std::size_t* value_length);
using Inquirer = void (*)(const void* extra, const int* caller, std::int32_t* result, void* base,
                          const void* extra_token, std::size_t extra_offset);

using AnyAccessor = void (*)();
extern constinit std::atomic<const AnyAccessor*> accessors;

// For an index that another image has sent.
bool is_registered(int index);

// `index` must come from _gfortran_caf_get_remote_function_index.
inline AnyAccessor accessor_at(int index) {
  return accessors.load(std::memory_order_acquire)[index];
}

}  // namespace cafetto::gfortran
