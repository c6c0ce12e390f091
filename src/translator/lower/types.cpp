#include "translator/lower/types.hpp"

#include "translator/resolve/facts.hpp"

namespace cafetto::translator {
namespace {

constexpr std::array category_names{"", "integer", "real", "complex", "logical", "character"};

// A module that the scope uses and that exports the type; else the one that defines it.
const Scope* exporter_of(const Symbol& type, const Scope& scope) {
  std::vector<std::string> candidates;
  for (const Scope* each = &scope; each != nullptr; each = each->host)
    extend(candidates, each->used_modules);
  candidates.push_back(type.module);
  for (const std::string& name : candidates) {
    const Scope* module = name.empty() ? nullptr : scope.modules.find(name);
    if (module == nullptr || !module->is_public(type.name)) continue;
    const Symbol* exported = module->find_type(type.name);
    if (exported != nullptr && is_same_type(*exported, type)) return module;
  }
  return nullptr;
}

// An external procedure of this file, named after its first program unit.
std::string helper(Lowering& lowering, const std::string& job, const Lines& dummies,
                   const Lines& body) {
  Translation& file = lowering.file;
  std::string name = generated_name("cafetto_" + job, file.program.scopes.front().name);
  if (file.helpers.insert(name).second) {
    file.edits.appendix.push_back(text("subroutine ", name, "(", joined(dummies), ")"));
    extend(file.edits.appendix, body);
    file.edits.appendix.emplace_back("end subroutine");
  }
  return name;
}

// A procedure pointer with that interface, aimed at what the runtime's function returns.
std::string typed_procedure(Lowering& lowering, const Lines& dummies, const Lines& declarations,
                            std::string_view function) {
  Block& block = lowering.block;
  const std::string interface = block.new_name("interface");
  block.define(
      {"abstract interface", text("subroutine ", interface, "(", joined(dummies), ")"), "import"});
  block.define(declarations);
  block.define({"end subroutine", "end interface"});
  std::string pointer = block.declare(text("procedure(", interface, "), pointer"), "procedure");
  block.call(c_binding(lowering, "c_f_procpointer"), text(function, "()"), pointer);
  return pointer;
}

// Of an unlimited polymorphic dummy argument.
int descriptor_bytes(Compiler compiler, int rank) {
  constexpr int dimension = 24;
  if (compiler == Compiler::flang) return 40 + dimension * rank;
  return rank == 0 ? 24 : 56 + dimension * rank;
}

}  // namespace

std::string type_probe(Lowering& lowering, const Reference& reference) {
  Lines parts;
  for (const Step& step : reference.steps) {
    std::string& part = parts.emplace_back(step.part->name);
    if (&step == &reference.steps.back() || step.symbol == nullptr || step.symbol->rank <= 0)
      continue;
    const Lines subscripts(static_cast<std::size_t>(step.symbol->rank),
                           lowering.block.any_subscript());
    part += text("(", joined(subscripts), ")");
  }
  return joined(parts, "%");
}

std::string type_name(Lowering& lowering, const Type& type) {
  const Symbol* definition = type.definition();
  if (definition == nullptr) return type.derived.name.empty() ? "*" : type.derived.name;
  if (definition->has("parameterized")) {
    refuse("Cafetto cannot translate this use of the parameterized type ", definition->name);
  }
  if (definition->module == "iso_fortran_env" || definition->module == "cafetto_api") {
    return "#" + definition->name.substr(definition->name.starts_with("cafetto_") ? 8 : 0);
  }
  const Symbol* visible = lowering.scope.find_type(definition->name);
  const Symbol* other = lowering.scope.find(definition->name);
  if (visible != nullptr && is_same_type(*visible, *definition) &&
      (other == nullptr || other->role == Symbol::Role::generic)) {
    return definition->name;
  }
  const Scope* module = exporter_of(*definition, lowering.scope);
  if (module == nullptr || lowering.scope.is_inside(*module)) {
    refuse("this needs a variable of the type ", definition->name,
           ", which is private or hidden here; make the type accessible");
  }
  std::string alias =
      generated_name("cafetto_type", text(definition->name, ".", definition->module));
  lowering.block.use(text("use ", module->name, ", only: ", alias, " => ", definition->name));
  return alias;
}

std::string type_spec(Lowering& lowering, const Reference& reference, std::string_view length) {
  const Type& type = reference.type;
  if (type.is_derived())
    return text(type.polymorphic ? "class(" : "type(", type_name(lowering, type), ")");
  const std::string kind = text("@kind(", type_probe(lowering, reference), ")");
  if (type.category == Category::character) return text("character(", length, ", ", kind, ")");
  return text(category_name(type).substr(1), "(", kind, ")");
}

std::string category_name(const Type& type) {
  const auto index = static_cast<std::size_t>(type.category);
  if (index == 0 || index >= category_names.size()) refuse("the type of the data is not known");
  return text("#", category_names[index]);
}

std::string address_of(const Type& type, const std::string& variable) {
  return text(has_bound_procedures(type) ? "#object_address(" : "#address(", variable, ")");
}

std::string element_bytes(const std::string& variable) {
  return text("@storage_size(", variable, ", 8) / 8");
}

std::string total_bytes(const std::string& variable, int rank) {
  return element_bytes(variable) + (rank == 0 ? "" : text(" * @size(", variable, ", kind=8)"));
}

std::string describe_type(Lowering& lowering, const std::string& description,
                          const std::string& mold, int rank) {
  const std::string value = text("class(*), intent(out) :: value", colons(rank));
  const std::string destroy = helper(lowering, text("destroy", rank), {"value"},
                                     {value, "associate (unused => value)", "end associate"});
  const std::string clone =
      helper(lowering, "clone", {"original", "address"},
             {"use cafetto_api, only: cafetto_object_address", "class(*), intent(in) :: original",
              "integer(8), intent(out) :: address", "class(*), pointer :: copy",
              "allocate (copy, source=original)", "address = cafetto_object_address(copy)"});
  lowering.block.define_once(destroy, {"interface", text("subroutine ", destroy, "(value)"), value,
                                       "end subroutine", "end interface"});
  lowering.block.define_once(clone, {text("procedure(#clone) :: ", clone)});
  const std::string location = c_binding(lowering, "c_funloc");
  std::string procedure = "#describe_type";
  if (rank != 0) {
    procedure = typed_procedure(
        lowering, {"description", "mold", "bytes", "clone", "destroy"},
        {"type(#type) :: description", text("class(*), target :: mold", colons(rank)),
         "integer(8), value :: bytes",
         text("type(", c_binding(lowering, "c_funptr"), "), value :: clone, destroy")},
        "#type_describer");
  }
  return Block::call_text(
      procedure,
      {description, mold, text(descriptor_bytes(lowering.file.modules.compiler, rank), "_8"),
       text(location, "(", clone, ")"), text(location, "(", destroy, ")")});
}

std::string c_binding(Lowering& lowering, std::string_view name) {
  std::string alias = text("cafetto_", name);
  lowering.block.use(text("use, intrinsic :: iso_c_binding, only: ", alias, " => ", name));
  return alias;
}

std::string descriptor_of(Lowering& lowering, const Reference& allocatable,
                          const std::string& variable, int rank) {
  Block& block = lowering.block;
  const Type& type = allocatable.type;
  std::string spec;
  if (type.is_derived()) {
    spec = type_spec(lowering, allocatable);
  } else {
    const std::string kind = block.new_name("kind");
    block.define({text("integer, parameter :: ", kind, " = @kind(",
                       type_probe(lowering, allocatable), ")")});
    const char* length = type.category != Category::character ? ""
                         : type.deferred_length               ? ":, "
                                                              : "*, ";
    spec = text(category_name(type).substr(1), "(", length, kind, ")");
  }
  const std::string finder =
      typed_procedure(lowering, {"cafetto_variable", "cafetto_descriptor"},
                      {text(spec, ", allocatable, target :: cafetto_variable", colons(rank)),
                       "integer(8) :: cafetto_descriptor"},
                      "#descriptor_finder");
  std::string descriptor = block.declare("integer(8)", "descriptor");
  block.call(finder, variable, descriptor);
  return descriptor;
}

}  // namespace cafetto::translator
