// A preprocessed source file as lines, with its INCLUDE files, and as statements.
#pragma once

#include <cstddef>
#include <deque>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "support/text.hpp"

namespace cafetto::translator {

struct SourceForm {
  bool fixed = false;
  std::size_t line_length = 72;  // of fixed form; 0 for no limit
  bool openmp = false;           // lines behind the sentinel !$ are code
  bool backslash = false;        // escapes the next character of a string
  bool d_lines_are_code = false;
};

// A place in the user's files.
struct Location {
  const std::string* file = nullptr;
  int line = 0;
};

struct Line {
  std::string_view text;
  Location where;
};

// Without label, comments and continuations. In fixed form it has no blanks outside strings, and
// Hollerith constants have become strings.
struct StatementText {
  std::string text;
  int label = 0;
  std::size_t first_line = 0;  // indices of Source::lines
  std::size_t last_line = 0;
};

// What is wrong with the statement at hand.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Parts>
[[noreturn]] void refuse(const Parts&... cause) {
  throw Error(text(cause...));
}

class Source {
 public:
  // `name` is what the user calls the file. An INCLUDE line whose file is not found stays.
  Source(std::string contents, const std::string& name, const SourceForm& form,
         const std::vector<std::filesystem::path>& include_folders = {});
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  SourceForm form;
  std::vector<Line> lines;
  std::vector<StatementText> statements;
  std::vector<std::string> included_files;

 private:
  void add_lines(std::string contents, const std::string& name, int depth);
  bool include(std::string_view line, int depth);

  std::vector<std::filesystem::path> include_folders_;
  std::deque<std::string> buffers_;  // the texts and names that lines refer to
};

// Throws if it cannot.
std::string read_whole_file(const std::filesystem::path& path);

}  // namespace cafetto::translator
