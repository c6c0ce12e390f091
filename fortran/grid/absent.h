// For builds without an optional library. start_communication refuses that library's strategies,
// so its entry points only have to link.
#pragma once
#include <stdbool.h>
#include <stdlib.h>

#define NEVER_CALLED(name) \
  void name(void) { abort(); }
