// What a translated module carries for the files that use it; see resolve/facts.hpp.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// Declares the constants that hold the module's facts and cobounds.
void record_facts(Translation& file, Scope& module);

// Generated code in other files must be able to name a private type that coindexed data can have.
// So the module exports it after all, and each USE without ONLY hides it again by renaming it.
bool is_exposed(const Scope& module, const std::string& type);
// ", hidden => name" for each such type of the module that a USE statement names.
std::string hiding_renames(Modules& modules, const Statement& use);

}  // namespace cafetto::translator
