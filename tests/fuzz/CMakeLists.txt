add_library(cafetto_two_images OBJECT two_images.cpp)
target_include_directories(cafetto_two_images PUBLIC .)
target_link_libraries(cafetto_two_images PUBLIC cafetto_runtime)
target_compile_options(cafetto_two_images PRIVATE $<$<CONFIG:Release>:-O0>)  # quicker to compile
target_link_options(cafetto_two_images INTERFACE LINKER:--wrap=msync)

# These two link only with Clang's libFuzzer; see the script `run`.
add_executable(fuzz-messages EXCLUDE_FROM_ALL messages.cpp)
target_link_libraries(fuzz-messages
  PRIVATE cafetto_compiler_libraries cafetto_two_images -fsanitize=fuzzer)
add_executable(fuzz-translator EXCLUDE_FROM_ALL translator.cpp)
target_link_libraries(fuzz-translator PRIVATE cafetto_translator -fsanitize=fuzzer)
