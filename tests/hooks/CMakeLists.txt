# libcafetto once more, with some of its functions wrapped so that tests can disturb the network.
# It has the same soname, so it takes the real one's place when it is preloaded.
cafetto_add_runtime(cafetto-disturbed)
set_target_properties(cafetto-disturbed PROPERTIES SOURCES disturb.cpp NO_SONAME ON)
target_link_options(cafetto-disturbed PRIVATE
  "LINKER:-soname,$<TARGET_SONAME_FILE_NAME:cafetto-api>"
  LINKER:--wrap=_ZN7cafetto7network13open_messagesERNS_9transport9TransportE
  LINKER:--wrap=_ZN7cafetto7network7confirmENS0_6EffectEi
  LINKER:--wrap=_ZN7cafetto7network7rely_onEm)
install(TARGETS cafetto-disturbed COMPONENT tests)
