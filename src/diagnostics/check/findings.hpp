// What the check has to say. Image 1 prints it, each thing once however many images find it.
#pragma once

#include <string>

#include "core/job/remote.hpp"

namespace cafetto::diagnostics {

struct Finding {
  std::string identity;
  std::string text;
  bool is_error = true;

  void write_to(Buffer& message) const;
  static Finding read_from(Reader& message);
};

void report(const Finding& finding);

// Whether this image has reported or printed an error.
bool has_errors();
void print_summary();

// The results are empty if that image's process has gone.
Reader call_unless_gone(core::RemoteCall& call, int rank);

}  // namespace cafetto::diagnostics
