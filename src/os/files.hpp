// Small questions about files and descriptors.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cafetto::os {

// The contents, or nothing if the file cannot be read.
std::string read_file(const std::string& path);

// Gives the file new contents in one step, or throws and leaves it as it was.
void replace_file(const std::string& path, std::string_view contents);

// Reads until the end, or until a descriptor that does not block has no more.
std::string read_available(int descriptor);

// Opens the file that another process has open; throws if it cannot.
int open_descriptor_of(int process, int descriptor);

bool is_same_file(int descriptor, int other);
bool is_pipe(int descriptor);
bool is_socket(int descriptor);

// The inode's; 0 if the descriptor is closed.
std::uint64_t file_number(int descriptor);

// Those above standard error that stay open across exec.
std::vector<int> inheritable_descriptors();

// Both ends close on exec.
struct Pipe {
  int reading = -1;
  int writing = -1;
};
Pipe open_pipe();
Pipe open_pipe_to_poll();  // reading does not block

// Bytes written to a pipe that its reader has not taken yet.
std::size_t unread_bytes(int pipe);

// Opens /dev/null on any of descriptors 0 to 2 that is closed, so that no other file lands there.
void fill_standard_descriptors();

// Raises the limit on open descriptors to `count`; throws if the hard limit forbids it.
void allow_descriptors(std::size_t count);

void wait_until_readable(int descriptor, std::chrono::microseconds longest);

}  // namespace cafetto::os
