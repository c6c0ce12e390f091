#include "translator/resolve/declarations.hpp"

#include <utility>

#include "translator/resolve/modules.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

using Role = Symbol::Role;

bool is_open_range(const Expr& bound) {
  return bound.is(Expr::Kind::range) && bound.operands[1].is(Expr::Kind::absent);
}

const Expr* upper_bound_of(const Expr& bound) {
  return bound.is(Expr::Kind::range) ? &bound.operands[1] : &bound;
}

void set_shape(Symbol& symbol, const List& shape, const Statement& syntax) {
  if (shape.items.empty()) return;
  symbol.shape = syntax.at(shape.span);
  const Expr& last = shape.items.back();
  symbol.rank = last.is(Expr::Kind::dots) ? unknown_rank : static_cast<int>(shape.items.size());
  symbol.attributes.erase("assumed-size");
  symbol.attributes.erase("assumed-shape");
  if (upper_bound_of(last)->is(Expr::Kind::star)) symbol.attributes.insert("assumed-size");
  if (is_open_range(last)) symbol.attributes.insert("assumed-shape");
}

// Of a declaration, an attribute statement or a component.
void describe(Symbol& symbol, const Node& node, const Entity& entity) {
  const Statement& syntax = node.syntax;
  if (symbol.declaration == nullptr) symbol.declaration = &node;
  if (syntax.form == Form::declaration || syntax.form == Form::procedure) {
    symbol.type = type_from(syntax.type, *node.scope);
    symbol.type.deferred_length = symbol.type.deferred_length || entity.deferred_length;
  }
  if (syntax.form == Form::procedure && !symbol.type.is_derived()) {
    symbol.type.derived = {};
    symbol.interface = {syntax.type.name, node.scope};
  }
  const List* coshape = entity.coshape ? &*entity.coshape : nullptr;
  for (const Attribute& attribute : syntax.attributes) {
    symbol.attributes.insert(attribute.name);
    if (!attribute.arguments) continue;
    const List& arguments = *attribute.arguments;
    if (attribute.name == "dimension") set_shape(symbol, arguments, syntax);
    if (attribute.name == "codimension" && coshape == nullptr) coshape = &arguments;
    if (attribute.name == "pass" && !arguments.items.empty())
      symbol.passed_object = lower(syntax.at(arguments.items[0].span));
  }
  if (entity.shape) set_shape(symbol, *entity.shape, syntax);
  if (entity.initialized) symbol.attributes.insert("initialized");
  if (syntax.form == Form::procedure || symbol.has("external")) symbol.role = Role::procedure;
  if (coshape == nullptr) return;
  if (symbol.corank != 0) refuse("the codimensions of ", symbol.name, " are declared twice");
  symbol.declaration = &node;
  set_coshape(symbol, *coshape, syntax.text);
}

void note_access(const Node& node, const std::string& name) {
  for (const bool is_public : {true, false}) {
    if (node.syntax.attribute(is_public ? "public" : "private") != nullptr) {
      node.scope->access[name] = is_public;
    }
  }
}

void declare_entities(Node& node) {
  const Statement& syntax = node.syntax;
  Scope& scope = *node.scope;
  const bool is_statement = syntax.form == Form::attribute && !syntax.attributes.empty();
  const std::string_view only = is_statement ? std::string_view(syntax.attributes[0].name) : "";
  if (syntax.entities.empty()) {
    scope.saves_all = scope.saves_all || only == "save";
    scope.private_by_default = scope.private_by_default || only == "private";
  }
  for (const Entity& entity : syntax.entities) {
    note_access(node, entity.name);
    if (entity.name.empty() || only == "public" || only == "private") continue;
    const bool adds_to_foreign = (only == "volatile" || only == "asynchronous") &&
                                 !scope.names.contains(entity.name) &&
                                 scope.find(entity.name) != nullptr;
    if (adds_to_foreign) continue;
    Symbol& symbol = scope.declare(entity.name);
    if (syntax.form == Form::common) symbol.attributes.insert("common");
    describe(symbol, node, entity);
  }
}

void use(const Node& node) {
  const Statement& syntax = node.syntax;
  Scope& scope = *node.scope;
  const auto [record, is_new] = scope.use_records.try_emplace(syntax.name);
  if (is_new) scope.used_modules.push_back(syntax.name);
  Scope::Use& use = record->second;
  use.module = syntax.name;
  if (syntax.attribute("only") == nullptr && !std::exchange(use.is_whole, true))
    scope.uses.push_back(&use);
  for (const Entity& entity : syntax.entities) {
    const std::string& remote = entity.target.empty() ? entity.name : entity.target;
    const bool is_redirected = syntax.name == "iso_fortran_env" && is_coarray_entity(remote);
    scope.imports.emplace(entity.name, is_redirected ? Scope::Import{redirected_module, remote}
                                                     : Scope::Import{syntax.name, remote});
    if (remote != entity.name) use.renamed.insert(remote);
  }
}

void note_implicit(const Statement& syntax, Scope& scope) {
  scope.implicit_none = scope.implicit_none || syntax.attribute("none") != nullptr;
  for (const Entity& letters : syntax.entities) {
    for (char letter = letters.name[0]; letter <= letters.target[0]; ++letter) {
      scope.implicit_types[letter] = type_from(syntax.type, scope);
    }
  }
  if (syntax.action) note_implicit(*syntax.action, scope);
}

void note_initialized(const Expr& object, Scope& scope) {
  for (const Expr& inner : object.operands) {
    if (object.is(Expr::Kind::implied_do) && !inner.is(Expr::Kind::range)) {
      note_initialized(inner, scope);
    }
  }
  if (object.parts.empty()) return;
  const std::string& name = object.parts[0].name;
  if (const auto own = scope.names.find(name); own != scope.names.end()) {
    own->second->attributes.insert("initialized");
  }
}

void declare_dummies(const Node& node, Symbol& procedure) {
  for (const Entity& dummy : node.syntax.entities) {
    Symbol& symbol = node.scope->declare(dummy.name);
    symbol.attributes.insert("dummy");
    procedure.members.push_back(&symbol);
  }
}

// MODULE PROCEDURE repeats none of its interface.
void adopt_interface(Node& heading) {
  Scope& scope = *heading.scope;
  scope.procedure = Link{heading.syntax.name, scope.host}.procedure();
  if (scope.procedure == nullptr) refuse(heading.syntax.name, " has no interface in the module");
  std::vector<const Symbol*> adopted(scope.procedure->members.begin(),
                                     scope.procedure->members.end());
  if (scope.procedure->result != nullptr) adopted.push_back(scope.procedure->result);
  for (const Symbol* original : adopted) {
    Symbol& own = scope.declare(original->name) = *original;
    own.role = original == scope.procedure->result ? Role::variable : own.role;
    own.scope = &scope;
    own.declaration = &heading;
  }
}

}  // namespace

Type type_from(const TypeSpec& spec, const Scope& scope) {
  return {spec.category, spec.polymorphic, spec.deferred_length, {spec.name, &scope}};
}

void set_coshape(Symbol& symbol, const List& coshape, std::string_view text) {
  const auto at = [&](const Expr& bound) {
    return std::string(text.substr(bound.span.begin, bound.span.end - bound.span.begin));
  };
  symbol.corank = static_cast<int>(coshape.items.size());
  symbol.cobounds.clear();
  if (symbol.corank == 0) refuse("the codimensions of ", symbol.name, " are missing");
  const auto is_deferred = [](const Expr& bounds) {
    return is_open_range(bounds) && bounds.operands[0].is(Expr::Kind::absent);
  };
  if (std::ranges::all_of(coshape.items, is_deferred)) return;
  for (const Expr& bounds : coshape.items) {
    const bool is_last = &bounds == &coshape.items.back();
    const bool has_lower = bounds.is(Expr::Kind::range);
    const Expr& upper = *upper_bound_of(bounds);
    if (upper.is(Expr::Kind::star) != is_last || upper.is(Expr::Kind::absent) ||
        upper.is(Expr::Kind::dots) ||
        (has_lower && (bounds.operands[0].kind < Expr::Kind::literal ||
                       !bounds.operands[2].is(Expr::Kind::absent)))) {
      refuse("the cobounds of ", symbol.name,
             " must be all colons, or explicit with * as the last upper cobound alone");
    }
    symbol.cobounds.push_back(has_lower ? at(bounds.operands[0]) : "1");
    if (!is_last) symbol.cobounds.push_back(at(upper));
  }
}

void declare(Node& node) {
  const Statement& syntax = node.syntax;
  switch (syntax.form) {
    case Form::use: return use(node);
    case Form::implicit: return note_implicit(syntax, *node.scope);
    case Form::declaration:
    case Form::attribute:
    case Form::procedure:
    case Form::common: return declare_entities(node);
    case Form::equivalence:
      for (const Expr& set : syntax.items) {
        for (const Expr& object : set.operands) {
          if (!object.parts.empty())
            node.scope->declare(object.parts[0].name).attributes.insert("equivalence");
        }
      }
      return;
    case Form::data:
      for (const Expr& object : syntax.items) note_initialized(object, *node.scope);
      return;
    case Form::generic:
      note_access(node, syntax.name);
      return add_specifics(declare_generic(*node.scope, syntax.name), node);
    case Form::entry: {
      node.scope->entries.push_back(&node);
      Symbol unnamed;
      return declare_dummies(node, unnamed);
    }
    default: return;
  }
}

void declare_procedure(Node& heading, Symbol* generic) {
  const Statement& syntax = heading.syntax;
  Scope& scope = *heading.scope;
  if (syntax.form == Form::separate_procedure) return adopt_interface(heading);
  Scope& owner = scope.host != nullptr ? *scope.host : scope;
  const auto earlier = owner.names.find(syntax.name);
  const bool has_generic = earlier != owner.names.end() && earlier->second->role == Role::generic;
  Symbol& procedure = scope.host == nullptr
                          ? scope.create(syntax.name)
                          : owner.declare(syntax.name + (has_generic ? "()" : ""));
  procedure.name = syntax.name;
  procedure.role = Role::procedure;
  procedure.members.clear();
  procedure.attributes.insert(syntax.form == Form::function ? "function" : "subroutine");
  for (const Attribute& prefix : syntax.attributes) procedure.attributes.insert(prefix.name);
  scope.procedure = &procedure;
  if (generic != nullptr) generic->specifics.push_back({.target = &procedure});
  declare_dummies(heading, procedure);
  if (syntax.form == Form::function) {
    Symbol& result = scope.declare(syntax.ancestor.empty() ? syntax.name : syntax.ancestor);
    result.attributes.insert("result");
    result.type = type_from(syntax.type, scope);
    procedure.result = &result;
  }
  if (scope.host == nullptr) scope.names.emplace(syntax.name, &procedure);
}

Symbol& declare_generic(Scope& scope, const std::string& name) {
  if (const auto specific = scope.names.find(name);
      specific != scope.names.end() && specific->second->role == Role::procedure) {
    Symbol* kept = specific->second;
    scope.names.erase(specific);
    scope.names[name + "()"] = kept;
  }
  Symbol& generic = scope.declare(name);
  generic.role = Role::generic;
  return generic;
}

void add_specifics(Symbol& generic, const Node& node) {
  for (const Entity& entity : node.syntax.entities) {
    generic.specifics.push_back({entity.name, node.scope});
  }
}

Symbol& define_type(Node& node) {
  const Statement& syntax = node.syntax;
  Scope& scope = *node.scope;
  Symbol& type = *(scope.types[syntax.name] = &scope.create(syntax.name));
  type.role = Role::type;
  type.scope = &scope;
  type.declaration = &node;
  if (scope.kind == Scope::Kind::module) type.module = scope.name;
  note_access(node, syntax.name);
  if (!syntax.head.items.empty()) type.attributes.insert("parameterized");
  for (const Attribute& attribute : syntax.attributes) {
    type.attributes.insert(attribute.name);
    if (attribute.name != "extends" || !attribute.arguments) continue;
    for (const Expr& name : attribute.arguments->items) {
      Symbol& parent = *type.members.emplace_back(&scope.create(lower(syntax.at(name.span))));
      parent.attributes.insert("parent");
      parent.type = type.type = {.category = Category::derived, .derived = {parent.name, &scope}};
    }
  }
  return type;
}

void define_type_member(Node& node) {
  const Statement& syntax = node.syntax;
  Symbol& type = *node.type;
  const bool is_bound = type.has("contains");
  if (syntax.form == Form::contains) type.attributes.insert("contains");
  if (syntax.form == Form::final) type.attributes.insert("final");
  if (syntax.form == Form::attribute && !is_bound) type.attributes.insert("private components");
  if (syntax.form == Form::generic) {
    if (syntax.name == "assignment(=)") type.attributes.insert("assignment");
    const auto earlier = std::ranges::find(type.bindings, syntax.name, &Symbol::name);
    Symbol& generic = earlier != type.bindings.end()
                          ? **earlier
                          : *type.bindings.emplace_back(&node.scope->create(syntax.name));
    generic.role = Role::generic;
    add_specifics(generic, node);
  }
  if (syntax.form != Form::declaration && syntax.form != Form::procedure) return;
  for (const Entity& entity : syntax.entities) {
    Symbol& member = node.scope->create(entity.name);
    (is_bound ? type.bindings : type.members).push_back(&member);
    member.module = type.module;
    member.attributes.insert("component");
    describe(member, node, entity);
    if (type.has("private components") && !member.has("public"))
      member.attributes.insert("private");
    if (is_bound && member.interface.name.empty()) {
      member.interface.name = entity.target.empty() ? entity.name : entity.target;
    }
  }
}

void apply_implicit_types(Scope& scope) {
  for (auto& [name, symbol] : scope.names) {
    if (symbol->role == Role::variable && symbol->type.category == Category::unknown) {
      symbol->type = scope.implicit_type(name);
    }
  }
}

}  // namespace cafetto::translator
