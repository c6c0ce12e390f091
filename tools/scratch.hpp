// Temporary files that do not outlive the tool.
#pragma once

#include <csignal>
#include <filesystem>
#include <string>
#include <string_view>

namespace cafetto::tools {

// A file without a name in any folder, which the commands that we start inherit.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view contents = {});
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::string path() const;
  [[nodiscard]] std::string contents() const;

 private:
  int descriptor_;
};

// While it exists, signals that would end this process wait. Its children get theirs at once.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  sigset_t blocked_before_{};
};

}  // namespace cafetto::tools
