#include "arguments.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <stdexcept>

#include "os/files.hpp"

namespace cafetto::tools {
namespace {

constexpr int deepest_response_file = 64;

void expand_into(Arguments& expanded, const Arguments& arguments, int depth) {
  for (const std::string& word : arguments) {
    std::error_code ignored;
    if (!word.starts_with('@') || !std::filesystem::is_regular_file(word.substr(1), ignored)) {
      expanded.push_back(word);
    } else if (depth == deepest_response_file) {
      throw std::runtime_error("the response file " + word.substr(1) + " includes itself");
    } else {
      expand_into(expanded, split_words(os::read_file(word.substr(1))), depth + 1);
    }
  }
}

}  // namespace

void extend(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return word.starts_with(prefix); });
}

bool has_any(const Arguments& arguments, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(arguments, [&](const auto& word) { return is_any_of(word, choices); });
}

bool is_switched_on(const Arguments& arguments, std::string_view on, std::string_view off) {
  bool state = false;
  for (const std::string& word : arguments) state = word == on || (state && word != off);
  return state;
}

Arguments values_of(const Arguments& arguments, std::string_view option) {
  Arguments values;
  for (std::size_t i = 0; i + 1 < arguments.size(); ++i) {
    if (arguments[i] == option) values.push_back(arguments[++i]);
  }
  return values;
}

Arguments joined_values_of(const Arguments& arguments,
                           std::initializer_list<std::string_view> options) {
  Arguments values;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    for (const std::string_view option : options) {
      if (!arguments[i].starts_with(option)) continue;
      const std::string joined = arguments[i].substr(option.size());
      if (!joined.empty()) {
        values.push_back(joined);
      } else if (i + 1 < arguments.size()) {
        values.push_back(arguments[++i]);
      }
      break;
    }
  }
  return values;
}

Arguments suffixes_of(const Arguments& arguments, std::string_view prefix) {
  Arguments suffixes;
  for (const std::string& word : arguments) {
    if (word.starts_with(prefix) && word != prefix) suffixes.push_back(word.substr(prefix.size()));
  }
  return suffixes;
}

void erase_with_values(Arguments& arguments, std::initializer_list<std::string_view> options) {
  Arguments kept;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (is_any_of(arguments[i], options)) {
      ++i;
    } else {
      kept.push_back(arguments[i]);
    }
  }
  arguments = kept;
}

Arguments split_words(std::string_view line) {
  Arguments words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (c == '\\' && i + 1 < line.size()) {
      words.back() += line[++i];
    } else if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  return words;
}

Arguments expand_response_files(const Arguments& arguments) {
  Arguments expanded;
  expand_into(expanded, arguments, 0);
  return expanded;
}

std::string quoted(std::span<const std::string> words) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+=/.,:@%").find(static_cast<char>(c)) != std::string_view::npos;
  };
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
      line += word;
      continue;
    }
    line += '\'';
    for (const char c : word) line += c == '\'' ? std::string("'\\''") : std::string(1, c);
    line += '\'';
  }
  return line;
}

}  // namespace cafetto::tools
