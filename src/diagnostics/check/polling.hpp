// Notices a job whose images only wait or poll EVENT_QUERY. That is no deadlock for sure, since an
// image may give up polling, so it gets a note and goes on.
#pragma once

namespace cafetto::diagnostics {

// The statement that this image has begun last.
void note_statement(const char* operation, const void* call_site);

// It has done something that another image may notice.
void note_activity();

// It has called EVENT_QUERY. If it has long done nothing else, it asks the others what they do.
void note_query();

}  // namespace cafetto::diagnostics
