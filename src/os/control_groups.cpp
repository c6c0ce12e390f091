#include "os/control_groups.hpp"

#include <algorithm>
#include <charconv>
#include <string_view>
#include <vector>

#include "os/files.hpp"
#include "support/text.hpp"

namespace cafetto::os {
namespace {

using Fields = std::vector<std::string_view>;

Fields fields_of(std::string_view line, char separator) {
  Fields fields;
  for (std::size_t start = 0; start < line.size(); start += fields.back().size() + 1) {
    fields.push_back(line.substr(start, line.find(separator, start) - start));
  }
  return fields;
}

bool lists(std::string_view list, std::string_view name) {
  return std::ranges::count(fields_of(list, ','), name) != 0;
}

// mountinfo writes blanks and backslashes as a backslash and three octal digits.
std::string mounted_path(std::string_view field) {
  std::string path;
  for (std::size_t at = 0; at < field.size(); ++at) {
    char character = field[at];
    if (character == '\\' && at + 3 < field.size()) {
      std::from_chars(&field[at + 1], &field[at + 3] + 1, character, 8);
      at += 3;
    }
    path += character;
  }
  return path == "/" ? "" : path;
}

// A missing file, "max" and -1 all mean that there is no limit.
std::size_t limit_in(std::string_view value) {
  std::size_t limit = unlimited;
  std::from_chars(value.data(), value.data() + value.size(), limit);
  return limit;
}

std::size_t limit_after(std::string_view contents, std::string_view key) {
  const std::size_t at = contents.find(key);
  return at == std::string_view::npos ? unlimited : limit_in(contents.substr(at + key.size()));
}

struct Hierarchy {
  bool is_unified = true;            // version 2
  std::vector<std::string> folders;  // of the process's group, and then of those above it
};

Hierarchy hierarchy_with(std::string_view controller, const std::string& root) {
  // Lines of "NUMBER:CONTROLLERS:PATH". Version 2 has the controllers that version 1 does not list.
  const std::string groups = read_file(root + "/proc/self/cgroup");
  Hierarchy hierarchy;
  std::string path;
  for (const std::string_view line : fields_of(groups, '\n')) {
    const Fields fields = fields_of(line, ':');
    if (fields.size() < 3 || !(fields[1].empty() || lists(fields[1], controller))) continue;
    path = line.substr(fields[0].size() + fields[1].size() + 2);
    hierarchy.is_unified = fields[1].empty();
    if (!hierarchy.is_unified) break;
  }
  if (path.empty() || (path + "/").starts_with("/../")) return {};  // outside our namespace
  if (path == "/") path.clear();

  // Lines of "ID PARENT DEVICE TOP FOLDER ... - TYPE SOURCE OPTIONS". A container sees a subtree.
  const std::string mounts = read_file(root + "/proc/self/mountinfo");
  for (const std::string_view line : fields_of(mounts, '\n')) {
    if (line.find(hierarchy.is_unified ? " - cgroup2 " : " - cgroup ") == line.npos) continue;
    const Fields fields = fields_of(line, ' ');
    if (fields.size() < 5 || !(hierarchy.is_unified || lists(fields.back(), controller))) continue;
    const std::string top = mounted_path(fields[3]);
    if (!(path + "/").starts_with(top + "/")) continue;
    for (std::string below = path.substr(top.size());; below.resize(below.rfind('/'))) {
      hierarchy.folders.push_back(text(root, mounted_path(fields[4]), below));
      if (below.empty()) break;
    }
  }
  return hierarchy;
}

}  // namespace

GroupMemory group_memory_limits(const std::string& root) {
  const auto [is_unified, folders] = hierarchy_with("memory", root);
  if (folders.empty()) return {};
  if (!is_unified) {  // these take in the groups above, even those that a container hides
    const std::string statistics = read_file(folders.front() + "/memory.stat");
    return {limit_after(statistics, "hierarchical_memory_limit "),
            limit_after(statistics, "hierarchical_memsw_limit ")};
  }
  std::size_t memory = unlimited;
  std::size_t swap = unlimited;
  for (const std::string& folder : folders) {
    memory = std::min(memory, limit_in(read_file(folder + "/memory.max")));
    swap = std::min(swap, limit_in(read_file(folder + "/memory.swap.max")));
  }
  return {memory, swap > unlimited - memory ? unlimited : memory + swap};
}

std::size_t group_cpu_limit(const std::string& root) {
  const auto [is_unified, folders] = hierarchy_with("cpu", root);
  std::size_t cpus = unlimited;
  for (const std::string& folder : folders) {
    const std::string contents =
        read_file(folder + (is_unified ? "/cpu.max" : "/cpu.cfs_quota_us"));
    const std::size_t quota = limit_in(contents);
    if (quota == unlimited) continue;
    const std::size_t period = is_unified ? limit_after(contents, " ")
                                          : limit_in(read_file(folder + "/cpu.cfs_period_us"));
    if (period != 0 && period != unlimited) cpus = std::min(cpus, quota / period);
  }
  return std::max<std::size_t>(cpus, 1);
}

}  // namespace cafetto::os
