#include "diagnostics/profile/profile_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <span>
#include <sstream>

#include "core/job/job.hpp"
#include "diagnostics/site.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "os/source_lines.hpp"
#include "support/text.hpp"

namespace cafetto::diagnostics {
namespace {

namespace fs = std::filesystem;
using core::job;
using Json = nlohmann::ordered_json;

constexpr int format_version = 1;
constexpr std::size_t longest_source_text = 200;

double seconds(std::int64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e9; }

template <class Items, class ToJson>
Json list_of(const Items& items, ToJson to_json) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(to_json(item));
  return list;
}

std::string operation_name(std::string_view operation) {
  if (operation == "copy between images") return "copy";
  if (operation == "atomic subroutine") return "atomic";
  std::string name(operation);
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name;
}

class SourceFiles {
 public:
  std::string line_at(const os::SourcePlace& place, const void* call_site) {
    const auto [entry, is_new] = contents_.try_emplace(place.file);
    const std::string path = is_new ? os::full_source_path(call_site, place.file) : "";
    if (std::error_code ignored; fs::is_regular_file(path, ignored))
      entry->second = os::read_file(path);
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

// By "file:line".
using Remarks = std::map<std::string, std::set<std::string>>;

Remarks remarks_in(const Profile& profile) {
  Remarks remarks;
  for (const auto& [call_site, entries] : profile.remarks) {
    const std::string file = os::fortran_source_place(call_site).file;
    std::istringstream stream(entries);
    for (std::string line, remark; std::getline(std::getline(stream, line, ':'), remark, '|');)
      remarks[text(file, ":", line)].insert(remark);
  }
  return remarks;
}

Json site_json(const SiteTotals& site, SourceFiles& sources, Remarks& remarks) {
  const os::SourcePlace place = os::fortran_source_place(site.call_site);
  Json sizes = Json::object();
  for (std::size_t power = 0; power + 1 < site.sizes.size(); ++power) {
    if (site.sizes[power] != 0) sizes[text(std::uint64_t{1} << power)] = site.sizes[power];
  }
  return {{"file", place.file},
          {"line", place.line},
          {"function", place.function},
          {"address", address_text(site_of(site.call_site))},
          {"source", sources.line_at(place, site.call_site)},
          {"remarks", remarks[text(place.file, ":", place.line)]},
          {"operation", operation_name(site.operation)},
          {"category", site.is_waiting() ? "waiting" : "transfer"},
          {"count", site.count},
          {"bytes", site.bytes},
          {"seconds", seconds(site.time)},
          {"least_seconds", seconds(std::min(site.least_time, site.time))},
          {"remote_count", site.remote_count},
          {"network_count", site.network_count},
          {"sizes", sizes},
          {"first_targets", list_of(site.first_targets, [](int rank) { return rank + 1; })}};
}

Json traffic_json(const std::pair<const int, Traffic>& entry) {
  const auto& [rank, traffic] = entry;
  return {{"image", rank + 1},
          {"put_count", traffic.counts[1]},
          {"put_bytes", traffic.bytes[1]},
          {"get_count", traffic.counts[0]},
          {"get_bytes", traffic.bytes[0]}};
}

Json timeline_json(const Profile& profile) {
  const Timeline& timeline = profile.timeline;
  const auto used = static_cast<std::size_t>(profile.duration / timeline.bin_width() + 1);
  return {{"bin_seconds", seconds(timeline.bin_width())},
          {"transfer", list_of(std::span(timeline.bins(false)).first(used), seconds)},
          {"waiting", list_of(std::span(timeline.bins(true)).first(used), seconds)}};
}

Json profile_json(const Profile& profile) {
  std::vector<const SiteTotals*> sites;
  std::unordered_map<const SiteTotals*, std::size_t> indices;
  for (const SiteTotals& site : profile.sites) {
    if (site.count == 0) continue;
    indices[&site] = sites.size();
    sites.push_back(&site);
  }
  const auto span_json = [&](const Span& span) {
    return Json::array({seconds(span.start), seconds(span.duration), indices[span.site]});
  };
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  SourceFiles sources;
  Remarks remarks = remarks_in(profile);
  return {{"format", "cafetto-profile"},
          {"version", format_version},
          {"run", text(job.seed)},
          {"image", job.rank + 1},
          {"images", job.size},
          {"program", os::own_command().arguments.front()},
          {"host", host.data()},
          {"node", job.node_leaders[job.rank] + 1},
          {"ending", profile.ended_normally ? "normal" : "error"},
          {"start_unix", seconds(profile.start_unix)},
          {"seconds", seconds(profile.duration)},
          {"sites", list_of(sites, [&](auto* site) { return site_json(*site, sources, remarks); })},
          {"traffic", list_of(profile.traffic, traffic_json)},
          {"timeline", timeline_json(profile)},
          {"spans", list_of(profile.spans, span_json)}};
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
  // Source text and names are only shown, so a byte that is not UTF-8 must not cost the profile.
  const std::string content =
      profile_json(profile).dump(-1, ' ', false, Json::error_handler_t::replace);
  os::replace_file(folder / text("image-", job.rank + 1, ".json"), content + "\n");
}

}  // namespace cafetto::diagnostics
