#include "translator/source/source.hpp"

#include <charconv>
#include <fstream>
#include <sstream>

#include "translator/source/characters.hpp"
#include "translator/source/continuation.hpp"

namespace cafetto::translator {
namespace {

constexpr int max_include_depth = 64;

// Reads `# 12 "file"`, `#line 12 "file"` or Flang's `#line "file" 12`. The name may be missing.
bool read_line_marker(std::string_view line, int& number, std::string& name) {
  line = trimmed(line.substr(1));
  if (line.starts_with("line")) line = trimmed(line.substr(4));
  const std::size_t quote = line.find('"');
  std::size_t end = quote + 1;
  for (; quote != std::string_view::npos && end < line.size() && line[end] != '"'; ++end) {
    if (line[end] == '\\' && end + 1 < line.size()) ++end;
    name += line[end];
  }
  if (quote == 0) line = trimmed(line.substr(std::min(end + 1, line.size())));
  return std::from_chars(line.begin(), line.end(), number).ec == std::errc{};
}

// Empty unless it is an INCLUDE line.
std::string_view included_name(std::string_view line, const SourceForm& form) {
  if (form.fixed && form.line_length != 0) line = line.substr(0, form.line_length);
  line = trimmed(line);
  if (form.openmp && line.starts_with("!$ ")) line = trimmed(line.substr(2));
  for (const char letter : std::string_view("include")) {
    if (line.empty() || lower(line.front()) != letter) return {};
    line = trimmed(line.substr(1));
  }
  if (line.empty() || !is_quote(line.front())) return {};
  const std::size_t end = line.find(line.front(), 1);
  if (end == std::string_view::npos) return {};
  const std::string_view rest = trimmed(line.substr(end + 1));
  return rest.empty() || rest.front() == '!' ? line.substr(1, end - 1) : std::string_view();
}

}  // namespace

std::string read_whole_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) refuse("cannot read ", path.string());
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

Source::Source(std::string contents, const std::string& name, const SourceForm& form,
               const std::vector<std::filesystem::path>& include_folders)
    : form(form), include_folders_{std::filesystem::path(name).parent_path()} {
  include_folders_.insert(include_folders_.end(), include_folders.begin(), include_folders.end());
  add_lines(std::move(contents), name, 0);
  statements = join_continuations(lines, form);
}

void Source::add_lines(std::string contents, const std::string& name, int depth) {
  std::string_view rest = buffers_.emplace_back(std::move(contents));
  Location next{&buffers_.emplace_back(name), 1};
  while (!rest.empty()) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    if (line.ends_with('\r')) line.remove_suffix(1);
    std::string marked_file;
    if (line.starts_with('#') && read_line_marker(line, next.line, marked_file)) {
      if (!marked_file.empty()) next.file = &buffers_.emplace_back(std::move(marked_file));
      continue;
    }
    if (!include(line, depth)) lines.push_back({line, next});
    ++next.line;
  }
}

bool Source::include(std::string_view line, int depth) {
  const std::string_view name = included_name(line, form);
  if (name.empty()) return false;
  if (depth == max_include_depth) refuse(name, " is included recursively");
  for (const std::filesystem::path& folder : include_folders_) {
    const std::filesystem::path path = folder / name;
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) continue;
    included_files.push_back(path);
    add_lines(read_whole_file(path), path, depth + 1);
    return true;
  }
  return false;
}

}  // namespace cafetto::translator
