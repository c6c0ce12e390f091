#include "support/settings.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <numeric>
#include <stdexcept>

#include "support/text.hpp"

namespace cafetto {
namespace {

using SettingType::choice, SettingType::flag, SettingType::number;

constexpr std::array table{
    SettingInfo{Setting::num_images, "CAFETTO_NUM_IMAGES", number, "",
                "Images that a program started without cafrun creates (default: one per core)", 1,
                max_images},
    SettingInfo{Setting::fc, "CAFETTO_FC", SettingType::text, "",
                "The compiler that caf runs (default: the one Cafetto was built with)"},
    SettingInfo{Setting::python, "CAFETTO_PYTHON", SettingType::text, "",
                "The Python that cafetto runs (default: the build's, usually python3)"},
    SettingInfo{Setting::pin, "CAFETTO_PIN", flag, "on",
                "Give each image its own cores when there are enough"},
    SettingInfo{Setting::spin_us, "CAFETTO_SPIN_US", number, "2000",
                "Microseconds that a waiting image with a core of its own spins before it sleeps",
                0, 1'000'000'000},
    SettingInfo{Setting::shared_malloc, "CAFETTO_SHARED_MALLOC", flag, "on",
                "Put ordinary allocatable arrays where other images can read them directly"},
    SettingInfo{Setting::huge_pages, "CAFETTO_HUGE_PAGES", flag, "on",
                "Back large arrays with huge pages"},
    SettingInfo{Setting::real16, "CAFETTO_REAL16", choice, "",
                "The kind of 16-byte reals in the collectives of caf --direct", 0, 0, "10|16"},
    SettingInfo{Setting::terminal, "CAFETTO_TERMINAL", flag, "off",
                "Set for the images if the job's standard error is a terminal, as theirs is not"},
    SettingInfo{Setting::check, "CAFETTO_CHECK", flag, "off",
                "Look for data races and for collectives that do not match"},
    SettingInfo{Setting::profile, "CAFETTO_PROFILE", SettingType::text, "",
                "The folder to write a profile to"},
    SettingInfo{Setting::tag_output, "CAFETTO_TAG_OUTPUT", flag, "off",
                "Begin each line of output with its image"},
    SettingInfo{Setting::debug_image, "CAFETTO_DEBUG_IMAGE", number, "0",
                "The image to run under gdb; 0 for none", 0, max_images},
    SettingInfo{Setting::transport, "CAFETTO_TRANSPORT", SettingType::text, "auto",
                "The library that joins nodes, as for cafrun --transport"},
    SettingInfo{Setting::mpiexec, "CAFETTO_MPIEXEC", SettingType::text, "",
                "The MPI launcher that cafrun uses (default: the program's own, else from PATH)"},
    SettingInfo{Setting::images_per_node, "CAFETTO_IMAGES_PER_NODE", number, "0",
                "Split each machine into nodes of this many images; 0 keeps it whole", 0,
                max_images},
    SettingInfo{Setting::network_buffer_mib, "CAFETTO_NETWORK_BUFFER_MIB", number, "16",
                "How much an image may have under way before a put waits", 1, 65536},
    SettingInfo{Setting::put_in_place, "CAFETTO_PUT_IN_PLACE", flag, "off",
                "Let a one-sided transport read large puts straight from the array"},
    SettingInfo{Setting::rdma, "CAFETTO_RDMA", SettingType::choice, "auto",
                "Let UCX get and put with no help from the target; auto if there is an adapter", 0,
                0, "auto|on|off"},
    SettingInfo{Setting::network_timeout, "CAFETTO_NETWORK_TIMEOUT", number, "20",
                "Seconds after which an image that does not answer ends the job; 0 for never", 0,
                1'000'000},
};

constexpr std::string_view prefix = "CAFETTO_";

const SettingInfo& info(Setting id) { return *std::ranges::find(table, id, &SettingInfo::id); }

std::string_view trimmed(std::string_view value) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = value.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return value.substr(first, value.find_last_not_of(blanks) - first + 1);
}

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return trimmed(value == nullptr ? "" : value);
}

std::string lower_case(std::string_view value) {
  std::string result(value);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

bool is_one_of(std::string_view value, std::string_view choices) {
  return value.find('|') == std::string_view::npos &&
         cafetto::text("|", choices, "|").find(cafetto::text("|", value, "|")) != std::string::npos;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string unknown_variable_warning(std::string_view name) {
  const auto distance = [&](const SettingInfo& known) {
    return edit_distance(lower_case(name), lower_case(known.name));
  };
  const SettingInfo& nearest = *std::ranges::min_element(table, {}, distance);
  constexpr std::size_t plausible_typo = 4;
  return cafetto::text(name, " is not a Cafetto setting and is ignored; ",
                       distance(nearest) <= plausible_typo
                           ? cafetto::text("did you mean ", nearest.name, "?")
                           : "`cafetto info` lists them");
}

}  // namespace

std::span<const SettingInfo> all_settings() { return table; }

bool is_set(const SettingInfo& setting) { return !variable(setting.name).empty(); }

std::string text_setting(Setting id) {
  const SettingInfo& setting = info(id);
  if (!is_set(setting)) return setting.default_value;
  const std::string_view value = variable(setting.name);
  if (setting.type != choice) return std::string(value);
  if (is_one_of(lower_case(value), setting.choices)) return lower_case(value);
  throw std::runtime_error(
      cafetto::text(setting.name, " must be one of ", setting.choices, ", not '", value, "'"));
}

bool flag_setting(Setting id) {
  const std::string value = text_setting(id);
  if (is_one_of(lower_case(value), "on|1|yes|true")) return true;
  if (is_one_of(lower_case(value), "off|0|no|false")) return false;
  throw std::runtime_error(cafetto::text(info(id).name, " must be on or off, not '", value, "'"));
}

long number_setting(Setting id) {
  const SettingInfo& setting = info(id);
  return parse_number(text_setting(id), setting.name, setting.minimum, setting.maximum);
}

std::vector<std::string> check_settings() {
  for (const SettingInfo& setting : table) {
    if (!is_set(setting)) continue;
    if (setting.type == flag) flag_setting(setting.id);
    if (setting.type == number) number_setting(setting.id);
    if (setting.type == choice) text_setting(setting.id);
  }
  if (flag_setting(Setting::check) && is_set(info(Setting::profile))) {
    throw std::runtime_error("checking would distort the profile; do one at a time");
  }
  std::vector<std::string> warnings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    const std::string_view name = assignment.substr(0, assignment.find('='));
    const bool known = name == job_handle_variable ||
                       std::ranges::any_of(table, [&](auto& s) { return name == s.name; });
    if (name.starts_with(prefix) && !known) warnings.push_back(unknown_variable_warning(name));
  }
  return warnings;
}

void export_terminal_setting() {
  if (isatty(STDERR_FILENO) != 0) setenv(info(Setting::terminal).name, "on", 0);
}

std::optional<int> requested_image_count() {
  for (const char* name : {info(Setting::num_images).name, "GFORTRAN_NUM_IMAGES",
                           "FOR_COARRAY_NUM_IMAGES", "NAGFORTRAN_NUM_IMAGES"}) {
    const std::string_view value = variable(name);
    if (!value.empty()) return static_cast<int>(parse_number(value, name, 1, max_images));
  }
  return std::nullopt;
}

long parse_number(std::string_view value, std::string_view what, long minimum, long maximum) {
  const std::string_view digits = trimmed(value);
  const char* end = digits.data() + digits.size();
  long result = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), result);
  if (error != std::errc{} || stop != end || result < minimum || result > maximum) {
    throw std::runtime_error(cafetto::text(what, " must be a whole number from ", minimum, " to ",
                                           maximum, ", not '", value, "'"));
  }
  return result;
}

}  // namespace cafetto
