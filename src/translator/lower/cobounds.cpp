#include "translator/lower/cobounds.hpp"

#include "translator/lower/types.hpp"
#include "translator/resolve/facts.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

Lines numbered(const Symbol& coarray, std::string_view before, std::string_view after) {
  Lines cobounds;
  for (int position = 1; position < 2 * coarray.corank; ++position) {
    cobounds.push_back(text(before, position, after));
  }
  return cobounds;
}

// A module exports the constants of all modules that it uses, and its submodules see them.
void import_constant(Translation& file, const Scope& user, const std::string& constant) {
  for (const Scope* scope = &user; scope != nullptr && scope->kind != Scope::Kind::module;
       scope = scope->host) {
    for (const std::string& name : scope->used_modules) {
      const Scope* module = file.modules.find(name);
      if (module == nullptr || !module->facts.contains("cobounds " + constant)) continue;
      return file.add_use(*scope, text("use ", name, ", only: ", constant));
    }
  }
}

std::string local_array(Translation& file, const Symbol& coarray) {
  std::string& name = file.cobound_variables[&coarray];
  if (!name.empty()) return name;
  name = file.new_name("cobounds");
  const Scope& scope = *coarray.scope;
  const std::string values = declared_cobounds(file, *coarray.declaration, coarray);
  const std::string entity = text(name, "(", coarray.cobounds.size(), ")");
  Edit& body = file.edits.of(*scope.body);
  if (!coarray.has("dummy")) {
    body.declarations.push_back(text("integer(8), parameter :: ", entity, " = ", values));
    return name;
  }
  body.declarations.push_back(text("integer(8) :: ", entity));
  // Behind an ENTRY, only its own dummy arguments may be read.
  const auto has_it = [&](const Node* heading) {
    return heading->syntax.form == Form::separate_procedure ||
           std::ranges::count(heading->syntax.entities, coarray.name, &Entity::name) != 0;
  };
  const std::string assignment = text(name, " = ", values);
  bool is_set_at_start = has_it(scope.first);
  for (const Node* entry : scope.entries) {
    if (!has_it(entry)) continue;
    if (entry->index > scope.body->index) file.edits.of(*entry).after.push_back(assignment);
    is_set_at_start = is_set_at_start || entry->index < scope.body->index;
  }
  if (is_set_at_start) body.prologue.push_back(assignment);
  return name;
}

Lines explicit_cobounds(Lowering& lowering, const Symbol& coarray) {
  Translation& file = lowering.file;
  Lines cobounds;
  if (has_literal_cobounds(coarray)) {
    for (const std::string& bound : coarray.cobounds) {
      cobounds.push_back(is_digit(bound[0]) && bound.find_first_of("+- ") == std::string::npos
                             ? bound + "_8"
                             : text("@int(", bound, ", 8)"));
    }
    return cobounds;
  }
  const bool is_being_declared =
      coarray.scope == &lowering.scope && lowering.node.index < lowering.scope.body->index;
  if (is_being_declared && coarray.declaration != nullptr) {
    for (const std::string& bound : coarray.cobounds) {
      cobounds.push_back(
          text("@int(", lower_made_up_expression(file, lowering.node, bound), ", 8)"));
    }
    return cobounds;
  }
  if (coarray.module.empty()) return numbered(coarray, local_array(file, coarray) + "(", ")");
  const std::string constant = cobound_constant(coarray);
  import_constant(file, lowering.scope, constant);
  return numbered(coarray, constant + "(", ")");
}

// `association` is the outermost name through which the reference was reached, if any.
Lines find_cobounds(Lowering& lowering, const Reference& reference, const Symbol* association) {
  const Symbol& coarray = *reference.coarray()->symbol;
  if (!coarray.cobounds.empty()) return explicit_cobounds(lowering, coarray);
  if (coarray.selector != nullptr) {
    return find_cobounds(lowering, resolve(*coarray.selector, *coarray.declaration->scope),
                         &coarray);
  }
  Translation& file = lowering.file;
  if (association == nullptr) {
    const std::string address =
        address_of(coarray.type, coarray_designator(lowering.text, reference));
    return numbered(coarray, text("#cobound(", address, ", "), "_8)");
  }
  // The selector's names may mean something else inside the construct.
  std::string& address = file.cobound_variables[association];
  if (address.empty()) {
    const Node& first = *association->declaration;
    address = file.new_name("coarray");
    const std::string variable = coarray_designator(file.texts.at(first.index), reference);
    file.enclose(*first.construct,
                 {text("associate (", address, " => ", address_of(coarray.type, variable), ")")},
                 {"end associate"});
  }
  return numbered(coarray, text("#cobound(", address, ", "), "_8)");
}

}  // namespace

std::string coarray_designator(const EditedText& text, const Reference& reference) {
  return text.at({reference.expr->span.begin, reference.coarray()->part->name_span.end});
}

Lines cobounds_of(Lowering& lowering, const Reference& reference) {
  return find_cobounds(lowering, reference, nullptr);
}

std::string cobound_arguments(Lowering& lowering, const Reference& reference) {
  return text("[", joined(cobounds_of(lowering, reference)), "], ",
              reference.coarray()->symbol->corank, "_8");
}

std::string declared_cobounds(Translation& file, const Node& node, const Symbol& coarray) {
  Lines values;
  for (const std::string& bound : coarray.cobounds)
    values.push_back(lower_made_up_expression(file, node, bound));
  return text("[integer(8) :: ", joined(values), "]");
}

}  // namespace cafetto::translator
