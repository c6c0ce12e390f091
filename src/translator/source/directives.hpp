// OpenMP's and compilers' directives, which stand on comment lines between the statements.
#pragma once

#include "translator/source/source.hpp"

namespace cafetto::translator {

// What follows the sentinel, in lower case; empty if the line is no directive.
std::string directive_in(const Line& line, const SourceForm& form);

bool has_word(std::string_view directive, std::initializer_list<std::string_view> words);

std::size_t line_behind_previous(const Source& source, std::size_t statement);

// Whether a directive comes just before the statement, has that word in it, and ends nothing.
bool follows_directive(const Source& source, std::size_t statement, std::string_view word);

// Whether any does.
bool has_directive_before(const Source& source, std::size_t statement);

}  // namespace cafetto::translator
