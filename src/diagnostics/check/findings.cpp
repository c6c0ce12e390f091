#include "diagnostics/check/findings.hpp"

#include <atomic>
#include <mutex>
#include <set>

#include "core/job/error.hpp"
#include "os/error.hpp"

namespace cafetto::diagnostics {
namespace {

constinit std::mutex printing;
constinit std::atomic<int> errors_printed{0};
constinit std::atomic<bool> error_reported{false};

void print_if_new(const Finding& finding) {
  static auto* const printed = new std::set<std::string>;
  const std::scoped_lock lock(printing);
  if (!printed->insert(finding.identity).second) return;
  os::print_notice(text(finding.is_error ? "" : "warning: ", finding.text));
  if (finding.is_error) ++errors_printed;
}

void print_for_caller(int /*caller*/, Reader& arguments, Buffer& results) {
  print_if_new(Finding::read_from(arguments));
  results.write(true);
}

}  // namespace

void Finding::write_to(Buffer& message) const {
  message.write_text(identity);
  message.write_text(text);
  message.write<int>(is_error ? 1 : 0);
}

Finding Finding::read_from(Reader& message) {
  return {std::string(message.read_text()), std::string(message.read_text()),
          message.read<int>() != 0};
}

void report(const Finding& finding) {
  if (finding.is_error) error_reported = true;
  core::RemoteCall print(print_for_caller);
  finding.write_to(print.arguments());
  if (call_unless_gone(print, 0).at_end()) print_if_new(finding);
}

bool has_errors() { return error_reported || errors_printed != 0; }

void print_summary() {
  if (const int count = errors_printed) {
    os::print_notice(text("the check found ", count, count == 1 ? " error" : " errors"));
  }
}

Reader call_unless_gone(core::RemoteCall& call, int rank) {
  try {
    return call.call(rank);
  } catch (const core::Error& error) {
    if (error.condition == core::Condition::fault) throw;
    return Reader({});
  }
}

}  // namespace cafetto::diagnostics
