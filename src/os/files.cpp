#include "os/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "os/error.hpp"

namespace cafetto::os {

std::string read_available(int descriptor) {
  std::string contents;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = read(descriptor, block.data(), block.size())) > 0;) {
    contents.append(block.data(), static_cast<std::size_t>(size));
  }
  return contents;
}

std::string read_file(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  std::string contents = read_available(file);
  close(file);
  return contents;
}

int open_descriptor_of(int process, int descriptor) {
  const int file = open(text("/proc/", process, "/fd/", descriptor).c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) throw_errno("open the memory of another image on this machine");
  return file;
}

bool is_same_file(int descriptor, int other) {
  struct stat a {};
  struct stat b {};
  return fstat(descriptor, &a) == 0 && fstat(other, &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

bool is_pipe(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode);
}

bool is_socket(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode);
}

std::uint64_t file_number(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? status.st_ino : 0;
}

std::vector<int> inheritable_descriptors() {
  std::vector<int> found;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const int descriptor = std::stoi(entry.path().filename());
    if (descriptor > STDERR_FILENO && fcntl(descriptor, F_GETFD) == 0) found.push_back(descriptor);
  }
  return found;
}

Pipe open_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("create a pipe");
  return {ends[0], ends[1]};
}

Pipe open_pipe_to_poll() {
  const Pipe ends = open_pipe();
  fcntl(ends.reading, F_SETFL, O_NONBLOCK);
  return ends;
}

void replace_file(const std::string& path, std::string_view contents) {
  const std::string draft = text(path, ".", getpid(), ".part");
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) throw_errno(text("write ", path));
  const bool written = write_all(file, contents);
  if (close(file) == 0 && written && rename(draft.c_str(), path.c_str()) == 0) return;
  const int error = errno;
  unlink(draft.c_str());
  errno = error;
  throw_errno(text("write ", path));
}

std::size_t unread_bytes(int pipe) {
  int bytes = 0;
  return ioctl(pipe, FIONREAD, &bytes) == 0 ? static_cast<std::size_t>(bytes) : 0;
}

void fill_standard_descriptors() {
  for (int descriptor = 0; descriptor <= STDERR_FILENO; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

void allow_descriptors(std::size_t count) {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= count) return;
  if (limit.rlim_max < count) {
    throw std::runtime_error(text("this many images need ", count,
                                  " open files, but the limit (ulimit -Hn) is ", limit.rlim_max));
  }
  limit.rlim_cur = count;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void wait_until_readable(int descriptor, std::chrono::microseconds longest) {
  pollfd readable{descriptor, POLLIN, 0};
  const timespec timeout{longest.count() / std::micro::den,
                         longest.count() % std::micro::den * 1000};
  ppoll(&readable, 1, &timeout, nullptr);
}

}  // namespace cafetto::os
