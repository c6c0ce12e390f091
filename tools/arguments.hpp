// Command lines: reading them as compilers do, and showing them as shells do.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cafetto::tools {

using Arguments = std::vector<std::string>;

void extend(Arguments& arguments, const Arguments& more);

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> choices);
bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes);
bool has_any(const Arguments& arguments, std::initializer_list<std::string_view> choices);

// Whether the last of these two options that is present is `on`.
bool is_switched_on(const Arguments& arguments, std::string_view on, std::string_view off);

// The values of every `OPTION VALUE`.
Arguments values_of(const Arguments& arguments, std::string_view option);

// The values of any of these options, joined to them or not.
Arguments joined_values_of(const Arguments& arguments,
                           std::initializer_list<std::string_view> options);

// What follows the prefix in each word that is longer than it.
Arguments suffixes_of(const Arguments& arguments, std::string_view prefix);

// Removes every `OPTION VALUE`.
void erase_with_values(Arguments& arguments, std::initializer_list<std::string_view> options);

// Splits at white space, with the quotes and backslashes of a response file.
Arguments split_words(std::string_view line);

// Replaces each @FILE by the words in that file. One that does not exist stays.
Arguments expand_response_files(const Arguments& arguments);

// The words as a shell would have to be given them.
std::string quoted(std::span<const std::string> words);

}  // namespace cafetto::tools
