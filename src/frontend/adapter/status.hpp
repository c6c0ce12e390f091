// A statement's STAT= and ERRMSG=, between a compiler's form and the library's.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "api/cafetto.h"

namespace cafetto::frontend {

// The compiler's value for one of the library's. Each adapter defines this.
int compiler_stat(int stat);

// Pass stat() and message() to the library. The program's variables are set when this ends.
class Status {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only an error fills the buffer
  explicit Status(int* stat, char* message = nullptr, std::size_t length = 0)
      : stat_(stat), message_(message), length_(length) {}
  Status(const Status&) = delete;
  Status& operator=(const Status&) = delete;

  ~Status() {
    if (stat_ == nullptr || *stat_ == 0) return;
    *stat_ = compiler_stat(*stat_);
    if (message_ == nullptr) return;
    std::fill_n(message_, length_, ' ');
    std::copy_n(buffer_.data(), std::min(length_, buffer_.size()), message_);
  }

  [[nodiscard]] int* stat() const { return stat_; }
  [[nodiscard]] char* message() { return buffer_.data(); }

 private:
  int* stat_;
  char* message_;
  std::size_t length_;
  std::array<char, CAFETTO_MESSAGE_LENGTH> buffer_;
};

}  // namespace cafetto::frontend
