// `cafrun --check`: finds data races by the standard's rule of segment ordering.
//
// Each thread logs the bytes that it touches. When a segment ends, and before any other image can
// learn of that, the logs go with the segment's vector clock to the images that own those bytes. An
// owner so receives each access before all that it precedes, and a race is a conflict with an
// earlier arrival that the new clock does not cover.
#pragma once

#include "core/job/observer.hpp"

namespace cafetto::diagnostics {

core::Observer* make_checker();

// The program's own loads or stores, also those in the memory of another image on this machine.
// `instruction` stands for their place in the program.
void note_access(AddressRange bytes, bool writes, const void* instruction);
// The section has no empty dimension. `place` numbers those that one instruction reports.
void note_range(const core::Section& section, bool writes, const void* instruction,
                std::size_t place);

// The allocation or association of a component counts as a byte above all real addresses.
constexpr std::uintptr_t first_association_address = std::uintptr_t{1} << 54U;
constexpr std::uintptr_t association_address(std::uintptr_t address, std::size_t height) {
  return first_association_address + address * 64 + height % 64;
}

}  // namespace cafetto::diagnostics
