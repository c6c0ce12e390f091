# The runtime once more, with two of its functions wrapped so that tests can disturb the network.
add_library(cafetto-disturbed SHARED disturb.cpp)
cafetto_make_front_end(cafetto-disturbed 
  cafetto_gfortran12_objects cafetto_gfortran_descriptors cafetto_gfortran_common)
target_link_options(cafetto-disturbed PRIVATE
  LINKER:--wrap=_ZN7cafetto7network13open_messagesERNS_9transport9TransportE
  LINKER:--wrap=_ZN7cafetto7network7confirmENS0_6EffectEi)
install(TARGETS cafetto-disturbed COMPONENT tests)
