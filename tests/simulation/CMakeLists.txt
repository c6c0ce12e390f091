if(CAFETTO_SANITIZE)
  return()  # sanitizers cannot follow images that trade places in memory
endif()
add_executable(cafetto-simulate
  kills.cpp litmus.cpp main.cpp mutants.cpp scale.cpp scheduler.cpp system.cpp wire.cpp)
set_target_properties(cafetto-simulate PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# The linker can wrap a function only where it is not defined, and takes the first definition.
set_source_files_properties(system.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(cafetto-simulate PRIVATE cafetto_compiler_libraries cafetto_runtime)
target_link_options(cafetto-simulate PRIVATE LINKER:--allow-multiple-definition)
file(STRINGS mutants.cpp wrappers REGEX "asm\\(\"__wrap_")
foreach(line IN LISTS wrappers)
  if(line MATCHES "__wrap_([A-Za-z0-9_]+)")
    target_link_options(cafetto-simulate PRIVATE "LINKER:--wrap=${CMAKE_MATCH_1}")
  endif()
endforeach()
install(TARGETS cafetto-simulate COMPONENT tests)
