// The intrinsic procedures, as far as the translation depends on them.
#pragma once

#include "translator/resolve/reference.hpp"

namespace cafetto::translator {

bool is_intrinsic(std::string_view name);

// Those that the runtime provides.
bool is_coarray_intrinsic(std::string_view name);

// Whether each element of the result depends on the same one of the arguments alone.
bool is_elemental_intrinsic(std::string_view name);

// Functions that need only the type of their argument, and those that need its descriptor too.
bool inquires_type(std::string_view name);
bool inquires_descriptor(std::string_view name);

// The actual arguments by their dummies' names. An absent one is null.
using BoundArguments = std::map<std::string, const Expr*, std::less<>>;

// For those that the runtime provides, and MOVE_ALLOC. Refuses arguments that do not fit.
BoundArguments bind_arguments(const Reference& call, const Scope& scope);

// Negative unless the array is a constructor that lists scalars.
int size_of_constructor(const Expr* array, const Scope& scope);

// `values` are those of the arguments.
Value intrinsic_result(std::string_view name, const List& arguments,
                       const std::vector<Value>& values, const Scope& scope);

}  // namespace cafetto::translator
