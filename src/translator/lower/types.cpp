#include "translator/lower/types.hpp"

#include "translator/lower/module_facts.hpp"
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
    if (module != nullptr && name == type.module && is_exposed(*module, type.name)) return module;
    if (module == nullptr || !module->is_public(type.name)) continue;
    const Symbol* exported = module->find_type(type.name);
    if (exported != nullptr && is_same_type(*exported, type)) return module;
  }
  return nullptr;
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

namespace {

std::string name_of_type(Lowering& lowering, const Type& type) {
  const Symbol* definition = type.definition();
  if (definition == nullptr) return type.derived.name.empty() ? "*" : type.derived.name;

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

void add_kind_parameters(const Symbol& type, const std::string& probe, Lines& parameters) {
  if (type.type.definition() != nullptr)
    add_kind_parameters(*type.type.definition(), probe, parameters);
  const std::size_t inherited = parameters.size();
  for (const Symbol* member : type.members) {
    if (member->has("kind"))
      parameters.push_back(text(member->name, "=", probe, "%", member->name));
  }
  const auto is_length = [](const Symbol* member) { return member->has("len"); };
  if (type.has("parameterized") &&
      (parameters.size() == inherited || std::ranges::any_of(type.members, is_length))) {
    refuse("Cafetto cannot translate this use of the parameterized type ", type.name);
  }
}

}  // namespace

std::string type_name(Lowering& lowering, const Reference& reference, std::size_t steps) {
  Reference part = reference;
  part.steps.resize(steps);
  const Type& type =
      steps == reference.steps.size() ? reference.type : part.steps.back().symbol->type;
  const auto is_parameter = [](const Symbol& member) {
    return member.has("kind") || member.has("len");
  };
  Lines parameters;
  if (type.definition() != nullptr &&
      (type.definition()->has("parameterized") ||
       any_component(type, is_parameter, [](const Symbol& c) { return c.has("parent"); }))) {
    if (lowering.file.modules.compiler == Compiler::gfortran) {
      refuse("Cafetto cannot translate this use of the parameterized type ",
             type.definition()->name,
             " for gfortran, which does not take its kind parameters for constants");
    }
    add_kind_parameters(*type.definition(), type_probe(lowering, part), parameters);
  }
  return name_of_type(lowering, type) +
         (parameters.empty() ? "" : text("(", joined(parameters), ")"));
}

std::string type_spec(Lowering& lowering, const Reference& reference, std::string_view length) {
  const Type& type = reference.type;
  if (type.is_derived())
    return text(type.polymorphic ? "class(" : "type(",
                type_name(lowering, reference, reference.steps.size()), ")");
  const std::string kind = text("@kind(", type_probe(lowering, reference), ")");
  if (type.category == Category::character) return text("character(", length, ", ", kind, ")");
  return text(category_name(type).substr(1), "(", kind, ")");
}

std::string holder_type(Lowering& lowering, const Reference& reference, int rank) {
  const std::string name = lowering.block.new_name("holder_type");
  lowering.block.define({text("type :: ", name),
                         text(type_spec(lowering, reference), ", allocatable :: of", colons(rank)),
                         "end type"});
  return text("type(", name, ")");
}

std::string fixed_length(Lowering& lowering, const Reference& reference) {
  const Step& last = reference.steps.back();
  const bool varies =
      reference.type.deferred_length || last.substring != nullptr || last.has("dummy") ||
      last.has("associate") || last.has("result") ||
      (last.symbol != nullptr && !last.has("component") && last.symbol->corank == 0 &&
       last.symbol->scope != nullptr && last.symbol->scope->kind != Scope::Kind::main_program &&
       last.symbol->scope->kind != Scope::Kind::module);
  return reference.type.category != Category::character || varies
             ? ":"
             : text("@len(", type_probe(lowering, reference), ")");
}

std::string category_name(const Type& type) {
  const auto index = static_cast<std::size_t>(type.category);
  if (index == 0 || index >= category_names.size()) refuse("the type of the data is not known");
  return text("#", category_names[index]);
}

std::string address_of(const Type& type, const std::string& variable) {
  return text(has_bound_procedures(type) ? "#object_address(" : "#address(", variable, ")");
}

// gfortran crashes when an element of an abstract or unlimited class goes to an assumed rank.
std::string scalar_address(const Type& type, const std::string& scalar) {
  return type.polymorphic ? text("#scalar_address(", scalar, ")") : address_of(type, scalar);
}

std::string element_bytes(const std::string& variable) {
  return text("@storage_size(", variable, ", 8) / 8");
}

std::string total_bytes(const std::string& variable, const Value& value) {
  if (value.rank == 0) return element_bytes(variable);
  // gfortran 12 crashes on the storage size of a polymorphic array.
  Lines first;
  for (int dim = 1; value.type.polymorphic && dim <= value.rank; ++dim)
    first.push_back(text("@lbound(", variable, ", ", dim, ")"));
  return text(element_bytes(first.empty() ? variable : text(variable, "(", joined(first), ")")),
              " * @size(", variable, ", kind=8)");
}

// Structures that overlap differ in height, and one has more bytes than indirect components.
std::string association_arguments(const Type& holder, const Symbol& component,
                                  const std::string& structure) {
  const std::function<int(const Symbol*)> height = [&](const Symbol* type) {
    int most = 0;
    for (std::size_t i = 0; type != nullptr && i < type->members.size(); ++i) {
      const Symbol& member = *type->members[i];
      if (member.type.is_derived() && !member.is_indirect())
        most = std::max(most, 1 + height(member.type.definition()));
    }
    return most;
  };
  const Symbol* type = holder.definition();
  while (type->type.definition() != nullptr && type->type.definition()->component(component.name))
    type = type->type.definition();
  const auto own = std::ranges::find(type->members, component.name, &Symbol::name);
  const auto position = std::count_if(type->members.begin(), own,
                                      [](const Symbol* each) { return each->is_indirect(); });
  return text(scalar_address(holder, structure), ", ", position, "_8, ", height(type), "_8");
}

// gfortran 12 to 15 crash on a procedure pointer that is a BLOCK's own variable.
std::string typed_procedure(Lowering& lowering, const Lines& dummies, const Lines& declarations,
                            std::string_view function) {
  Block& block = lowering.block;
  const std::string interface = block.new_name("interface");
  const std::string holder = block.new_name("procedure_type");
  block.define(
      {"abstract interface", text("subroutine ", interface, "(", joined(dummies), ")"), "import"});
  block.define(declarations);
  block.define({"end subroutine", "end interface", text("type :: ", holder),
                text("procedure(", interface, "), pointer, nopass :: run"), "end type"});
  const std::string pointer = block.declare(text("type(", holder, ")"), "procedure");
  block.add(pointer, " = @transfer(", function, "(), ", pointer, ")");
  return pointer + "%run";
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
