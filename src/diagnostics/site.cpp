#include "diagnostics/site.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <mutex>
#include <unordered_map>

#include "os/modules.hpp"
#include "os/process.hpp"
#include "os/source_lines.hpp"
#include "support/text.hpp"

namespace cafetto::diagnostics {
namespace {

// The low bits of a site are an offset in a module, and the others a hash of the module's name.
constexpr unsigned offset_bits = 40;

struct Place {
  std::string text;
  bool has_line;
};

struct Atlas {
  std::mutex mutex;
  std::vector<os::Module> modules;
  std::unordered_map<Site, Place> places;

  // Looks again if it finds none, since libraries may be loaded at any time.
  template <class Matches>
  const os::Module* find(Matches matches) {
    if (std::ranges::none_of(modules, matches)) modules = os::loaded_modules();
    const auto found = std::ranges::find_if(modules, matches);
    return found == modules.end() ? nullptr : &*found;
  }
};

Atlas& atlas() {
  static auto* const instance = new Atlas;
  return *instance;
}

std::uint64_t tag_of(const os::Module& module) {
  return (std::hash<std::string>()(module.name) | 1U) << offset_bits;
}

std::uint64_t offset_in_module(Site site) {
  return static_cast<std::uint64_t>(site) % (std::uint64_t{1} << offset_bits);
}

const os::Module* module_of(Site site) {
  const std::uint64_t tag = static_cast<std::uint64_t>(site) - offset_in_module(site);
  return atlas().find([&](const os::Module& module) { return tag_of(module) == tag; });
}

std::string offset_text(const os::Module* module, Site site) {
  if (module == nullptr) return "an unknown place";
  static const std::string program = std::filesystem::path(os::own_command().program).filename();
  std::array<char, 20> digits{};
  std::to_chars(digits.data(), digits.data() + digits.size(), offset_in_module(site), 16);
  return text(module->name.empty() ? program : module->name, "+0x", digits.data());
}

const Place& place_of(Site site) {
  const std::scoped_lock lock(atlas().mutex);
  const auto [entry, is_new] = atlas().places.try_emplace(site);
  if (!is_new) return entry->second;
  const os::Module* module = module_of(site);
  const std::string line =
      module == nullptr
          ? ""
          : os::fortran_source_line(pointer_to(module->range.start + offset_in_module(site)));
  return entry->second = {line.empty() ? offset_text(module, site) : line, !line.empty()};
}

}  // namespace

Site site_of(const void* address) {
  const std::scoped_lock lock(atlas().mutex);
  const os::Module* module =
      atlas().find([&](const os::Module& candidate) { return candidate.range.contains(address); });
  if (module == nullptr) return Site::unknown;
  return Site{tag_of(*module) + (address_of(address) - module->range.start)};
}

std::string address_text(Site site) {
  const std::scoped_lock lock(atlas().mutex);
  return offset_text(module_of(site), site);
}

const std::string& place_text(Site site) { return place_of(site).text; }
bool has_source_line(Site site) { return place_of(site).has_line; }

}  // namespace cafetto::diagnostics
