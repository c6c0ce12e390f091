#include "core/job/observer.hpp"
#include "diagnostics/check/checker.hpp"
#include "diagnostics/profile/profiler.hpp"
#include "support/settings.hpp"

cafetto::core::Observer* cafetto::core::make_observer() {
  if (flag_setting(Setting::check)) return diagnostics::make_checker();
  const std::string folder = text_setting(Setting::profile);
  return folder.empty() ? nullptr : diagnostics::make_profiler(folder);
}
