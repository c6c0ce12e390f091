#include "frontend/gfortran/small_results.hpp"

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>

#include "core/error.hpp"

#if defined(__x86_64__)

// Sets rax, rdx, xmm0 and xmm1 from `registers`, calls function(left, right), and stores them back.
extern "C" [[gnu::visibility("hidden")]] void call_with_registers(const void* left,
                                                                  const void* right,
                                                                  void (*function)(),
                                                                  std::uint64_t* registers);
asm(R"(
  .pushsection .text
  .globl call_with_registers
  .hidden call_with_registers
  .type call_with_registers, @function
call_with_registers:
  .cfi_startproc
  push %rcx
  .cfi_adjust_cfa_offset 8
  mov %rdx, %r11
  mov (%rcx), %rax
  mov 8(%rcx), %rdx
  movq 16(%rcx), %xmm0
  movq 24(%rcx), %xmm1
  call *%r11
  pop %rcx
  .cfi_adjust_cfa_offset -8
  mov %rax, (%rcx)
  mov %rdx, 8(%rcx)
  movq %xmm0, 16(%rcx)
  movq %xmm1, 24(%rcx)
  ret
  .cfi_endproc
  .popsection
)");

#endif

namespace cafetto::gfortran {

void call_for_small_result([[maybe_unused]] void (*function)(), std::byte* result,
                           const std::byte* left, const std::byte* right, std::size_t size) {
  // Two calls with different operand addresses and different junk in the registers. The low byte
  // of a register is never padding, so where that differs the register holds no result.
  enum Register : std::size_t { rax, rdx, xmm0, xmm1 };
  std::array<std::array<std::uint64_t, 4>, 2> registers{{{1, 1, 1, 1}, {2, 2, 2, 2}}};
  alignas(16) std::array<std::byte, 64> operands{};
  for (std::size_t run = 0; run < 2; ++run) {
    std::byte* copies = operands.data() + 32 * run;
    std::memcpy(copies, left, size);
    std::memcpy(copies + 16, right, size);
#if defined(__x86_64__)
    call_with_registers(copies, copies + 16, function, registers[run].data());
#endif
  }
  const auto may_hold_result = [&](Register r) {
    const bool has_room_for_reals = size % 4 == 0;
    return (r < xmm0 || has_room_for_reals) && ((registers[0][r] ^ registers[1][r]) & 0xFFU) == 0;
  };

  constexpr std::array<std::array<Register, 2>, 4> conventions{
      {{rax, rdx}, {rax, xmm0}, {xmm0, rax}, {xmm0, xmm1}}};
  std::optional<std::array<std::uint64_t, 2>> found;
  bool ambiguous = false;
  for (const auto& [first, second] : conventions) {
    if (!may_hold_result(first) || (size > 8 && !may_hold_result(second))) continue;
    const std::array candidate{registers[0][first], registers[0][second]};
    ambiguous = ambiguous || (found && std::memcmp(found->data(), candidate.data(), size) != 0);
    found = candidate;
  }
  if (!found || ambiguous) {
    core::fault("gfortran does not tell how a derived type of ", size,
                " bytes is returned; add a component that brings it to 17 or more");
  }
  std::memcpy(result, found->data(), size);
}

}  // namespace cafetto::gfortran
