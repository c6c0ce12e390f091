// What names stand for. Kinds, lengths and bounds are left to the compiler.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "translator/parse/syntax.hpp"

namespace cafetto::translator {

class Modules;
class UseIndex;
struct Node;
struct Scope;
struct Symbol;

using Names = std::set<std::string, std::less<>>;

// A name that is looked up on demand, since it may be declared later or in an unread module.
struct Link {
  std::string name;
  const Scope* scope = nullptr;
  mutable const Symbol* target = nullptr;

  // Null if nothing is known by that name.
  [[nodiscard]] const Symbol* type() const;
  [[nodiscard]] const Symbol* procedure() const;
};

struct Type {
  Category category = Category::unknown;
  bool polymorphic = false;
  bool deferred_length = false;
  Link derived;

  // Null for an intrinsic type, for class(*), and for a type that we do not know.
  [[nodiscard]] const Symbol* definition() const { return derived.type(); }
  [[nodiscard]] bool is_derived() const { return category == Category::derived; }
  [[nodiscard]] bool is_numeric_or_logical() const {
    return category >= Category::integer && category <= Category::logical;
  }
  // Whether it is one of cafetto_api's, named without the prefix, or extends it.
  [[nodiscard]] bool is_builtin(std::string_view name) const;
};

constexpr int max_dimensions = 15;  // of rank and corank together
constexpr int unknown_rank = -1;    // also that of an assumed-rank dummy argument

struct Symbol {
  enum class Role { variable, procedure, generic, type };

  // Attributes have their Fortran names, but INTENT is "in", "out" or "inout". Further ones are
  // "dummy", "result", "assumed-size", "assumed-shape", "associate", "initialized", "pointee"
  // (Cray's) and "statement function"; for types "final",
  // "assignment" (a bound one) and "parameterized".
  [[nodiscard]] bool has(std::string_view attribute) const {
    return attributes.contains(attribute);
  }
  [[nodiscard]] bool is_indirect() const { return has("allocatable") || has("pointer"); }
  [[nodiscard]] bool is_pure() const {
    return has("pure") || has("simple") || (has("elemental") && !has("impure"));
  }

  // Of a type, inherited ones too. A parent component is a component.
  [[nodiscard]] const Symbol* component(std::string_view wanted) const;
  [[nodiscard]] const Symbol* binding(std::string_view wanted) const;

  // The procedure that has this one's characteristics: itself, or its named interface.
  [[nodiscard]] const Symbol& characteristics() const;

  Role role = Role::variable;
  std::string name;
  std::string module;  // that declares it, if one does; a submodule is "module.submodule"
  Type type;           // of a type, its parent
  int rank = 0;
  std::string_view shape;  // as declared, with its parentheses
  Names attributes;
  std::vector<Symbol*> members;  // dummy arguments, or components with the parent first
  std::vector<Symbol*> bindings;
  std::vector<Link> specifics;
  Link interface;             // or the procedure that a binding names
  std::string passed_object;  // PASS(name)
  const Symbol* result = nullptr;

  int corank = 0;
  // Lower(1), upper(1), ..., lower(corank), as declared. Empty if they are deferred.
  std::vector<std::string> cobounds;
  // For an associate name: the variable, which gives it its cobounds unless it has its own.
  const Expr* selector = nullptr;

  // Where this file declares it; null if it comes from a module file.
  Scope* scope = nullptr;
  const Node* declaration = nullptr;

  // Kept by component().
  mutable std::map<std::string_view, const Symbol*> member_index;
  mutable std::size_t members_indexed = 0;
};

struct Scope {
  enum class Kind { module, main_program, procedure, interface_body, block, association };

  // One name of a module under a local one.
  struct Import {
    std::string module;
    std::string name;
  };
  // All the USE statements for one module.
  struct Use {
    std::string module;
    Names renamed;
    bool is_whole = false;  // one has no ONLY
  };

  Scope(Kind kind, Scope* host, Modules& modules) : kind(kind), host(host), modules(modules) {}

  // Types have names of their own, since a generic function may have the name of one.
  [[nodiscard]] const Symbol* find(const std::string& wanted) const;
  [[nodiscard]] const Symbol* find_type(const std::string& wanted) const;
  // Generic interfaces of one name add up.
  [[nodiscard]] std::vector<const Symbol*> find_generics(const std::string& wanted) const;

  [[nodiscard]] bool is_public(const std::string& wanted) const;
  [[nodiscard]] Type implicit_type(std::string_view wanted) const;
  // The name of a used module whose file was not found; empty if there is none.
  [[nodiscard]] std::string missing_module() const;

  // The nearest scope around this one that is no construct.
  [[nodiscard]] Scope& unit();
  // The program unit or submodule that holds it.
  [[nodiscard]] const Scope& outermost() const {
    return host == nullptr || kind == Kind::module ? *this : host->outermost();
  }
  [[nodiscard]] bool is_pure() const;
  [[nodiscard]] bool is_inside(const Scope& other) const {
    return this == &other || (host != nullptr && host->is_inside(other));
  }

  Symbol& declare(const std::string& wanted);
  Symbol& create(const std::string& name) { return storage.emplace_back(Symbol{.name = name}); }

  Kind kind;
  Scope* host;
  Modules& modules;
  std::string name;
  const Symbol* procedure = nullptr;
  std::deque<Symbol> storage;
  std::unordered_map<std::string, Symbol*> names;
  std::unordered_map<std::string, Symbol*> types;
  std::unordered_multimap<std::string, Import> imports;
  std::unordered_map<std::string, Use> use_records;
  std::vector<const Use*> uses;                     // the whole ones, in order
  std::vector<std::string> used_modules;            // in order, each once
  std::map<std::string, bool, std::less<>> access;  // true if public
  bool private_by_default = false;
  bool saves_all = false;
  bool implicit_none = false;
  std::map<char, Type> implicit_types;
  std::set<std::string> facts;  // of a module; see facts.hpp

  // Its statements. The specification part ends before `body`, and the execution part before
  // `body_end`, which is CONTAINS or END.
  Node* first = nullptr;
  Node* body = nullptr;
  Node* body_end = nullptr;
  std::vector<Node*> entries;

 private:
  using Found = std::vector<const Symbol*>;
  void collect_own(const std::string& wanted, bool is_type, Found& found) const;
  void collect_used(const std::string& wanted, bool is_type, Found& found,
                    std::set<std::pair<const Scope*, std::string>>& visited) const;
  [[nodiscard]] Found search(const std::string& wanted, bool is_type) const;

  // What the USE statements have given so far, for other names and for types.
  mutable std::array<std::unordered_map<std::string, Found>, 2> used_names_;
  mutable std::shared_ptr<const UseIndex> use_index_;
  mutable std::size_t modules_found_ = 0;  // so many of used_modules are not missing
};

// Whether the test holds for a component at any depth. `through` says which ones to look into.
bool any_component(const Type& type, const std::function<bool(const Symbol&)>& test,
                   const std::function<bool(const Symbol&)>& through);

bool has_allocatable_components(const Type& type);
bool has_coarray_components(const Type& type);
bool is_finalizable(const Type& type);
bool is_finalized_in_place(const Type& type);  // not only through allocatable components
// Such a type cannot be passed as TYPE(*).
bool has_bound_procedures(const Type& type);

bool is_same_type(const Symbol& a, const Symbol& b);
bool extends(const Symbol* type, const Symbol& ancestor);

}  // namespace cafetto::translator
