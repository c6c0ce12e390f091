#include "translator/source/directives.hpp"

#include "translator/source/characters.hpp"

namespace cafetto::translator {

std::string directive_in(const Line& line, const SourceForm& form) {
  const std::string_view code = form.fixed ? line.text : trimmed(line.text);
  if (code.size() < 6 ||
      (code[0] != '!' && !(form.fixed && (lower(code[0]) == 'c' || code[0] == '*')))) {
    return {};
  }
  return is_one_of(lower(code.substr(1, 4)), {"$omp", "$acc", "dir$", "gcc$"})
             ? lower(code.substr(5))
             : "";
}

bool has_word(std::string_view directive, std::initializer_list<std::string_view> words) {
  for (std::size_t at = 0, end = 0; at < directive.size(); at = end + 1) {
    for (end = at; end < directive.size() && is_in_name(directive[end]);) ++end;
    if (is_one_of(directive.substr(at, end - at), words)) return true;
  }
  return false;
}

std::size_t line_behind_previous(const Source& source, std::size_t statement) {
  return statement == 0 ? 0 : source.statements[statement - 1].last_line + 1;
}

bool follows_directive(const Source& source, std::size_t statement, std::string_view word) {
  for (std::size_t line = line_behind_previous(source, statement);
       line < source.statements[statement].first_line; ++line) {
    const std::string words = directive_in(source.lines[line], source.form);
    if (has_word(words, {word}) && !has_word(words, {"end"})) return true;
  }
  return false;
}

bool has_directive_before(const Source& source, std::size_t statement) {
  for (std::size_t line = line_behind_previous(source, statement);
       line < source.statements[statement].first_line; ++line) {
    if (!directive_in(source.lines[line], source.form).empty()) return true;
  }
  return false;
}

}  // namespace cafetto::translator
