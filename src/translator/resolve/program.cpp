#include "translator/resolve/program.hpp"

#include "translator/parse/cursor.hpp"
#include "translator/resolve/declarations.hpp"
#include "translator/resolve/modules.hpp"

namespace cafetto::translator {
namespace {

using Kind = Scope::Kind;

bool belong_together(Form opening, Form later) {
  switch (later) {
    case Form::else_if:
    case Form::else_block:
    case Form::end_if: return opening == Form::if_then;
    case Form::end_do: return opening >= Form::do_loop && opening <= Form::do_concurrent;
    case Form::case_guard: return opening == Form::select_case;
    case Form::type_guard: return opening == Form::select_type;
    case Form::rank_guard: return opening == Form::select_rank;
    case Form::end_select: return opening >= Form::select_case && opening <= Form::select_rank;
    case Form::end_associate: return opening == Form::associate;
    case Form::end_block: return opening == Form::block;
    case Form::elsewhere:
    case Form::end_where: return opening == Form::where;
    case Form::end_forall: return opening == Form::forall;
    case Form::end_critical: return opening == Form::critical;
    default: return opening == Form::change_team;
  }
}

class Builder {
 public:
  Builder(Program& program, Modules& modules) : program_(program), modules_(modules) {}

  void add(const StatementText& statement) {
    const bool in_interface = !units_.empty() && !units_.back().interfaces.empty();
    const ParseContext context{
        .procedure_may_begin = units_.empty() || in_interface || units_.back().after_contains,
        .outside_units = units_.empty(),
        .in_interface = in_interface};
    Node& node = program_.nodes.emplace_back(
        Node{program_.nodes.size(), statement.label, parse_statement(statement.text, context)});
    if (!units_.empty() && scope_->first->syntax.form == Form::block_data && type_ == nullptr &&
        Cursor(statement.text).sees("end block data")) {
      node.syntax = {.form = Form::end, .text = statement.text};
    }
    program_.attempt(node, [&] { place(node); });
  }

  void finish() {
    if (units_.empty()) return;
    program_.diagnostics.push_back({units_.back().scope->first->index, "END is missing"});
  }

 private:
  struct Unit {
    Scope* scope;
    Scope* around;  // where parsing goes on behind its END
    Construct* construct_around;
    bool after_contains = false;
    std::vector<Symbol*> interfaces;  // the open blocks; null if not generic
  };

  Scope& open_scope(Kind kind, Node& node, Scope* host) {
    scope_ = &program_.scopes.emplace_back(kind, host, modules_);
    scope_->first = &node;
    return *scope_;
  }

  void open_unit(Kind kind, Node& node, Scope* host) {
    Scope* around = scope_;
    units_.push_back({&open_scope(kind, node, host), around, construct_});
    construct_ = nullptr;
    node.scope = scope_;
    node.construct = nullptr;
  }

  void place(Node& node) {
    const Statement& syntax = node.syntax;
    const Form form = syntax.form;
    if (form >= Form::program && form <= Form::separate_procedure) return begin_unit(node);
    if (units_.empty()) open_unit(Kind::main_program, node, nullptr);
    node.scope = scope_;
    node.construct = construct_;
    node.type = type_;
    if (type_ != nullptr) {
      if (form >= Form::if_then) refuse("a type definition cannot hold this statement");
      // DEC's structures nest.
      if (form == Form::type_definition) ++inner_types_;
      if (form == Form::end_type && inner_types_ == 0) type_ = nullptr;
      if (form == Form::end_type && inner_types_ != 0) --inner_types_;
      return inner_types_ == 0 ? define_type_member(node) : void();
    }
    if (form == Form::assignment && scope_->body == nullptr && defines_function(syntax)) {
      node.is_statement_function = true;
      Symbol& function = scope_->declare(syntax.items[0].parts[0].name);
      function.role = Symbol::Role::procedure;
      function.attributes.insert("statement function");
    } else if (form == Form::contains || form == Form::end) {
      end_body(node);
    } else if (is_executable(form)) {
      end_specifications(node);
      place_in_construct(node);
    } else {
      specify(node);
    }
    while (node.label != 0 && construct_ != nullptr && construct_->label == node.label) close(node);
  }

  // Only the absence of an array of that name tells a statement function from an assignment.
  [[nodiscard]] bool defines_function(const Statement& syntax) const {
    const std::vector<Part>& parts = syntax.items[0].parts;
    if (parts.size() != 1 || !parts[0].arguments || parts[0].selector || parts[0].substring ||
        scope_->kind == Kind::block || scope_->kind == Kind::association ||
        !std::ranges::all_of(parts[0].arguments->items, &Expr::is_name)) {
      return false;
    }
    const Symbol* symbol = scope_->find(parts[0].name);
    if (symbol == nullptr) return scope_->missing_module().empty();
    return symbol->rank == 0 && symbol->role == Symbol::Role::variable;
  }

  void begin_unit(Node& node) {
    const Statement& syntax = node.syntax;
    if (syntax.form == Form::module || syntax.form == Form::submodule) {
      open_unit(Kind::module, node, nullptr);
      const std::string root = syntax.ancestor.substr(0, syntax.ancestor.find('.'));
      scope_->name = root.empty() ? syntax.name : text(root, ".", syntax.name);
      modules_.define(*scope_);
      if (root.empty()) return;
      scope_->host = modules_.find_parent(syntax.ancestor);
      if (scope_->host == nullptr) refuse("the module file of ", syntax.ancestor, " was not found");
    } else if (syntax.form == Form::program || syntax.form == Form::block_data) {
      open_unit(syntax.form == Form::program ? Kind::main_program : Kind::procedure, node, nullptr);
      scope_->name = syntax.name;
    } else {
      const bool in_interface = !units_.empty() && !units_.back().interfaces.empty();
      Symbol* generic = in_interface ? units_.back().interfaces.back() : nullptr;
      open_unit(in_interface ? Kind::interface_body : Kind::procedure, node, scope_);
      scope_->name = syntax.name;
      declare_procedure(node, generic);
      if (units_.size() == 1) program_.externals[syntax.name] = scope_->procedure;
    }
  }

  void specify(Node& node) {
    const Statement& syntax = node.syntax;
    std::vector<Symbol*>& interfaces = units_.back().interfaces;
    if (syntax.form == Form::interface) {
      interfaces.push_back(syntax.name.empty() ? nullptr : &declare_generic(*scope_, syntax.name));
    } else if (syntax.form == Form::end_interface) {
      if (!interfaces.empty()) interfaces.pop_back();
    } else if (syntax.form == Form::procedure && !interfaces.empty()) {
      if (interfaces.back() != nullptr) add_specifics(*interfaces.back(), node);
    } else if (syntax.form == Form::type_definition) {
      type_ = node.type = &define_type(node);
    } else {
      declare(node);
    }
  }

  void end_specifications(Node& node) {
    if (scope_->body != nullptr) return;
    scope_->body = &node;
    apply_implicit_types(*scope_);
  }

  void end_body(Node& node) {
    const Node* open = construct_ == nullptr ? nullptr : construct_->first;
    while (construct_ != nullptr) close(node);
    node.scope = scope_;
    node.construct = nullptr;
    end_specifications(node);
    if (scope_->body_end == nullptr) scope_->body_end = &node;
    units_.back().after_contains = true;
    if (node.syntax.form == Form::end) {
      scope_ = units_.back().around;
      construct_ = units_.back().construct_around;
      units_.pop_back();
    }
    if (open != nullptr) program_.diagnostics.push_back({open->index, "this construct never ends"});
  }

  void place_in_construct(Node& node) {
    const Form form = node.syntax.form;
    if (opens_construct(form)) return open(node);
    if (form < Form::else_if) return;
    if (construct_ == nullptr || !belong_together(construct_->form(), form)) {
      refuse("this statement does not belong to the construct that is open");
    }
    if (closes_construct(form)) return close(node);
    construct_->dividers.push_back(&node);
    if (form == Form::type_guard || form == Form::rank_guard) {
      node.scope = construct_->first->scope;
      open_scope(Kind::association, node, node.scope).body = &node;
    }
  }

  void open(Node& node) {
    const Statement& syntax = node.syntax;
    construct_ = node.construct = &program_.constructs.emplace_back(Construct{&node, construct_});
    if (syntax.label.end != 0) construct_->label = std::stoi(std::string(syntax.at(syntax.label)));
    if (syntax.form == Form::block) {
      construct_->scope = &open_scope(Kind::block, node, scope_);
    } else if (syntax.form == Form::associate || syntax.form == Form::change_team) {
      construct_->scope = &open_scope(Kind::association, node, scope_);
      scope_->body = &node;
    }
  }

  void close(Node& node) {
    construct_->last = &node;
    if (construct_->scope != nullptr) construct_->scope->body_end = &node;
    scope_ = construct_->first->scope;
    if (node.syntax.form == Form::end_team) node.scope = scope_;
    construct_ = construct_->outer;
  }

  Program& program_;
  Modules& modules_;
  std::vector<Unit> units_;
  Scope* scope_ = nullptr;
  Construct* construct_ = nullptr;
  Symbol* type_ = nullptr;
  int inner_types_ = 0;
};

}  // namespace

Program::Program(const Source& source, Modules& modules) {
  Builder builder(*this, modules);
  for (const StatementText& statement : source.statements) builder.add(statement);
  builder.finish();
  for (const Node& node : nodes) {
    if (node.label != 0 && node.scope != nullptr)
      labels_[{&node.scope->unit(), node.label}] = &node;
  }
}

const Node* Program::labelled(Scope& scope, int label) const {
  const auto found = labels_.find({&scope.unit(), label});
  return found == labels_.end() ? nullptr : found->second;
}

}  // namespace cafetto::translator
