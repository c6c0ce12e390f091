// How an image's process ends. Every way leads through exit(), which flushes the program's files.
#pragma once

#include <string_view>

namespace cafetto::node {

// `image` is the number that messages give.
void handle_end_requests(int image);

// Call again after another library has set its own handlers, which then run after ours.
void handle_crashes();

// Ends the image here if a signal has asked for that. Call where no lock is held.
void end_if_requested();

// Begins error termination of the job. Only the first image to do so prints its `report`.
[[noreturn]] void end_job(int status, std::string_view report);

[[noreturn]] void exit_image(int status);

}  // namespace cafetto::node
