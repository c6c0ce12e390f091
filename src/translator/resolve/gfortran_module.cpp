// A file is a header line and eight lists: intrinsic operators, defined operators, generic names,
// common blocks, equivalences, OpenMP reductions, symbols by number, and the names that it exports.
#include "translator/resolve/gfortran_module.hpp"

#include <array>

#include "translator/parse/cursor.hpp"
#include "translator/resolve/facts.hpp"
#include "translator/resolve/modules.hpp"

namespace cafetto::translator {
namespace {

using Role = Symbol::Role;

// A word, a string without its quotes, or a list.
struct Atom {
  std::string_view word;
  std::vector<Atom> items;
  bool is_list = false;

  const Atom& operator[](std::size_t index) const {
    if (index >= items.size()) refuse("a list is too short");
    return items[index];
  }
};

Atom read_atoms(std::string_view contents) {
  std::vector<Atom> open(1);
  for (std::size_t at = 0; at < contents.size();) {
    const char c = contents[at];
    std::size_t end = at + 1;
    if (c == '(') {
      open.push_back({.is_list = true});
    } else if (c == ')') {
      if (open.size() == 1) refuse("a parenthesis is not matched");
      open[open.size() - 2].items.push_back(std::move(open.back()));
      open.pop_back();
    } else if (c == '\'') {
      end = string_end(contents, at);
      open.back().items.push_back({contents.substr(at + 1, end - at - 2)});
    } else if (c != ' ' && c != '\n') {
      end = std::min(contents.find_first_of(" \n()", at), contents.size());
      open.back().items.push_back({contents.substr(at, end - at)});
    }
    at = end;
  }
  if (open.size() != 1) refuse("a parenthesis is not matched");
  return std::move(open[0]);
}

// In the order of the first list. The old and the new spelling of a comparison each have a place.
constexpr std::array<std::string_view, 26> intrinsic_operators{
    "",   "+",  "-",  "+",  "-", "*", "/",  "**", "//", ".and.", ".or.", ".eqv.", ".neqv.",
    "==", "==", "/=", "/=", ">", ">", ">=", ">=", "<",  "<",     "<=",   "<=",    ".not."};
constexpr std::size_t equivalences_place = 4;
constexpr std::size_t assignment_place = 25;
constexpr std::string_view bound_assignment = "26";

class ModuleReader {
 public:
  explicit ModuleReader(Scope& module) : module_(module) {}

  void read(const Atom& file) {
    const Atom& table = file[file.items.size() - 2];
    constexpr std::size_t fields = 6;
    for (std::size_t at = 0; at < table.items.size(); at += fields) {
      Symbol& symbol = module_.create(lower(table[at + 1].word));
      symbol.module = table[at + 2].word;
      entries_[table[at].word] = {&symbol, &table[at + fields - 1]};
    }
    for (const auto& [number, entry] : entries_) read_symbol(*entry.symbol, *entry.body);
    const Atom& exports = file.items.back();
    for (std::size_t at = 0; at < exports.items.size(); at += 3) {
      export_symbol(lower(exports[at].word), symbol(exports[at + 2]));
    }
    read_generics(file);
    // Which of its variables are in them does not matter enough to find out.
    if (file[equivalences_place].items.empty()) return;
    for (Symbol& each : module_.storage) each.attributes.insert("equivalence");
  }

 private:
  struct Entry {
    Symbol* symbol;
    const Atom* body;
  };

  [[nodiscard]] Symbol* symbol(const Atom& number) const {
    const auto found = entries_.find(number.word);
    return found == entries_.end() ? nullptr : found->second.symbol;
  }

  void export_symbol(const std::string& name, Symbol* exported) {
    if (exported == nullptr || exported->has("module")) return;
    if (exported->module == "iso_fortran_env" && is_coarray_entity(exported->name)) {
      module_.imports.emplace(name, Scope::Import{exported->module, exported->name});
    } else if (exported->role == Role::type) {
      module_.types[name] = exported;
    } else if (!exported->has("generic") || exported->has("module-proc") || exported->has("body")) {
      module_.names[name] = exported;
    }
  }

  void add_generic(const std::string& name, const Atom& list, std::size_t first) {
    for (std::size_t at = first; at < list.items.size(); ++at) {
      const Symbol* specific = symbol(list[at]);
      if (specific == nullptr || specific->role == Role::type) continue;
      Symbol*& generic = module_.names[name];
      if (generic == nullptr || generic->role != Role::generic) {
        if (generic != nullptr) module_.names[name + "()"] = generic;
        generic = &module_.create(name);
        generic->role = Role::generic;
      }
      generic->specifics.push_back({.target = specific});
    }
  }

  void read_generics(const Atom& file) {
    for (std::size_t place = 0; place < assignment_place; ++place) {
      add_generic(text("operator(", intrinsic_operators[place + 1], ")"), file[0][place], 0);
    }
    add_generic("assignment(=)", file[0][assignment_place], 0);
    for (const Atom& each : file[1].items)
      add_generic(text("operator(.", each[0].word, ".)"), each, 2);
    for (const Atom& each : file[2].items) add_generic(lower(each[0].word), each, 2);
  }

  static void read_attributes(Symbol& symbol, const Atom& attributes) {
    for (const Atom& attribute : attributes.items) {
      if (attribute.word.empty()) refuse("an attribute is no word");
      if (!attribute.word.starts_with("UNKNOWN") && !is_digit(attribute.word[0])) {
        symbol.attributes.insert(lower(attribute.word));
      }
    }
    if (attributes[0].word == "PROCEDURE") symbol.role = Role::procedure;
    if (attributes[0].word == "DERIVED") symbol.role = Role::type;
    if (symbol.has("elemental") && !symbol.has("pure")) symbol.attributes.insert("impure");
    if (symbol.has("proc_pointer")) symbol.attributes.insert("pointer");
    if (symbol.has("in_common")) symbol.attributes.insert("common");
    if (symbol.has("cray_pointee")) symbol.attributes.insert("pointee");
    if (symbol.has("pdt_type")) symbol.attributes.insert("parameterized");
  }

  static void read_shape(Symbol& symbol, const Atom& shape) {
    if (shape.items.empty()) return;
    const std::string_view kind = shape[2].word;
    symbol.rank = kind == "ASSUMED_RANK" ? unknown_rank : std::stoi(std::string(shape[0].word));
    if (symbol.rank < unknown_rank || symbol.rank > max_dimensions) refuse("a rank is impossible");
    if (kind == "ASSUMED_SIZE") symbol.attributes.insert("assumed-size");
    if (kind == "ASSUMED_SHAPE" || kind == "DEFERRED") symbol.attributes.insert("assumed-shape");
  }

  // A polymorphic entity has a wrapper as its type, whose first component holds the real one.
  void read_type(Symbol& entity, const Atom& spec) {
    static const std::map<std::string_view, Category> categories{
        {"INTEGER", Category::integer},     {"REAL", Category::real},
        {"COMPLEX", Category::complex},     {"LOGICAL", Category::logical},
        {"CHARACTER", Category::character}, {"DERIVED", Category::derived},
        {"CLASS", Category::derived},       {"ASSUMED", Category::assumed}};
    const auto category = categories.find(spec[0].word);
    if (category != categories.end()) entity.type.category = category->second;
    entity.type.deferred_length = spec.items.back().word == "DEFERRED_CL";
    entity.interface.target = symbol(spec[2]);
    const Symbol* definition = entity.type.is_derived() ? symbol(spec[1]) : nullptr;
    if (definition == nullptr || definition->name == "star") return;
    if (spec[0].word != "CLASS") {
      entity.type.derived = {definition->name, nullptr, definition};
      return;
    }
    const Atom& data = (*entries_.at(spec[1].word).body)[1][0];
    if (data[2][0].word == "CLASS") refuse("a class holds a class");
    read_type(entity, data[2]);
    read_shape(entity, data[3]);
    entity.type.polymorphic = true;
    for (const Atom& attribute : data[6].items) {
      if (attribute.word == "ALLOCATABLE") entity.attributes.insert("allocatable");
      if (attribute.word == "CLASS_POINTER") entity.attributes.insert("pointer");
    }
  }

  static void read_passing(Symbol& binding, const Atom& spec) {
    if (spec[2].word == "NOPASS") binding.attributes.insert("nopass");
    binding.passed_object = spec[5].word;
  }

  void read_components(Symbol& type, const Atom& components, bool is_extension) {
    for (const Atom& fields : components.items) {
      if (fields[1].word.starts_with('_')) continue;
      Symbol& component = *type.members.emplace_back(&module_.create(lower(fields[1].word)));
      component.module = type.module;
      read_attributes(component, fields[6]);
      read_shape(component, fields[3]);
      read_type(component, fields[2]);
      component.attributes.insert({"component", lower(fields[7].word)});
      if (component.has("proc_pointer") && fields.items.back().items.size() > 5) {
        read_passing(component, fields.items.back());
      }
    }
    if (!is_extension || type.members.empty()) return;
    type.type = type.members[0]->type;
    type.members[0]->attributes.insert("parent");
  }

  // Final procedures, bindings, defined operators and intrinsic operators.
  void read_bindings(Symbol& type, const Atom& lists) {
    if (lists.items.empty()) return;
    if (!lists[0].items.empty()) type.attributes.insert("final");
    for (const Atom& named : lists[1].items) {
      Symbol& binding = *type.bindings.emplace_back(&module_.create(lower(named[0].word)));
      const Atom& spec = named[1];
      binding.role = spec[3].word == "GENERIC" ? Role::generic : Role::procedure;
      read_passing(binding, spec);
      binding.interface.target = spec[7].is_list ? nullptr : symbol(spec[7]);
      for (std::size_t at = 1; at < spec[7].items.size(); at += 2) {
        binding.specifics.push_back({lower(spec[7][at].word)});
      }
    }
    for (const Atom& bound : lists[3].items) {
      if (bound[0].word == bound_assignment) type.attributes.insert("assignment");
    }
  }

  void read_symbol(Symbol& entity, const Atom& body) {
    read_attributes(entity, body[0]);
    if (entity.name.starts_with("__")) return;  // the compiler's own tables
    if (entity.module == "__iso_c_binding") entity.module = "iso_c_binding";
    std::size_t at = body[1].items.empty() ? 2 : 3;
    if (entity.role == Role::type) {
      read_components(entity, body[1], body[0][6].word != "0");
      return read_bindings(entity, body[at + 6]);
    }
    const Atom& type = body[at];
    for (const Atom& dummy : body[at + 3].items) {
      Symbol* known = symbol(dummy);
      entity.members.push_back(known != nullptr ? known : &module_.create("*"));
    }
    at += 4;
    if (entity.has("parameter")) {
      if (entity.name.starts_with(facts_prefix)) add_facts(module_, body[at][4].word);
      ++at;
    }
    read_shape(entity, body[at]);
    read_type(entity, type);
    if (!entity.has("function")) return;
    const Symbol* result = symbol(body[at + 1]);
    entity.result = result != nullptr ? result : &entity;
  }

  Scope& module_;
  std::unordered_map<std::string_view, Entry> entries_;
};

}  // namespace

bool has_gfortran_coarrays(std::string_view contents) {
  return contents.find(" CODIMENSION") != std::string_view::npos ||
         contents.find("\nCODIMENSION") != std::string_view::npos;
}

void read_gfortran_module(std::string_view contents, const std::string& file, Scope& module) {
  if (!contents.starts_with("GFORTRAN module version '15'") &&
      !contents.starts_with("GFORTRAN module version '16'")) {
    refuse(file, " is not a module file of gfortran 12 to 16");
  }
  if (has_gfortran_coarrays(contents)) refuse_foreign_coarrays(file);
  try {
    ModuleReader(module).read(read_atoms(contents.substr(contents.find('\n') + 1)));
  } catch (const std::exception& error) {
    refuse(file, " is damaged: ", error.what());
  }
}

}  // namespace cafetto::translator
