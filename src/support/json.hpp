// Writes JSON. Values are numbers, or text that is JSON already.
#pragma once

#include "support/text.hpp"

namespace cafetto::json {

// The length of the well-formed UTF-8 sequence of several bytes that `rest` starts with, or 0.
inline std::size_t multibyte_length(std::string_view rest) {
  const auto byte = [&](std::size_t i) { return i < rest.size() ? rest[i] & 0xFF : 0; };
  const int lead = byte(0);
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  const int lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const int highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < lowest || byte(1) > highest) return 0;
  for (std::size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
  }
  return length;
}

// Bytes that are not UTF-8 are taken for Latin-1.
inline std::string quoted(std::string_view value) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string result = "\"";
  while (!value.empty()) {
    const std::size_t length = multibyte_length(value);
    const auto first = static_cast<unsigned char>(value.front());
    const std::string_view letter = value.substr(0, length == 0 ? 1 : length);
    if (length != 0 || (first >= ' ' && first < 0x7F && first != '"' && first != '\\')) {
      result += letter;
    } else {
      result += {'\\', 'u', '0', '0', digits[first / 16], digits[first % 16]};
    }
    value.remove_prefix(letter.size());
  }
  return result + '"';
}

class Object {
 public:
  template <class Value>
  Object& add(std::string_view key, const Value& value) {
    members_ += cafetto::text(members_.empty() ? "" : ",", quoted(key), ":", value);
    return *this;
  }
  [[nodiscard]] std::string text() const { return "{" + members_ + "}"; }

 private:
  std::string members_;
};

template <class Items, class ToJson>
std::string list(const Items& items, ToJson to_json) {
  std::string members;
  for (const auto& item : items) members += text(members.empty() ? "" : ",", to_json(item));
  return "[" + members + "]";
}

}  // namespace cafetto::json
