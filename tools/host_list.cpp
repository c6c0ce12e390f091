#include "host_list.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <sstream>

#include "installation.hpp"
#include "os/error.hpp"
#include "support/settings.hpp"

namespace cafetto::tools {
namespace {

int parse_slots(std::string_view value) {
  return static_cast<int>(parse_number(value, "the number of slots", 1, max_images));
}

// Names end up on a launcher's command line, and from there in a remote shell.
Host parse_host(const std::string& word) {
  const std::size_t colon = word.find(':');
  const std::string name = word.substr(0, colon);
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_' || c == '@';
  };
  if (name.empty() || name[0] == '-' || !std::ranges::all_of(name, is_allowed)) {
    throw std::runtime_error(text("'", name, "' is not a host name"));
  }
  return {name, colon == std::string::npos ? 0 : parse_slots(word.substr(colon + 1))};
}

// Launchers differ on repeated names, so they are merged: each mention is at least a slot.
void add(std::vector<Host>& hosts, const Host& host) {
  const auto known = std::ranges::find(hosts, host.name, &Host::name);
  if (known == hosts.end()) return hosts.push_back(host);
  known->slots = std::max(known->slots, 1) + std::max(host.slots, 1);
}

void parse_line(std::vector<Host>& hosts, std::string line) {
  line = line.substr(0, line.find('#'));
  for (char& c : line)
    c = c == '=' ? ' ' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  std::istringstream words(line);
  std::string word;
  if (!(words >> word)) return;
  Host host = parse_host(word);
  for (std::string key, value; words >> key;) {
    if (!is_any_of(key, {"slots", "cpu", "max_slots", "max-slots"}) || !(words >> value)) {
      throw std::runtime_error(text("expected slots=N, not '", key, "'"));
    }
    const int slots = parse_slots(value);
    if (!key.starts_with("max")) host.slots = slots;
  }
  add(hosts, host);
}

}  // namespace

std::vector<Host> parse_host_list(std::string_view list) {
  std::vector<Host> hosts;
  std::istringstream entries{text(list, ",")};
  for (std::string entry; std::getline(entries >> std::ws, entry, ',');)
    add(hosts, parse_host(entry));
  return hosts;
}

std::vector<Host> read_host_file(const std::string& path) {
  std::ifstream file(path);
  if (!file) os::throw_errno(text("read the host file '", path, "'"));
  std::vector<Host> hosts;
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (++number == 1 && line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    try {
      if (line.find('\0') != std::string::npos) throw std::runtime_error("save the file as UTF-8");
      std::istringstream parts(line);  // old Macs end lines with CR alone
      for (std::string part; std::getline(parts, part, '\r');) parse_line(hosts, part);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(text(path, ":", number, ": ", error.what()));
    }
  }
  if (hosts.empty()) throw std::runtime_error(text("the host file '", path, "' names no host"));
  return hosts;
}

std::vector<Host> place_images(const std::vector<Host>& hosts, int images) {
  long stated = 0;
  for (const Host& host : hosts) stated += host.slots;
  long open_hosts = std::ranges::count(hosts, 0, &Host::slots);
  long rest = std::max(images - stated, 0L);
  if (open_hosts == 0 && rest != 0) {
    throw std::runtime_error(
        text("the hosts have ", stated, " slots, too few for ", images, " images"));
  }
  std::vector<Host> placed;
  for (const Host& host : hosts) {
    long share = host.slots;
    if (share == 0) {
      share = (rest + open_hosts - 1) / open_hosts;
      rest -= share;
      --open_hosts;
    }
    const int taken = static_cast<int>(std::min<long>(share, images));
    if (taken != 0) placed.push_back({host.name, taken});
    images -= taken;
  }
  return placed;
}

}  // namespace cafetto::tools
