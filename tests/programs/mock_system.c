// Preloaded, it shows a program the files below $MOCK_ROOT in place of the system's, and has the
// kernel refuse to reserve more than $MOCK_COMMIT_MIB of a file in memory.
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int mode = (flags & O_CREAT) != 0 ? va_arg(rest, int) : 0;
  va_end(rest);
  char mock[PATH_MAX];
  snprintf(mock, sizeof mock, "%s%s", getenv("MOCK_ROOT"), path);
  return openat(AT_FDCWD, path[0] == '/' && access(mock, F_OK) == 0 ? mock : path, flags, mode);
}

int fallocate(int file, int mode, off_t offset, off_t length) {
  struct stat status;
  fstat(file, &status);
  if (status.st_blocks * 512 + length > atol(getenv("MOCK_COMMIT_MIB")) << 20) {
    errno = ENOSPC;
    return -1;
  }
  return (int)syscall(SYS_fallocate, file, mode, offset, length);
}
