#include "diagnostics/profile/profile_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <ranges>

#include "core/job/job.hpp"
#include "diagnostics/site.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "os/source_lines.hpp"
#include "support/json.hpp"

namespace cafetto::diagnostics {
namespace {

namespace fs = std::filesystem;
using core::job;

constexpr int format_version = 1;
constexpr std::size_t longest_source_text = 200;

std::string seconds(std::int64_t nanoseconds) { return text(nanoseconds, "e-9"); }

std::string operation_name(std::string_view operation) {
  if (operation == "copy between images") return "copy";
  if (operation == "atomic subroutine") return "atomic";
  std::string name(operation);
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name;
}

class SourceFiles {
 public:
  std::string line_at(const os::SourcePlace& place) {
    const auto [entry, is_new] = contents_.try_emplace(place.file);
    if (std::error_code ignored; is_new && fs::is_regular_file(place.file, ignored)) {
      entry->second = os::read_file(place.file);
    }
    std::string_view rest = entry->second;
    for (int line = 1; line < place.line; ++line) {
      rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    }
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    return std::string(rest.substr(0, std::min(rest.find_first_of("\r\n"), longest_source_text)));
  }

 private:
  std::map<std::string, std::string> contents_;
};

std::string site_json(const SiteTotals& site, SourceFiles& sources) {
  const os::SourcePlace place = os::fortran_source_place(site.call_site);
  json::Object sizes;
  for (std::size_t power = 0; power + 1 < site.sizes.size(); ++power) {
    if (site.sizes[power] != 0) sizes.add(text(std::uint64_t{1} << power), site.sizes[power]);
  }
  return json::Object()
      .add("file", json::quoted(place.file))
      .add("line", place.line)
      .add("function", json::quoted(place.function))
      .add("address", json::quoted(address_text(site_of(site.call_site))))
      .add("source", json::quoted(sources.line_at(place)))
      .add("operation", json::quoted(operation_name(site.operation)))
      .add("category", json::quoted(site.is_waiting() ? "waiting" : "transfer"))
      .add("count", site.count)
      .add("bytes", site.bytes)
      .add("seconds", seconds(site.time))
      .add("remote_count", site.remote_count)
      .add("network_count", site.network_count)
      .add("sizes", sizes.text())
      .add("first_targets", json::list(site.first_targets, [](int rank) { return rank + 1; }))
      .text();
}

std::string traffic_json(const std::pair<const int, Traffic>& entry) {
  const auto& [rank, traffic] = entry;
  return json::Object()
      .add("image", rank + 1)
      .add("put_count", traffic.counts[1])
      .add("put_bytes", traffic.bytes[1])
      .add("get_count", traffic.counts[0])
      .add("get_bytes", traffic.bytes[0])
      .text();
}

std::string timeline_json(const Profile& profile) {
  const Timeline& timeline = profile.timeline;
  const auto used = static_cast<std::size_t>(profile.duration / timeline.bin_width() + 1);
  return json::Object()
      .add("bin_seconds", seconds(timeline.bin_width()))
      .add("transfer", json::list(std::span(timeline.bins(false)).first(used), seconds))
      .add("waiting", json::list(std::span(timeline.bins(true)).first(used), seconds))
      .text();
}

std::string profile_json(const Profile& profile) {
  std::vector<const SiteTotals*> sites;
  std::unordered_map<const SiteTotals*, std::size_t> indices;
  for (const SiteTotals& site : profile.sites) {
    if (site.count == 0) continue;
    indices[&site] = sites.size();
    sites.push_back(&site);
  }
  const auto span_json = [&](const Span& span) {
    return text("[", seconds(span.start), ",", seconds(span.duration), ",", indices[span.site],
                "]");
  };
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  SourceFiles sources;
  return json::Object()
      .add("format", json::quoted("cafetto-profile"))
      .add("version", format_version)
      .add("run", json::quoted(text(job.seed)))
      .add("image", job.rank + 1)
      .add("images", job.size)
      .add("program", json::quoted(os::own_command().arguments.front()))
      .add("host", json::quoted(host.data()))
      .add("node", job.node_leaders[job.rank] + 1)
      .add("ending", json::quoted(profile.ended_normally ? "normal" : "error"))
      .add("start_unix", seconds(profile.start_unix))
      .add("seconds", seconds(profile.duration))
      .add("sites", json::list(sites, [&](auto* site) { return site_json(*site, sources) + "\n"; }))
      .add("traffic", json::list(profile.traffic, traffic_json))
      .add("timeline", timeline_json(profile))
      .add("spans", json::list(profile.spans, span_json))
      .text();
}

// Only the name and the first bytes together mark a file as ours.
bool is_profile(const fs::directory_entry& entry) {
  const std::string name = entry.path().filename();
  return name.starts_with("image-") && name.ends_with(".json") && entry.is_regular_file() &&
         os::read_file(entry.path()).starts_with(R"({"format":"cafetto-profile")");
}

}  // namespace

void prepare_profile_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK | X_OK) != 0) error = {errno, std::generic_category()};
  if (error) {
    throw std::runtime_error(
        text("cannot write the profile to ", folder.string(), ": ", error.message()));
  }
  if (job.rank != 0) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (is_profile(entry)) fs::remove(entry);
  }
}

void write_profile(const fs::path& folder, const Profile& profile) {
  os::replace_file(folder / text("image-", job.rank + 1, ".json"), profile_json(profile) + "\n");
}

}  // namespace cafetto::diagnostics
