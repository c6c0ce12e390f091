#include "translator/lower/block.hpp"

#include <utility>

namespace cafetto::translator {

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  std::string result;
  for (const std::string& item : items)
    result.append(&item == items.data() ? "" : separator) += item;
  return result;
}

std::string colons(int rank) {
  return rank == 0 ? "" : text("(", joined(Lines(static_cast<std::size_t>(rank), ":")), ")");
}

std::string block_statement(const std::string& name) {
  return name.empty() ? "block" : name + ": block";
}

std::string end_block_statement(const std::string& name) {
  return name.empty() ? "end block" : "end block " + name;
}

std::string Block::call_text(std::string_view procedure, std::vector<std::string> arguments) {
  std::erase(arguments, "");
  return text("call ", procedure, "(", joined(arguments), ")");
}

std::string Block::declare(std::string_view spec, std::string_view hint, std::string_view shape) {
  std::string name = new_name(hint);
  levels_.back().declarations.push_back(text(spec, " :: ", name, shape));
  return name;
}

std::string Block::instance() const {
  return text(levels_.back().path, "(", levels_.back().variable, ")%");
}

std::string Block::keep(std::string_view spec, std::string_view hint, std::string_view shape) {
  // gfortran miscompiles a concatenation that is assigned to a target of deferred length.
  const bool is_target = !spec.ends_with("pointer") && !spec.starts_with("character(:");
  if (!in_loop()) return declare(text(spec, is_target ? ", target" : ""), hint, shape);
  const std::string name = new_name(hint);
  levels_.back().components.push_back(text(spec, " :: ", name, shape));
  return instance() + name;
}

std::string Block::integer(std::string_view value, std::string_view hint) {
  std::string name = declare("integer(8)", hint);
  add(name, " = ", value);
  return name;
}

std::string Block::any_subscript() {
  if (any_subscript_.empty()) {
    any_subscript_ = new_name("any");
    prepend(definitions_, {text("integer :: ", any_subscript_)});
  }
  return any_subscript_;
}

void Block::begin_loop(const std::string& variable, const std::string& kind,
                       const std::string& lower, const std::string& upper,
                       const std::string& stride) {
  const std::string instances = new_name("each");
  const std::string path = in_loop() ? instance() + instances : instances;
  levels_.push_back({.instances = instances,
                     .path = path,
                     .variable = variable,
                     .kind = kind,
                     .range = {lower, upper, stride}});
}

void Block::restrict_loop(const std::string& mask) {
  levels_.back().mask = mask;
  levels_.back().masked_from = levels_.back().code.size();
}

void Block::end_loop() {
  const std::string reached = instance() + "reached";
  Level loop = std::move(levels_.back());
  levels_.pop_back();
  if (loop.code.empty()) return;
  if (!loop.after.empty()) loop.code.push_back(text(reached, " = .true."));
  if (!loop.mask.empty()) {
    loop.code.insert(loop.code.begin() + static_cast<std::ptrdiff_t>(loop.masked_from),
                     text("if (", loop.mask, ") then"));
    loop.code.emplace_back("end if");
  }

  const std::string type = new_name("instance");
  define({text("type :: ", type), "logical :: reached = .false."});
  define(loop.components);
  define({"end type"});
  (in_loop() ? levels_.back().components : levels_.back().declarations)
      .push_back(text("type(", type, "), allocatable", in_loop() ? "" : ", target",
                      " :: ", loop.instances, "(:)"));

  const auto add_loop = [&](Lines& lines, const std::string& range, const Lines& body) {
    const std::string counter = new_name("counter");
    extend(lines,
           {"block", text("integer(8) :: ", counter), text("do ", counter, " = ", range),
            text("associate (", loop.variable, " => @int(", counter, ", ", loop.kind, "))")});
    extend(lines, body);
    extend(lines, {"end associate", "end do", "end block"});
  };
  const std::string lower = integer(loop.range[0]);
  const std::string upper = integer(loop.range[1]);
  add("allocate (", loop.path, "(@min(", lower, ", ", upper, "):@max(", lower, ", ", upper, ")))");
  prepend(loop.declarations, {"block"});
  extend(loop.declarations, loop.code);
  loop.declarations.emplace_back("end block");
  add_loop(levels_.back().code, text(lower, ", ", upper, ", ", loop.range[2]), loop.declarations);
  if (loop.after.empty()) return;
  prepend(loop.after, {text("if (", reached, ") then")});
  loop.after.emplace_back("end if");
  add_loop(levels_.back().after, text("@lbound(", loop.path, ", 1), @ubound(", loop.path, ", 1)"),
           loop.after);
}

bool Block::has_declarations() const {
  return !uses_.empty() || !definitions_.empty() || !levels_[0].declarations.empty();
}

bool Block::is_empty() const {
  return !has_declarations() && levels_[0].code.empty() && !has_after();
}

void Block::flush_after() { extend(levels_.back().code, std::exchange(levels_.back().after, {})); }

void Block::open(const std::string& opening, const std::string& end) {
  add(opening);
  prepend(ends_, {end});
}

Lines Block::opening() const {
  Lines lines;
  if (has_declarations()) lines.push_back(block_statement(name_));
  lines.insert(lines.end(), uses_.begin(), uses_.end());
  extend(lines, definitions_);
  extend(lines, levels_[0].declarations);
  extend(lines, levels_[0].code);
  return lines;
}

Lines Block::closing() const {
  Lines lines = levels_[0].after;
  extend(lines, ends_);
  if (has_declarations()) lines.push_back(end_block_statement(name_));
  return lines;
}

Lines Block::around(const Lines& statement) const {
  Lines lines = opening();
  extend(lines, statement);
  extend(lines, closing());
  return lines;
}

}  // namespace cafetto::translator
