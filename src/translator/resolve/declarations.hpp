// Enters what a statement declares into its scope.
#pragma once

#include "translator/resolve/program.hpp"

namespace cafetto::translator {

// Any specification statement outside a type definition.
void declare(Node& node);

// `generic` is the interface block that the heading stands in, if any.
void declare_procedure(Node& heading, Symbol* generic);
Symbol& declare_generic(Scope& scope, const std::string& name);
void add_specifics(Symbol& generic, const Node& node);

Symbol& define_type(Node& node);
void define_type_member(Node& node);

void apply_implicit_types(Scope& scope);

Type type_from(const TypeSpec& spec, const Scope& scope);

// Gives the symbol the corank and cobounds of `[...]` in that text.
void set_coshape(Symbol& symbol, const List& coshape, std::string_view text);

}  // namespace cafetto::translator
