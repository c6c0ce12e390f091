// The BLOCK construct around one statement: its temporaries, and what runs before and after it.
//
// In all generated text, #name stands for cafetto_api's cafetto_name, and @name for that intrinsic
// procedure, whose name the program may have taken. imports.hpp expands both.
#pragma once

#include <deque>
#include <set>

#include "translator/print/edits.hpp"

namespace cafetto::translator {

// "a, b, c"
std::string joined(const std::vector<std::string>& items, std::string_view separator = ", ");

// "(:, :)"; nothing for a scalar.
std::string colons(int rank);

// The first and last statements of a BLOCK construct, whose name may be empty.
std::string block_statement(const std::string& name);
std::string end_block_statement(const std::string& name);

class Block {
 public:
  template <class... Parts>
  void add(const Parts&... parts) {
    levels_.back().code.push_back(text(parts...));
  }
  // Runs after the statement, and may name only what keep() gave.
  template <class... Parts>
  void add_after(const Parts&... parts) {
    levels_.back().after.push_back(text(parts...));
  }
  template <class... Parts>
  void call(std::string_view procedure, const Parts&... arguments) {
    add(call_text(procedure, {text(arguments)...}));
  }
  // Empty arguments are left out.
  static std::string call_text(std::string_view procedure, std::vector<std::string> arguments);

  std::string new_name(std::string_view hint) { return text("cafetto_", hint, ++count_); }

  // Declares a variable for the code before the statement, and returns its name.
  std::string declare(std::string_view spec, std::string_view hint, std::string_view shape = "");
  // The same for a target that the statement or the code after it may name too.
  std::string keep(std::string_view spec, std::string_view hint, std::string_view shape = "");
  // A variable that holds the value of an integer expression.
  std::string integer(std::string_view value, std::string_view hint = "index");

  // Once each, however often they are asked for.
  void use(const std::string& statement) { uses_.insert(statement); }
  std::string any_subscript();
  // Types, interfaces and constants, which come before all variables.
  void define(const Lines& lines) { extend(definitions_, lines); }
  void define_once(const std::string& name, const Lines& lines) {
    if (defined_.insert(name).second) define(lines);
  }

  // No statement can stand inside an implied DO or a FORALL. So what is added from here to
  // end_loop() runs in a loop of its own, and each kept variable has an instance for each index.
  void begin_loop(const std::string& variable, const std::string& kind, const std::string& lower,
                  const std::string& upper, const std::string& stride);
  // What is added to the innermost loop from here on runs only where the mask is true.
  void restrict_loop(const std::string& mask);
  void end_loop();

  [[nodiscard]] bool in_loop() const { return levels_.size() > 1; }
  [[nodiscard]] bool is_empty() const;
  [[nodiscard]] bool has_after() const { return !levels_.back().after.empty(); }
  [[nodiscard]] const Lines& after() const { return levels_.back().after; }
  // Runs now what was to run after the statement.
  void flush_after();

  // Makes it a named construct.
  void set_name(const std::string& name) { name_ = name; }

  // Opens a further construct, which closing() ends.
  void open(const std::string& opening, const std::string& end);

  [[nodiscard]] Lines opening() const;
  [[nodiscard]] Lines closing() const;
  [[nodiscard]] Lines around(const Lines& statement) const;

 private:
  struct Level {
    Lines declarations;
    Lines code;
    Lines after;
    // Of a loop:
    Lines components;  // of the element type of `instances`
    std::string instances;
    std::string path;  // to the array of instances
    std::string variable;
    std::string kind;
    std::array<std::string, 3> range;
    std::string mask;
    std::size_t masked_from = 0;
  };

  [[nodiscard]] std::string instance() const;
  [[nodiscard]] bool has_declarations() const;

  std::deque<Level> levels_{1};
  std::set<std::string> uses_;
  std::set<std::string> defined_;
  Lines definitions_;
  Lines ends_;
  std::string name_;
  std::string any_subscript_;
  int count_ = 0;
};

}  // namespace cafetto::translator
