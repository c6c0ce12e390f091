#include "translator/lower/remarks.hpp"

#include <cctype>

namespace cafetto::translator {
namespace {

constexpr std::size_t longest_remarks = 4000;  // within any compiler's limit on a statement

// It must mean the same in a string of any dialect.
std::string plain(std::string remark) {
  const auto is_special = [](unsigned char c) {
    return std::isprint(c) == 0 ||
           std::string_view("\"\\|&!;#@").find(static_cast<char>(c)) != std::string::npos;
  };
  std::ranges::replace_if(remark, is_special, ' ');
  return remark;
}

}  // namespace

// One call before each outermost loop, so that it costs nothing to speak of.
void add_remarks(Translation& file, const Plans& plans) {
  std::multimap<std::size_t, const std::string*> by_statement;
  for (const auto& [statement, message] : plans.remarks) by_statement.emplace(statement, &message);
  std::map<const Node*, std::string> by_loop;
  for (const std::size_t index : plans.coindexing) {
    std::size_t remarked = index;
    const Node* outermost = nullptr;
    for (const Construct* each = file.program.nodes[index].construct; each != nullptr;
         each = each->outer) {
      if (!is_loop(each->form())) continue;
      outermost = each->first;
      if (!by_statement.contains(remarked)) remarked = outermost->index;
    }
    if (outermost == nullptr) continue;
    const int line = file.source.lines[file.source.statements[index].first_line].where.line;
    for (auto [each, end] = by_statement.equal_range(remarked); each != end; ++each) {
      std::string& remarks = by_loop[outermost];
      if (remarks.size() + each->second->size() < longest_remarks)
        remarks += text(line, ":", plain(*each->second), "|");
    }
  }
  for (const auto& [loop, remarks] : by_loop) {
    Edit& edit = file.edits.of(*loop);
    prepend(loop->label == 0 ? edit.opening : edit.before,
            {text("call #remark(\"", remarks, "\", ", remarks.size(), "_8)")});
  }
}

}  // namespace cafetto::translator
