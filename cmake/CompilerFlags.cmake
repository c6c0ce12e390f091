# Flags for all of Cafetto's C and C++ code.
include(CheckLinkerFlag)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_library(cafetto_flags INTERFACE)
target_include_directories(cafetto_flags INTERFACE "${PROJECT_SOURCE_DIR}/src")
target_compile_options(cafetto_flags INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections
  $<$<BOOL:${CAFETTO_WERROR}>:-Werror>)
target_link_options(cafetto_flags INTERFACE LINKER:--gc-sections)

if(CAFETTO_ASSERTIONS OR CAFETTO_SANITIZE)
  target_compile_definitions(cafetto_flags INTERFACE CAFETTO_ASSERTIONS _GLIBCXX_ASSERTIONS)
endif()

if(CAFETTO_SANITIZE STREQUAL "thread")
  # It does not follow fences. Those order only wake-ups, which tests/memory_order/ models.
  target_compile_options(cafetto_flags INTERFACE -Wno-tsan)
endif()

if(CAFETTO_SANITIZE)
  target_compile_options(cafetto_flags INTERFACE
    -fsanitize=${CAFETTO_SANITIZE} -fno-sanitize-recover=all -g1)
  target_link_options(cafetto_flags INTERFACE -fsanitize=${CAFETTO_SANITIZE})
else()
  # Fortran programs then need no C++ library, whichever compiler links them.
  check_linker_flag(CXX -static-libstdc++ CAFETTO_HAS_STATIC_LIBSTDCXX)
  if(CAFETTO_HAS_STATIC_LIBSTDCXX)
    set(CAFETTO_STATIC_LIBSTDCXX -static-libstdc++)
  endif()
endif()
