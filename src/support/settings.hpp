// Every CAFETTO_ environment variable, declared once. Parsing, warnings and `cafetto info` all
// come from the table in settings.cpp.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cafetto {

enum class Setting {
  num_images,
  fc,
  python,
  pin,
  spin_us,
  shared_malloc,
  huge_pages,
  real16,
  terminal,
  check,
  profile,
  tag_output,
  debug_image,
  transport,
  mpiexec,
  images_per_node,
  network_buffer_mib,
  put_in_place,
  rdma,
  network_timeout,
};

enum class SettingType { flag, number, choice, text };

struct SettingInfo {
  Setting id;
  const char* name;
  SettingType type;
  const char* default_value;  // empty: decided where it is used, as the help says
  const char* help;
  long minimum = 0;
  long maximum = 0;
  const char* choices = "";  // separated by '|'
};

constexpr long max_images = 1L << 20;

// Set by the launcher for its images; not for users.
constexpr const char* job_handle_variable = "CAFETTO_JOB_HANDLE";

std::span<const SettingInfo> all_settings();
bool is_set(const SettingInfo& setting);

// The value in force. These throw std::runtime_error, naming the variable, if it is malformed.
std::string text_setting(Setting id);
bool flag_setting(Setting id);
long number_setting(Setting id);

// Throws for the first malformed value; returns a warning for each unknown CAFETTO_ variable.
std::vector<std::string> check_settings();

// For a launcher, before it starts images.
void export_terminal_setting();

// The image count that our variable or another compiler's asks for.
std::optional<int> requested_image_count();

// Parses a whole number, with blanks around it allowed. `what` names it in the error.
long parse_number(std::string_view value, std::string_view what, long minimum, long maximum);

}  // namespace cafetto
