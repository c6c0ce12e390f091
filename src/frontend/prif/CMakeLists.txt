add_library(cafetto-prif SHARED arguments.cpp endings.cpp procedures.cpp)
cafetto_make_front_end(cafetto-prif)
install(TARGETS cafetto-prif)
