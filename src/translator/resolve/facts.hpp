// What a module file would forget, because the compiler never sees a coarray. The facts of a module
// and of all that it uses are the values of character constants in it, separated by semicolons:
//
//   variable MODULE NAME [COBOUNDS]
//   component MODULE TYPE NAME [COBOUNDS]
//   dummy MODULE PROCEDURE NAME [COBOUNDS]
//   exposed MODULE TYPE                      a private type that the module file has as public
//   cobounds NAME                            a constant array that the cobounds above refer to
#pragma once

#include "translator/resolve/symbols.hpp"

namespace cafetto::translator {

constexpr std::string_view facts_prefix = "cafetto_facts";

// Splits the value of such a constant.
void add_facts(Scope& module, std::string_view value);

// Makes coarrays of the symbols that were read from a module file.
void apply_facts(Scope& module);

// Works out the facts of a module of this file.
void gather_facts(Scope& module);

// The names in its `cobounds` facts.
std::vector<std::string> cobound_constants(const Scope& module);

// The constant that holds the cobounds of a module's coarray, unless they are all literals.
std::string cobound_constant(const Symbol& coarray);

bool has_literal_cobounds(const Symbol& coarray);

// `prefix` and as much of the words as makes a valid name that no other words give.
std::string generated_name(std::string_view prefix, std::string_view words);

[[noreturn]] void refuse_foreign_coarrays(const std::string& file);

}  // namespace cafetto::translator
