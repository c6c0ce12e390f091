if(NOT CAFETTO_SANITIZE STREQUAL "thread")
  # Without ThreadSanitizer they check nothing, and are here for the linters alone.
  add_library(cafetto_memory_order OBJECT EXCLUDE_FROM_ALL image.cpp main.cpp protocols.cpp)
  target_link_libraries(cafetto_memory_order PRIVATE cafetto_flags)
  return()
endif()

add_library(cafetto-threaded-image MODULE image.cpp protocols.cpp)
target_link_libraries(cafetto-threaded-image PRIVATE cafetto_compiler_libraries cafetto_runtime)
target_link_options(cafetto-threaded-image PRIVATE LINKER:--allow-multiple-definition,-Bsymbolic
  LINKER:--wrap=__tsan_atomic64_load,--wrap=__tsan_atomic64_compare_exchange_strong
  LINKER:--wrap=__tsan_atomic8_load)

add_executable(cafetto-threaded-job main.cpp)
target_link_libraries(cafetto-threaded-job PRIVATE cafetto_launch)
target_compile_definitions(cafetto-threaded-job PRIVATE
  IMAGE_LIBRARY="$<TARGET_FILE:cafetto-threaded-image>")
add_dependencies(cafetto-threaded-job cafetto-threaded-image)
