// Writes lines of either source form, and the markers that tie them to the user's files.
#pragma once

#include "translator/source/source.hpp"

namespace cafetto::translator {

class Writer {
 public:
  Writer(const SourceForm& form, bool with_markers) : form_(form), with_markers_(with_markers) {}

  void copy(const Line& line);

  // These stand for the user's line at `where`, and are indented like its text.
  void imitate(const Line& line);
  void statement(std::string_view text, int label = 0);
  // The same without its indentation.
  void attribute_to(const Line& line) { imitated_ = line.where; }
  void comment(std::string_view text);

  std::string output;

 private:
  void mark(const Location& where);
  void end_line();
  void write_free(std::string_view text, std::size_t indent, int label);
  void write_fixed(std::string_view text, std::size_t indent, int label);

  const SourceForm& form_;
  bool with_markers_;
  Location next_;  // what the compiler will take the next line for
  Location imitated_;
  std::size_t indent_ = 0;
};

}  // namespace cafetto::translator
