// What direct.c needs of a library. Each is used as its own manual teaches, between two processes.
#pragma once

#include <stddef.h>

enum { kLargest = 1 << 20 };

// The memory that the other process writes to.
typedef struct {
  char inbox[kLargest];
  long flag;
} Window;

// Returns this process's window, with the flag cleared on both, and its rank.
Window* library_start(int* argc, char*** argv, int* rank);
void library_stop(void);

// Writes to the other's inbox, and tells it that the data of this round is there.
void library_put(void* data, size_t bytes, long round);
void library_wait(size_t bytes, long round);
