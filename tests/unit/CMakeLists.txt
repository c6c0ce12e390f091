find_package(doctest REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

add_executable(cafetto-unit-tests
  main.cpp copy_test.cpp heap_test.cpp history_test.cpp line_merger_test.cpp rings_test.cpp
  message_damage_test.cpp mpich_version_test.cpp control_groups_test.cpp object_files_test.cpp topology_test.cpp)
target_link_libraries(cafetto-unit-tests
  PRIVATE cafetto_compiler_libraries cafetto_object_files cafetto_runtime cafetto_two_images
          doctest::doctest "${RAPIDCHECK_LIBRARY}")
set_target_properties(cafetto-unit-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(cafetto-unit-tests PRIVATE -O0)  # they compile longer than they run

add_library(translator_sample OBJECT translator_sample.f90)
set(sample_modules "${CMAKE_CURRENT_BINARY_DIR}/modules")
set_target_properties(translator_sample PROPERTIES Fortran_MODULE_DIRECTORY "${sample_modules}")
add_dependencies(cafetto-unit-tests translator_sample)
target_sources(cafetto-unit-tests PRIVATE translator_damage_test.cpp translator_source_test.cpp)
target_link_libraries(cafetto-unit-tests PRIVATE cafetto_translator)
target_compile_definitions(cafetto-unit-tests PRIVATE
  SAMPLE_PROGRAMS="${PROJECT_SOURCE_DIR}/tests/conformance" SAMPLE_MODULES="${sample_modules}"
  SAMPLE_COMPILER=Compiler::$<IF:$<STREQUAL:${CMAKE_Fortran_COMPILER_ID},GNU>,gfortran,flang>)
