#include "scratch.hpp"

#include <sys/mman.h>

#include <cstdlib>

#include "os/error.hpp"
#include "os/files.hpp"

namespace cafetto::tools {

MemoryFile::MemoryFile(std::string_view contents) {
  os::fill_standard_descriptors();
  descriptor_ = memfd_create("cafetto", 0);
  if (descriptor_ < 0 || !os::write_all(descriptor_, contents)) os::throw_errno("create a file");
  lseek(descriptor_, 0, SEEK_SET);
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::path() const { return text("/proc/self/fd/", descriptor_); }

std::string MemoryFile::contents() const { return os::read_file(path()); }

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
  sigset_t endings;
  sigemptyset(&endings);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM}) sigaddset(&endings, signal);
  sigprocmask(SIG_BLOCK, &endings, &blocked_before_);
  std::string pattern = parent / "cafetto-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) os::throw_errno("create a folder in " + parent.string());
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  sigprocmask(SIG_SETMASK, &blocked_before_, nullptr);
}

}  // namespace cafetto::tools
