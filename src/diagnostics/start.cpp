#include "core/job/observer.hpp"
#include "diagnostics/check/checker.hpp"
#include "diagnostics/memcheck.hpp"
#include "diagnostics/profile/profiler.hpp"
#include "os/valgrind.hpp"
#include "support/settings.hpp"

cafetto::core::Observer* cafetto::core::make_observer() {
  if (flag_setting(Setting::check)) return diagnostics::make_checker();
  const std::string folder = text_setting(Setting::profile);
  if (!folder.empty()) return diagnostics::make_profiler(folder);
  return os::runs_under_valgrind() ? diagnostics::make_memcheck_informer() : nullptr;
}
