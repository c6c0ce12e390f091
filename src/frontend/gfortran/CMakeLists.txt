# gfortran has three generations of its interface: 12 to 14, 15, and 16. Each gets a library.
add_library(cafetto_gfortran_common OBJECT
  allocation.cpp collectives.cpp components.cpp descriptor.cpp lifecycle.cpp request.cpp
  user_reduction.cpp)
add_library(cafetto_gfortran_descriptors OBJECT
  designator.cpp reference_transfers.cpp scalar_access.c section_transfers.cpp)
add_library(cafetto_gfortran_accessors OBJECT
  access.cpp accessor_table.cpp accessor_transfers.cpp)
set_property(SOURCE scalar_access.c PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
foreach(part common descriptors accessors)
  target_link_libraries(cafetto_gfortran_${part} PRIVATE cafetto_frontend_flags)
endforeach()

foreach(generation 12 15 16)
  set(own cafetto_gfortran${generation}_objects)
  add_library(${own} OBJECT generation.cpp synchronization.cpp teams.cpp)
  target_compile_definitions(${own} PRIVATE CAFETTO_GFORTRAN=${generation})
  target_link_libraries(${own} PRIVATE cafetto_frontend_flags)
  set(transfers cafetto_gfortran_descriptors)
  if(generation GREATER 12)
    target_sources(${own} PRIVATE accessor_entry_points.cpp)
    set(transfers cafetto_gfortran_accessors)
  endif()
  cafetto_add_adapter(cafetto-gfortran${generation}
    ${own} ${transfers} cafetto_gfortran_common cafetto_object_files cafetto_launch)
endforeach()

configure_file(scalar_access.c "${PROJECT_BINARY_DIR}/${CAFETTO_DATA_DIR}/scalar_access.c" COPYONLY)
install(FILES scalar_access.c DESTINATION "${CAFETTO_DATA_DIR}")
