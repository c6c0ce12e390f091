#include "translator/lower/imports.hpp"

#include "translator/parse/cursor.hpp"

namespace cafetto::translator {
namespace {

// An interface body sees nothing of its host.
const Scope* importer_for(const Scope& scope) {
  const bool stands_alone =
      scope.kind == Scope::Kind::interface_body || scope.kind == Scope::Kind::module;
  return stands_alone || scope.host == nullptr ? &scope : importer_for(*scope.host);
}

class Importer {
 public:
  explicit Importer(Translation& file) : file_(file) {
    for (const Node& node : file.program.nodes) note_implicit_variables(node, node.syntax);
  }

  void run() {
    for (auto& [index, edit] : file_.edits.statements) {
      const Node& node = file_.program.nodes[index];
      edit.for_each_line([&](std::string& line) { line = expand(line, *node.scope); });
    }
    for (const auto& [scope, modules] : imported_) {
      for (const auto& [module, names] : modules) {
        file_.add_use(*scope,
                      text("use ", module, ", only: ", joined({names.begin(), names.end()})));
      }
    }
    for (const auto& [scope, statements] : file_.uses) {
      const Lines lines(statements.begin(), statements.end());
      const Node& first = *scope->first;
      const bool has_heading =
          scope->kind != Scope::Kind::main_program || first.syntax.form == Form::program;
      prepend(has_heading ? file_.edits.of(first).after : file_.edits.of(first).declarations,
              lines);
    }
  }

 private:
  void note_implicit_variables(const Node& node, const Statement& syntax) {
    if (syntax.action) note_implicit_variables(node, *syntax.action);
    if (node.scope == nullptr || node.scope->implicit_type("x").category == Category::unknown)
      return;
    Names& names = variables_[importer_for(*node.scope)];
    for_each_expression(syntax, [&](const Expr& top) {
      any_within(top, [&](const Expr& expr) {
        if (expr.is_name()) names.insert(expr.parts[0].name);
        return false;
      });
    });
  }

  [[nodiscard]] bool is_taken(const std::string& name, const Scope& scope) {
    const Symbol* symbol = scope.find(name);
    return (symbol != nullptr && !symbol->has("intrinsic")) || scope.find_type(name) != nullptr ||
           variables_[importer_for(scope)].contains(name);
  }

  std::string expand(std::string_view line, const Scope& scope) {
    std::string result;
    std::size_t copied = 0;
    for_each_word(line, [&](Span word) {
      const char sigil = word.begin == 0 ? ' ' : line[word.begin - 1];
      if (sigil != '#' && sigil != '@') return;
      result += line.substr(copied, word.begin - 1 - copied);
      copied = word.begin;
      const std::string name(line.substr(word.begin, word.end - word.begin));
      if (sigil == '#') {
        result += "cafetto_";
        imported_[importer_for(scope)]["cafetto_api"].insert("cafetto_" + name);
      } else if (is_taken(name, scope)) {
        result += "cafetto_intrinsic_";
        imported_[importer_for(scope)]["cafetto_intrinsics"].insert(
            text("cafetto_intrinsic_", name, " => ", name));
      }
    });
    return result.append(line.substr(copied));
  }

  Translation& file_;
  std::map<const Scope*, Names> variables_;
  std::map<const Scope*, std::map<std::string, Names>> imported_;
};

}  // namespace

void add_imports(Translation& file) { Importer(file).run(); }

}  // namespace cafetto::translator
