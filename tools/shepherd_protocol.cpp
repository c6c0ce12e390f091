#include "shepherd_protocol.hpp"

#include <cctype>
#include <charconv>
#include <csignal>
#include <limits>
#include <stdexcept>

#include "support/assert.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace cafetto::tools {
namespace {

constexpr std::string_view report_mark = "cafetto-report:";
constexpr std::size_t longest_word = 32768;  // well below Linux's limit for one argument
constexpr char escape_sign = '%';

[[noreturn]] void refuse_damaged() {
  throw std::runtime_error("mpiexec has damaged a message between cafrun and an image");
}

void append_escaped(std::string& out, char letter) {
  constexpr std::string_view digits = "0123456789abcdef";
  const auto byte = static_cast<unsigned char>(letter);
  out += {escape_sign, digits[byte / 16], digits[byte % 16]};
}

std::string unescaped(std::string_view escaped) {
  std::string plain;
  for (std::size_t sign = 0; (sign = escaped.find(escape_sign)) != std::string_view::npos;) {
    if (escaped.size() < sign + 3) refuse_damaged();
    const char* digits = &escaped[sign + 1];
    unsigned char byte = 0;
    if (std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) refuse_damaged();
    plain.append(escaped.substr(0, sign)) += static_cast<char>(byte);
    escaped.remove_prefix(sign + 3);
  }
  return plain.append(escaped);
}

// Each field ends with the separator.
std::vector<std::string_view> fields_of(std::string_view list, char separator) {
  std::vector<std::string_view> fields;
  for (std::size_t end = 0; (end = list.find(separator)) != std::string_view::npos;) {
    fields.push_back(list.substr(0, end));
    list.remove_prefix(end + 1);
  }
  if (!list.empty()) refuse_damaged();
  return fields;
}

std::string join_numbers(const std::vector<long>& numbers) {
  std::string list;
  for (const long number : numbers) list += text(number, " ");
  return list;
}

}  // namespace

std::vector<long> split_numbers(std::string_view list, std::optional<std::size_t> count) {
  using Limits = std::numeric_limits<long>;
  std::vector<long> numbers;
  for (const std::string_view field : fields_of(list, ' ')) {
    numbers.push_back(parse_number(field, "a number from mpiexec", Limits::min(), Limits::max()));
  }
  if (count && numbers.size() != *count) refuse_damaged();
  return numbers;
}

Arguments Orders::encode() const {
  CAFETTO_ASSERT(!command.empty());
  Arguments fields{
      join_numbers({merges_streams ? 1 : 0, static_cast<long>(inheritance.ignored_signals),
                    inheritance.file_mask, static_cast<long>(inheritance.stack_limit)}),
      join_numbers(open_files)};
  fields.insert(fields.end(), command.begin(), command.end());
  std::string list;
  for (const std::string& field : fields) {
    for (const char letter : field) {
      if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '/' || letter == '.') {
        list += letter;
      } else {
        append_escaped(list, letter);
      }
    }
    list += ',';
  }
  Arguments words;
  for (std::size_t start = 0; start < list.size(); start += longest_word) {
    words.push_back(list.substr(start, longest_word));
  }
  return words;
}

Orders Orders::decode(const Arguments& words) {
  std::string list;
  for (const std::string& word : words) list += word;
  Arguments fields;
  for (const std::string_view field : fields_of(list, ',')) fields.push_back(unescaped(field));
  if (fields.size() < 3) refuse_damaged();
  const std::vector<long> numbers = split_numbers(fields.front(), 4);
  return {{fields.begin() + 2, fields.end()},
          numbers[0] != 0,
          {static_cast<std::uint64_t>(numbers[1]), static_cast<mode_t>(numbers[2]),
           static_cast<std::uint64_t>(numbers[3])},
          split_numbers(fields[1], std::nullopt)};
}

// Open MPI follows SIGTERM with SIGKILL after a second, and Hydra dies of SIGUSR2.
Carriers carriers_of(const network::MpiFamily& family) {
  if (&family == &network::mpich()) return {.end = SIGTERM, .pause = SIGQUIT, .user2 = SIGALRM};
  return {.end = SIGALRM, .pause = SIGABRT, .user2 = SIGUSR2};
}

// MARK KIND RANK ':' TEXT, filled up with escape signs, which cannot end a text.
std::string Report::encode() const {
  const std::string head =
      cafetto::text(report_mark, std::string(1, static_cast<char>(kind)), rank, ":");
  std::string records;
  std::size_t next = 0;
  do {
    const std::size_t line_end = records.size() + record_bytes - 1;
    records += head;
    for (; next < text.size() && records.size() + 3 <= line_end; ++next) {
      if (text[next] == '\n' || text[next] == '\0' || text[next] == escape_sign) {
        append_escaped(records, text[next]);
      } else {
        records += text[next];
      }
    }
    records.resize(line_end, escape_sign);
    records += '\n';
  } while (next < text.size());
  CAFETTO_ASSERT(records.size() % record_bytes == 0);
  return records;
}

std::optional<Report> Report::decode(std::string_view line) {
  const std::size_t mark = line.find(report_mark);  // a launcher may put a tag before it
  if (mark == std::string_view::npos) return std::nullopt;
  if (line.size() - mark != record_bytes - 1) refuse_damaged();
  line.remove_prefix(mark + report_mark.size());
  const std::size_t colon = line.find(':', 1);
  if (colon == std::string_view::npos) refuse_damaged();
  const long rank = parse_number(line.substr(1, colon - 1), "a rank from mpiexec", 0, max_images);
  return Report{static_cast<Kind>(line.front()), static_cast<int>(rank),
                unescaped(line.substr(colon + 1, line.find_last_not_of(escape_sign) - colon))};
}

std::string ImageEnd::encode() const {
  return join_numbers({wait_status, static_cast<long>(membership), static_cast<long>(state),
                       error_status, was_told ? 1 : 0});
}

ImageEnd ImageEnd::decode(std::string_view numbers) {
  const std::vector<long> values = split_numbers(numbers, 5);
  return {static_cast<int>(values[0]), static_cast<node::Membership>(values[1]),
          static_cast<node::ImageState>(values[2]), static_cast<int>(values[3]), values[4] != 0};
}

}  // namespace cafetto::tools
