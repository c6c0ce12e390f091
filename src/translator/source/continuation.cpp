#include "translator/source/continuation.hpp"

#include <charconv>

#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

constexpr std::size_t label_columns = 5;

// Elsewhere, digits and an H belong to a length and a name, or to a label and a name.
bool may_precede_hollerith(std::string_view text, std::size_t mark) {
  const char c = text[mark];
  if (c == '.') return mark != 0 && is_letter(text[mark - 1]);
  if (c == '*') return lower(text.substr(0, 4)) == "data";
  return std::string_view("([,/=)").find(c) != std::string_view::npos;
}

// Collects the characters of statements, and knows whether they are inside a string.
class Joiner {
 public:
  explicit Joiner(const SourceForm& form) : form_(form) {}

  [[nodiscard]] bool in_string() const { return quote_ != 0 || hollerith_ != 0; }

  void touch(std::size_t line) {
    if (current_.text.empty()) current_.first_line = line;
    current_.last_line = line;
    line_ = line;
  }

  void set_label(std::string_view field) {
    for (const char c : field) {
      if (is_digit(c)) current_.label = current_.label * 10 + c - '0';
    }
  }

  // Returns false at the start of a comment.
  bool add(char c) {
    std::string& out = current_.text;
    if (hollerith_ != 0) {
      out.append(c == '\'' ? 2 : 1, c);
      if (--hollerith_ == 0) out += '\'';
    } else if (quote_ != 0) {
      add_to_string(c);
    } else if (c == '!') {
      return false;
    } else if (c == ';') {
      finish();
      touch(line_);
    } else if (is_blank(c)) {
      if (!form_.fixed && !out.empty() && out.back() != ' ') out += ' ';
    } else if (lower(c) != 'h' || !begin_hollerith()) {
      if (is_quote(c)) quote_ = c;
      out += c;
    }
    return true;
  }

  void finish() {
    std::string& out = current_.text;
    while (out.ends_with(' ')) out.pop_back();
    const std::size_t digits = out.find_first_not_of("0123456789");
    if (digits != 0 && digits <= label_columns) {
      set_label(std::string_view(out).substr(0, digits));
      out = trimmed(std::string_view(out).substr(digits));
    }
    if (!out.empty()) statements.push_back(std::move(current_));
    current_ = {};
    quote_ = 0;
    hollerith_ = 0;
    escaped_ = false;
  }

  std::vector<StatementText> statements;

 private:
  // An escaped quote is doubled, so that later steps need not know of backslashes.
  void add_to_string(char c) {
    std::string& out = current_.text;
    if (c == quote_ && escaped_) out.back() = c;
    if (c == quote_ && !escaped_) quote_ = 0;
    escaped_ = form_.backslash && c == '\\' && !escaped_;
    out += c;
  }

  bool begin_hollerith() {
    std::string& out = current_.text;
    const std::size_t before = out.find_last_not_of("0123456789");
    if (before == std::string::npos || before + 1 == out.size()) return false;
    const std::size_t mark = out.find_last_not_of(' ', before);
    if (!may_precede_hollerith(out, mark)) return false;
    std::from_chars(&out[before + 1], out.data() + out.size(), hollerith_);
    if (hollerith_ != 0) out.replace(before + 1, std::string::npos, "'");
    return hollerith_ != 0;
  }

  const SourceForm& form_;
  StatementText current_;
  std::size_t line_ = 0;
  char quote_ = 0;
  bool escaped_ = false;
  std::size_t hollerith_ = 0;  // characters still to come
};

void join_free_form(const std::vector<Line>& lines, const SourceForm& form, Joiner& joiner) {
  bool continued = false;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    std::string_view line = lines[index].text;
    std::string_view code = trimmed(line);
    if (form.openmp && code.size() > 2 && code.starts_with("!$") &&
        (is_blank(code[2]) || code[2] == '&')) {
      line = code.substr(2);
      code = trimmed(line);
    }
    if (code.empty() || code.front() == '!' || line.front() == '#') continue;
    if (continued && code.front() == '&') line = line.substr(line.find('&') + 1);
    joiner.touch(index);
    continued = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (line[i] == '&') {
        const std::string_view rest = trimmed(line.substr(i + 1));
        continued = rest.empty() || (rest.front() == '!' && !joiner.in_string());
      }
      if (continued || !joiner.add(line[i])) break;
    }
    if (!continued) joiner.finish();
  }
}

// The line with its fields in their columns and a sentinel blanked. Empty for a comment.
std::string fixed_columns(std::string_view original, const SourceForm& form) {
  std::string line(original);
  if (line.empty()) return {};
  const char first = lower(line[0]);
  const bool is_comment = first == 'c' || first == '*' || first == '!' || first == '#';
  if (is_comment && form.openmp && line.size() > 2 && line[1] == '$' &&
      (is_blank(line[2]) || is_digit(line[2]))) {
    line.replace(0, 2, "  ");
  } else if (first == 'd' && form.d_lines_are_code) {
    line[0] = ' ';
  } else if (is_comment || first == 'd') {
    return {};
  }
  if (const std::size_t tab = line.find('\t'); tab <= label_columns) {
    const bool continues = tab + 1 < line.size() && is_digit(line[tab + 1]) && line[tab + 1] != '0';
    line.replace(tab, 1, label_columns + (continues ? 0 : 1) - tab, ' ');
  }
  if (form.line_length != 0) line.resize(form.line_length, ' ');
  const std::size_t start = line.find_first_not_of(" \t\f");
  if (start == std::string::npos || (line[start] == '!' && start != label_columns)) return {};
  line.resize(std::max(line.size(), label_columns + 1), ' ');
  return line;
}

void join_fixed_form(const std::vector<Line>& lines, const SourceForm& form, Joiner& joiner) {
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::string line = fixed_columns(lines[index].text, form);
    if (line.empty()) continue;
    if (line[0] != '&' && (is_blank(line[label_columns]) || line[label_columns] == '0')) {
      joiner.finish();
      joiner.set_label(std::string_view(line).substr(0, label_columns));
    }
    joiner.touch(index);
    std::size_t column = line[0] == '&' ? 1 : label_columns + 1;
    while (column < line.size() && joiner.add(line[column])) ++column;
  }
}

}  // namespace

std::vector<StatementText> join_continuations(const std::vector<Line>& lines,
                                              const SourceForm& form) {
  Joiner joiner(form);
  (form.fixed ? join_fixed_form : join_free_form)(lines, form, joiner);
  joiner.finish();
  return std::move(joiner.statements);
}

}  // namespace cafetto::translator
