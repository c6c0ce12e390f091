// Weaves the edits into the lines of the source.
#include "translator/parse/cursor.hpp"
#include "translator/print/edits.hpp"
#include "translator/print/writer.hpp"
#include "translator/source/directives.hpp"

namespace cafetto::translator {
namespace {

bool is_for_loop(std::string_view directive) {
  return has_word(directive, {"do", "paralleldo", "simd", "loop", "taskloop", "distribute", "ivdep",
                              "unroll", "vector", "novector"});
}

class Printer {
 public:
  Printer(const Source& source, const Program& program, const Edits& edits, bool with_markers)
      : source_(source), program_(program), edits_(edits), writer_(source.form, with_markers) {}

  std::string run() && {
    const std::vector<StatementText>& statements = source_.statements;
    for (auto edited = edits_.statements.begin(); edited != edits_.statements.end();) {
      // Statements that share a line are written anew together.
      std::size_t first = edited->first;
      std::size_t end = first + 1;
      while (first > 0 && statements[first - 1].last_line == statements[first].first_line) --first;
      while (end < statements.size() && statements[end].first_line == statements[end - 1].last_line)
        ++end;
      for (std::size_t index = first; index < end; ++index)
        write_statement(index, end - first == 1);
      edited = edits_.statements.lower_bound(end);
    }
    copy_until(source_.lines.size());
    writer_.imitate({"", source_.lines.back().where});
    write(edits_.appendix);
    return std::move(writer_.output);
  }

 private:
  [[nodiscard]] std::string directive(std::size_t line) const {
    return line < source_.lines.size() ? directive_in(source_.lines[line], source_.form) : "";
  }

  void copy_until(std::size_t end) {
    for (; next_line_ < end; ++next_line_) writer_.copy(source_.lines[next_line_]);
  }

  void write(const Lines& lines) {
    for (const std::string& line : lines) write(line);
  }

  void write(const std::string& line, int label = 0) {
    if (!line.starts_with(marker_sign)) return writer_.statement(line, label);
    writer_.attribute_to(source_.lines[source_.statements[std::stoul(line.substr(1))].first_line]);
  }

  void write_leading(const Edit& edit, std::size_t index) {
    const std::size_t own_line = source_.statements[index].first_line;
    copy_until(std::min(line_behind_previous(source_, index), own_line));
    write(edit.declarations);
    std::size_t executable = own_line;
    std::size_t loop = own_line;
    for (std::size_t line = own_line; line-- > next_line_;) {
      const std::string words = directive(line);
      if (has_word(words,
                   {"threadprivate", "declare", "routine", "attributes", "ignore_tkr", "end"}))
        break;
      if (!words.empty()) executable = line;
      if (is_for_loop(words) || has_word(words, {"atomic"})) loop = line;
    }
    copy_until(executable);
    write(edit.prologue);
    copy_until(loop);
    write(edit.opening);
    copy_until(own_line);
    write(edit.unlabelled);
  }

  void write_statement(std::size_t index, bool is_alone) {
    static const Edit unchanged;
    const auto found = edits_.statements.find(index);
    const Edit& edit = found == edits_.statements.end() ? unchanged : found->second;
    const StatementText& original = source_.statements[index];
    writer_.imitate(source_.lines[original.first_line]);
    write_leading(edit, index);
    Lines lines = edit.before;
    const bool keeps_label = lines.empty() && (!edit.instead || edit.instead->size() == 1);
    if (is_alone && !edit.instead && (keeps_label || original.label == 0)) {
      write(lines);
      copy_until(original.last_line + 1);
    } else {
      if (edit.instead && is_executable(program_.nodes[index].syntax.form))
        writer_.comment(original.text);
      extend(lines, edit.instead.value_or(Lines{original.text}));
      if (original.label != 0 && !keeps_label) prepend(lines, {"continue"});
      for (const std::string& line : lines) write(line, &line == lines.data() ? original.label : 0);
      next_line_ = original.last_line + 1;
    }
    if (const std::string words = directive(next_line_);
        has_word(words, {"end"}) && has_word(words, {"atomic"}))
      copy_until(next_line_ + 1);
    write(edit.after);
    write_closing(edit, program_.nodes[index]);
  }

  void write_closing(const Edit& edit, const Node& node) {
    for (const Construct* construct = node.construct;
         construct != nullptr && construct->last == &node; construct = construct->outer) {
      const auto closing = edit.closing.find(construct);
      if (closing == edit.closing.end()) continue;
      for (const std::string& line : closing->second) {
        // The END directive of a loop belongs inside what was put around the loop.
        const std::string words = line.starts_with("end do") ? "" : directive(next_line_);
        if (has_word(words, {"end"}) && is_for_loop(words) && construct->form() == Form::do_loop) {
          copy_until(next_line_ + 1);
        }
        writer_.statement(line);
      }
    }
  }

  const Source& source_;
  const Program& program_;
  const Edits& edits_;
  Writer writer_;
  std::size_t next_line_ = 0;
};

}  // namespace

std::string print(const Source& source, const Program& program, const Edits& edits,
                  bool with_markers) {
  return Printer(source, program, edits, with_markers).run();
}

}  // namespace cafetto::translator
