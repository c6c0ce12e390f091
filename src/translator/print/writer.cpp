#include "translator/print/writer.hpp"

#include "translator/parse/cursor.hpp"

namespace cafetto::translator {
namespace {

constexpr std::size_t free_width = 100;
constexpr std::size_t fixed_width = 72;
constexpr std::size_t fixed_margin = 6;
constexpr std::size_t max_indent = 40;
constexpr std::size_t step = 2;

bool opens_level(std::string_view text) {
  return text.ends_with(" then") || text.ends_with("block") || text == "else" || text == "do" ||
         text == "interface" ||
         std::ranges::any_of(
             std::initializer_list<std::string_view>{"do ", "associate (", "type ::", "abstract ",
                                                     "subroutine "},
             [&](std::string_view start) { return text.starts_with(start); });
}

// How much of the text goes on a line with that much room: up to a blank, if there is a late one.
std::size_t piece_length(std::string_view text, std::size_t room) {
  if (text.size() <= room) return text.size();
  std::size_t blank = text.rfind(", ", room - 2) + 1;
  if (blank < room / 2) blank = text.rfind(' ', room - 1);
  return blank != std::string_view::npos && blank >= room / 2 ? blank + 1 : room;
}

}  // namespace

void Writer::mark(const Location& where) {
  if (!with_markers_ || (where.file == next_.file && where.line == next_.line)) return;
  output += text("# ", where.line, " \"");
  for (const char c : *where.file) output.append(c == '"' || c == '\\' ? "\\" : "") += c;
  output += "\"\n";
  next_ = where;
}

void Writer::end_line() {
  output += '\n';
  ++next_.line;
}

void Writer::copy(const Line& line) {
  mark(line.where);
  output += line.text;
  end_line();
}

void Writer::imitate(const Line& line) {
  imitated_ = line.where;
  const std::string_view code =
      line.text.substr(form_.fixed ? std::min(fixed_margin, line.text.size()) : 0);
  const std::size_t first = code.find_first_not_of(" \t");
  indent_ = first == std::string_view::npos ? 0 : std::min(first, max_indent);
}

void Writer::comment(std::string_view text) {
  output.append(form_.fixed ? 0 : indent_, ' ').append("! ").append(text);
  end_line();
}

void Writer::statement(std::string_view text, int label) {
  if (const std::size_t blank = text.find(' ');
      label == 0 && text.ends_with(" continue") && is_digit(text[0]))
    return statement(text.substr(blank + 1), label_value(text.substr(0, blank)));
  const bool ends_level = text.starts_with("end ");
  if ((ends_level || text == "else") && indent_ >= step) indent_ -= step;
  const std::size_t indent = std::min(indent_, form_.fixed ? max_indent / 2 : max_indent);
  form_.fixed ? write_fixed(text, indent, label) : write_free(text, indent, label);
  if (!ends_level && opens_level(text)) indent_ += step;
}

// A continuation line starts with &, so the break may be inside a name or a string.
void Writer::write_free(std::string_view text, std::size_t indent, int label) {
  std::string start = std::string(indent, ' ') + (label == 0 ? "" : cafetto::text(label, " "));
  do {
    const std::size_t length = piece_length(text, free_width - start.size());
    mark(imitated_);
    output.append(start).append(text.substr(0, length));
    text.remove_prefix(length);
    if (!text.empty()) output += '&';
    end_line();
    start = std::string(indent + 2 * step, ' ') + '&';
  } while (!text.empty());
}

// Lines are full, since a compiler would pad a short one inside a string.
void Writer::write_fixed(std::string_view text, std::size_t indent, int label) {
  const std::size_t width = form_.line_length == 0 ? fixed_width : form_.line_length;
  std::string start = label == 0 ? "" : cafetto::text(label);
  start.resize(std::min(fixed_margin + indent, width - 1), ' ');
  do {
    const std::size_t length = std::min(text.size(), width - start.size());
    mark(imitated_);
    output.append(start).append(text.substr(0, length));
    text.remove_prefix(length);
    end_line();
    start = "     &";
  } while (!text.empty());
}

}  // namespace cafetto::translator
