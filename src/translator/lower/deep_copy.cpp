#include "translator/lower/deep_copy.hpp"

#include "translator/lower/type_tables.hpp"
#include "translator/lower/types.hpp"
#include "translator/resolve/facts.hpp"

namespace cafetto::translator {
namespace {

struct Helper {
  std::string name;
  std::string heading;
  Lines declarations;  // of its dummy arguments

  [[nodiscard]] Lines interface() const {
    Lines lines{"interface", heading};
    extend(lines, declarations);
    extend(lines, {"end subroutine", "end interface"});
    return lines;
  }
};

std::string helper_name(const Translation& file, const std::string& job) {
  return generated_name("cafetto", text(job, ".", file.program.scopes.front().name));
}

// `body` is called once, and may ask for the same helper again.
template <class Body>
void emit(Translation& file, const Helper& helper, const Body& body) {
  if (!file.helpers.insert(helper.name).second) return;
  Lines lines{helper.heading};
  extend(lines, helper.declarations);
  extend(lines, body());
  lines.emplace_back("end subroutine");
  extend(file.edits.appendix, lines);
}

std::string import_of(const Symbol& type, Modules& modules) {
  const Scope* module = type.module.empty() ? nullptr : modules.find(type.module);
  const auto is_hidden = [](const Symbol* component) { return component->has("private"); };
  if (module == nullptr || module->host != nullptr || !module->is_public(type.name) ||
      module->find_type(type.name) == nullptr || std::ranges::any_of(type.members, is_hidden)) {
    refuse(
        "gfortran copies recursive types wrongly, and Cafetto can do it instead only if the type ",
        type.name, " and its components are public in a module");
  }
  return text("use ", type.module, ", only: cafetto_copied => ", type.name);
}

Helper copier(Translation& file, const Symbol& type);

void copy_components(Translation& file, const Symbol& type, Lines& interfaces, Lines& code,
                     const std::string& own) {
  import_of(type, file.modules);
  for (const Symbol* component : type.members) {
    const std::string to = "to%" + component->name;
    const std::string from = "from%" + component->name;
    const bool is_allocatable = component->has("allocatable");
    const std::string guard = is_allocatable ? text("if (allocated(", from, ")) ") : "";
    if (component->has("parent")) {
      copy_components(file, *component->type.definition(), interfaces, code, own);
    } else if (component->has("pointer") || !is_copied_wrongly(component->type, file)) {
      code.push_back(text(guard, to, component->has("pointer") ? " => " : " = ", from));
    } else {
      const Helper inner = copier(file, *component->type.definition());
      if (inner.name != own && std::ranges::count(interfaces, inner.heading) == 0)
        extend(interfaces, inner.interface());
      if (is_allocatable) code.push_back(text(guard, "allocate (", to, ", mold=", from, ")"));
      code.push_back(text(guard, "call ", inner.name, "(", to, ", ", from, ")"));
    }
  }
}

Helper copier(Translation& file, const Symbol& type) {
  const std::string name = helper_name(file, text("copy_", type.name, ".", type.module));
  const Helper helper{name,
                      text("recursive impure elemental subroutine ", name, "(to, from)"),
                      {import_of(type, file.modules), "type(cafetto_copied), intent(out) :: to",
                       "type(cafetto_copied), intent(in) :: from"}};
  emit(file, helper, [&] {
    Lines interfaces;
    Lines code;
    copy_components(file, type, interfaces, code, name);
    extend(interfaces, code);
    return interfaces;
  });
  return helper;
}

Helper cloner(Translation& file, const Type& type) {
  const bool is_own = is_copied_wrongly(type, file);
  const Symbol* definition = type.definition();
  const std::string name = helper_name(
      file, is_own ? text("clone_", definition->name, ".", definition->module) : "clone");
  const Helper helper{name,
                      text("subroutine ", name, "(original, address)"),
                      {"class(*), intent(in) :: original", "integer(8), intent(out) :: address"}};
  emit(file, helper, [&] {
    Lines lines{"block", "use cafetto_api, only: cafetto_object_address"};
    if (is_own) {
      const Helper copy = copier(file, *definition);
      lines.push_back(import_of(*definition, file.modules));
      extend(lines, copy.interface());
      extend(lines,
             {"type(cafetto_copied), pointer :: copy", "allocate (copy)", "select type (original)",
              "type is (cafetto_copied)", text("call ", copy.name, "(copy, original)"),
              "class default",
              "error stop \"Cafetto cannot copy an extension of a recursive type with gfortran\"",
              "end select"});
    } else {
      extend(lines, {"class(*), pointer :: copy", "allocate (copy, source=original)"});
    }
    extend(lines, {"address = cafetto_object_address(copy)", "end block"});
    return lines;
  });
  return helper;
}

Helper destroyer(Translation& file, int rank) {
  const std::string name = helper_name(file, text("destroy", rank));
  const Helper helper{name,
                      text("subroutine ", name, "(value)"),
                      {text("class(*), intent(out) :: value", colons(rank))}};
  emit(file, helper, [] { return Lines{"associate (unused => value)", "end associate"}; });
  return helper;
}

std::string address_of(Lowering& lowering, const Helper& helper) {
  lowering.block.define_once(helper.name, helper.interface());
  return text(c_binding(lowering, "c_funloc"), "(", helper.name, ")");
}

// gfortran keeps a table's address with a polymorphic component, which an extension may have too.
std::string type_tables(const Type& type, Compiler compiler) {
  if (compiler == Compiler::flang) return "#flang_tables";
  const bool has_tables =
      type.polymorphic || any_component(
                              type, [](const Symbol& c) { return c.type.polymorphic; },
                              [](const Symbol& c) { return !c.has("pointer"); });
  return has_tables ? "#gfortran_tables" : "#no_tables";
}

// Of an unlimited polymorphic dummy argument.
std::string descriptor_bytes(Compiler compiler, int rank) {
  constexpr int dimension = 24;
  return text(compiler == Compiler::flang ? 40 + dimension * rank
              : rank == 0                 ? 24
                                          : 56 + dimension * rank,
              "_8");
}

// What stands for a value in its description.
struct Mold {
  std::string variable;
  std::string held_bytes = "0_8";
};

// The table of a type with one allocatable component needs none of the component's type.
Mold holder_for(Lowering& lowering, const Reference& reference) {
  Block& block = lowering.block;
  block.set_name(new_block_name(lowering.file));
  const std::string holder = block.declare(holder_type(lowering, reference, 0), "holder");
  return {holder, element_bytes(holder + "%of")};
}

}  // namespace

std::string describe_for_copying(Lowering& lowering, const std::string& description,
                                 const Reference& reference, const std::string& element) {
  Translation& file = lowering.file;
  const Type& type = reference.type;
  const Mold mold = needs_holder(type, file) ? holder_for(lowering, reference) : Mold{element};
  return Block::call_text(
      "#describe_type",
      {description, mold.variable, descriptor_bytes(file.modules.compiler, 0),
       address_of(lowering, cloner(file, type)), address_of(lowering, destroyer(file, 0)),
       type_tables(type, file.modules.compiler), mold.held_bytes});
}

std::string describe_for_destroying(Lowering& lowering, const std::string& description,
                                    const Reference& reference, const std::string& variable) {
  const bool is_held = needs_holder(reference.type, lowering.file);
  const Mold mold = is_held ? holder_for(lowering, reference) : Mold{variable};
  const int rank = is_held ? 0 : reference.steps.back().symbol->rank;
  std::string procedure = "#describe_type";
  if (rank != 0) {
    procedure = typed_procedure(
        lowering, {"description", "mold", "bytes", "clone", "destroy", "tables", "held_bytes"},
        {"type(#type) :: description", text("class(*), target :: mold", colons(rank)),
         "integer(8), value :: bytes, tables, held_bytes",
         text("type(", c_binding(lowering, "c_funptr"), "), value :: clone, destroy")},
        "#type_describer");
  }
  return Block::call_text(
      procedure,
      {description, mold.variable, descriptor_bytes(lowering.file.modules.compiler, rank),
       c_binding(lowering, "c_null_funptr"), address_of(lowering, destroyer(lowering.file, rank)),
       "#no_tables", mold.held_bytes});
}

bool is_copied_wrongly(const Type& type, const Translation& file) {
  const auto is_owned = [](const Symbol& component) { return !component.has("pointer"); };
  const auto is_recursive = [&](const Type& each) {
    const auto is_again = [&](const Symbol& component) {
      return is_owned(component) && !component.type.polymorphic &&
             component.type.definition() != nullptr &&
             is_same_type(*component.type.definition(), *each.definition());
    };
    return each.definition() != nullptr && any_component(each, is_again, is_owned);
  };
  return file.modules.compiler == Compiler::gfortran &&
         (is_recursive(type) ||
          any_component(
              type, [&](const Symbol& c) { return is_owned(c) && is_recursive(c.type); },
              is_owned));
}

std::string copy_procedure(Lowering& lowering, const Type& type) {
  const Helper helper = copier(lowering.file, *type.definition());
  lowering.block.define_once(helper.name, helper.interface());
  return helper.name;
}

}  // namespace cafetto::translator
