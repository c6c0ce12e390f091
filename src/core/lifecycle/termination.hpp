// The ways in which an image ends by itself: STOP, END PROGRAM and FAIL IMAGE.
#pragma once

namespace cafetto::core {

// How far this image has come in its ending.
inline constinit bool departed = false;
inline constinit bool transport_closed = false;

// Normal termination: returns when all images have begun it. Until then this one's data stays
// within the others' reach. Takes the stop code, and returns the status to exit with.
[[nodiscard]] int stop_image(int status);

// The same without a stop code. Returns only if the status is 0.
void end_program();

[[noreturn]] void fail_image();

// For a program that finalizes the library under the transport itself.
void close_transport_early();

}  // namespace cafetto::core
