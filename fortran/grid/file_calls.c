// The system calls behind cafetto_grid_files.f90. Failures come back as errno values.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  int descriptor;
  int failure;  // The first one.
  bool in_place;
  char path[PATH_MAX];
  char unfinished[PATH_MAX + 32];
} OutputFile;

// Pipes and devices must be written to, never replaced.
static bool is_stream(const char* path) {
  struct stat status;
  return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static bool is_folder(const char* path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

int grid_make_folder(const char* path) {
  const int failure = mkdir(path, 0777) == 0 ? 0 : errno;
  return is_folder(path) ? 0 : failure == EEXIST ? ENOTDIR : failure;
}

int grid_file_create(const char* path, OutputFile** created) {
  if (is_folder(path)) return EISDIR;
  if (strlen(path) >= PATH_MAX) return ENAMETOOLONG;
  OutputFile* file = calloc(1, sizeof(OutputFile));
  if (!file) return ENOMEM;
  // A symbolic link stays one.
  if (!realpath(path, file->path)) snprintf(file->path, sizeof file->path, "%s", path);
  snprintf(file->unfinished, sizeof file->unfinished, "%s.%ld.part", file->path, (long)getpid());
  file->in_place = is_stream(path);
  file->descriptor = file->in_place
                         ? open(path, O_WRONLY | O_CLOEXEC)
                         : open(file->unfinished, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file->descriptor < 0) {
    const int failure = errno;
    free(file);
    return failure;
  }
  *created = file;
  return 0;
}

void grid_file_write(OutputFile* file, const char* data, int64_t bytes) {
  while (bytes > 0 && !file->failure) {
    const ssize_t written = write(file->descriptor, data, (size_t)bytes);
    if (written >= 0) {
      data += written;
      bytes -= written;
    } else if (errno != EINTR) {
      file->failure = errno;
    }
  }
}

// The data reach the disk before the name does, so a crash leaves the old file or the new one.
int grid_file_close(OutputFile* file, bool keep) {
  int failure = file->failure;
  const bool replace = keep && !file->in_place;
  if (!failure && replace && fsync(file->descriptor) != 0) failure = errno;
  if (close(file->descriptor) != 0 && !failure) failure = errno;
  if (!failure && replace && rename(file->unfinished, file->path) != 0) failure = errno;
  if (!file->in_place && (failure || !keep)) unlink(file->unfinished);
  free(file);
  return failure;
}

int grid_file_probe(const char* path) {
  if (is_stream(path)) return access(path, W_OK) == 0 ? 0 : errno;
  OutputFile* file = NULL;
  const int failure = grid_file_create(path, &file);
  return file ? grid_file_close(file, false) : failure;
}

void grid_file_explain(int failure, char* text, int length) {
  snprintf(text, (size_t)length, "%s", strerror(failure));
}
