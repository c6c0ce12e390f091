#include "frontend/prif/arguments.hpp"

namespace cafetto {

int stat_value(core::Condition condition) {
  using core::Condition;
  switch (condition) {
    case Condition::failed_image: return 101;
    case Condition::locked: return 102;
    case Condition::locked_by_other: return 103;
    case Condition::stopped_image: return 104;
    case Condition::unlocked: return 105;
    case Condition::unlocked_failed_image: return 106;
    default: return 199;
  }
}

// The type codes of Flang's ISO_Fortran_binding.h.
core::Section prif::typed_section(const CDescriptor& array) {
  using enum core::Category;
  const auto bytes = static_cast<int>(array.element_bytes);
  const int code = static_cast<unsigned char>(array.flang_type);
  if (code >= 1 && code <= 11) return array.section(integer, bytes);
  switch (code) {
    case 27:
    case 28:
    case 31: return array.section(real, bytes);
    case 29:
    case 30: return array.section(real, 10);
    case 34:
    case 35:
    case 38: return array.section(complex, bytes / 2);
    case 36:
    case 37: return array.section(complex, 10);
    case 40: return array.section(character, 1);
    case 43: return array.section(character, 2);
    case 44: return array.section(character, 4);
    default: return array.section();
  }
}

}  // namespace cafetto
