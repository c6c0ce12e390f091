find_package(doctest REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

add_executable(cafetto-unit-tests
  main.cpp copy_test.cpp heap_test.cpp history_test.cpp line_merger_test.cpp mailboxes_test.cpp
  topology_test.cpp)
target_link_libraries(cafetto-unit-tests
  PRIVATE cafetto_runtime doctest::doctest "${RAPIDCHECK_LIBRARY}")
set_target_properties(cafetto-unit-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(cafetto-unit-tests PRIVATE -O0)  # they compile longer than they run
