// The system calls behind cafetto_grid_files.f90.
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

void grid_make_folder(const char* path) { mkdir(path, 0777); }

// The data reach the disk before the name does, so a crash leaves the old file or the new one.
bool grid_replace_file(const char* finished, const char* path) {
  const int descriptor = open(finished, O_WRONLY);
  if (descriptor < 0) return false;
  const bool synced = fsync(descriptor) == 0;
  return close(descriptor) == 0 && synced && rename(finished, path) == 0;
}
