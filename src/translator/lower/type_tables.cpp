#include "translator/lower/type_tables.hpp"

#include "translator/resolve/facts.hpp"

namespace cafetto::translator {
namespace {

// The highest rank among the arrays in a value of the type that have allocatable components.
// `exceeds` is set if one has a higher rank than an array that it lies in.
int highest_rank(const Symbol& type, std::map<const Symbol*, int>& known, bool& exceeds) {
  if (const auto [entry, is_new] = known.try_emplace(&type); !is_new) return entry->second;
  int highest = 0;
  for (const Symbol* component : type.members) {
    if (component->is_indirect() || !has_allocatable_components(component->type)) continue;
    const int inner = highest_rank(*component->type.definition(), known, exceeds);
    exceeds |= component->rank > 0 && inner > component->rank;
    highest = std::max({highest, inner, component->rank});
  }
  return known[&type] = highest;
}

}  // namespace

bool table_crashes_compiler(const Type& type, const Translation& file) {
  if (file.modules.compiler != Compiler::gfortran || type.definition() == nullptr) return false;
  std::map<const Symbol*, int> known;
  bool exceeds = false;
  highest_rank(*type.definition(), known, exceeds);
  return exceeds;
}

bool needs_holder(const Type& type, const Translation& file) {
  const Symbol* definition = type.definition();
  // The program itself needs the tables of these.
  if (file.modules.compiler != Compiler::gfortran || definition == nullptr || type.polymorphic ||
      definition->has("parameterized") || is_finalized_in_place(type))
    return false;
  // Two procedures or constructs may have one name, and their types then share one table.
  const bool is_local = definition->scope != nullptr &&
                        definition->scope->kind != Scope::Kind::module &&
                        definition->scope->kind != Scope::Kind::main_program;
  return is_local || table_crashes_compiler(type, file);
}

std::string new_block_name(Translation& file) {
  return generated_name("cafetto_block",
                        text(++file.name_count, ".", file.program.scopes.front().name));
}

void name_block_with_types(Translation& file, const Scope& scope) {
  if (file.modules.compiler != Compiler::gfortran || scope.kind != Scope::Kind::block ||
      scope.types.empty() || !scope.first->syntax.name.empty())
    return;
  const std::string name = new_block_name(file);
  file.edits.of(*scope.first).instead = Lines{block_statement(name)};
  file.edits.of(*scope.body_end).instead = Lines{end_block_statement(name)};
}

}  // namespace cafetto::translator
