cafetto_add_adapter(cafetto-prif)
target_sources(cafetto-prif PRIVATE procedures.cpp ../hooks/flang_endings.cpp)
