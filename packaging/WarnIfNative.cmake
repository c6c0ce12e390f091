# Read by cpack before it makes each package.
if(CPACK_CAFETTO_APPS_NATIVE)
  message(WARNING "The applications are tuned for this processor and may not run on others. "
                  "For a portable package, configure with -DCAFETTO_APPS_NATIVE=OFF.")
endif()
