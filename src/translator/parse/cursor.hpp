// Reads a statement's text. There are no tokens, because fixed form runs keywords and names
// together.
#pragma once

#include "translator/parse/syntax.hpp"
#include "translator/source/characters.hpp"
#include "translator/source/source.hpp"

namespace cafetto::translator {

// The position behind the string that starts at `quote`.
inline std::size_t string_end(std::string_view text, std::size_t quote) {
  std::size_t at = quote;
  while (at < text.size() && text[at] == text[quote]) {
    at = std::min(text.find(text[quote], at + 1), text.size() - 1) + 1;
  }
  return at;
}

// Calls `visit` with the span of each name outside strings.
template <class Visit>
void for_each_word(std::string_view text, const Visit& visit) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    while (at < text.size() && is_in_name(text[at])) ++at;
    if (at != begin) {
      visit(Span{begin, at});
    } else {
      at = is_quote(text[at]) ? string_end(text, at) : at + 1;
    }
  }
}

class Cursor {
 public:
  explicit Cursor(std::string_view text) : text(text) {}

  // The position of the next character that is no blank.
  [[nodiscard]] std::size_t next() const {
    std::size_t position = at;
    while (position < text.size() && text[position] == ' ') ++position;
    return position;
  }
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    const std::size_t position = next() + ahead;
    return position < text.size() ? lower(text[position]) : '\0';
  }
  [[nodiscard]] bool at_end() const { return next() == text.size(); }
  [[nodiscard]] bool sees(std::string_view words) const { return Cursor(*this).take(words); }

  // A blank in `words` stands for any number of them.
  bool take(std::string_view words) {
    Cursor trial = *this;
    trial.at = next();
    for (const char wanted : words) {
      if (wanted == ' ') {
        trial.at = trial.next();
      } else if (trial.at == text.size() || lower(text[trial.at]) != wanted) {
        return false;
      } else {
        ++trial.at;
      }
    }
    at = trial.at;
    return true;
  }

  void expect(std::string_view words) {
    if (!take(words)) fail(cafetto::text("'", words, "'"));
  }
  void expect_end() const {
    if (!at_end()) fail("the end of the statement");
  }
  [[noreturn]] void fail(std::string_view wanted) const {
    if (at_end()) refuse("expected ", wanted, " at the end of the statement");
    refuse("expected ", wanted, " before '", text.substr(next(), 20), "'");
  }

  // These are empty if something else comes next.
  std::string name() {
    return is_letter(peek()) || peek() == '_' ? lower(run(is_in_name)) : std::string();
  }
  std::string_view digits() { return is_digit(peek()) ? run(is_digit) : std::string_view(); }

  std::string expect_name() {
    std::string word = name();
    if (word.empty()) fail("a name");
    return word;
  }

  // Moves to the first of the `stops` outside strings, parentheses and brackets, or to the end.
  void skip_to(std::string_view stops) {
    for (int depth = 0; at < text.size();) {
      const char c = text[at];
      if (depth <= 0 && stops.find(c) != std::string_view::npos) return;
      depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
      at = is_quote(c) ? string_end(text, at) : at + 1;
    }
  }

  // Moves past the parentheses or brackets that come next, if any do.
  bool skip_group() {
    if (!take("(") && !take("[")) return false;
    skip_to(")]");
    at = std::min(at + 1, text.size());
    return true;
  }

  std::string_view text;
  std::size_t at = 0;

 private:
  std::string_view run(bool (*belongs)(char)) {
    const std::size_t begin = at = next();
    while (at < text.size() && belongs(text[at])) ++at;
    return text.substr(begin, at - begin);
  }
};

}  // namespace cafetto::translator
