// Generated code's ways to name a type, and to let the runtime copy and destroy its values.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// A designator of the reference's type and kind that needs no value, for KIND and the like.
std::string type_probe(Lowering& lowering, const Reference& reference);

// The derived type that the first steps lead to, as the statement's block can name it.
std::string type_name(Lowering& lowering, const Reference& reference, std::size_t steps);

// "real(kind(a))" or "type(t)". `length` is for a character type.
std::string type_spec(Lowering& lowering, const Reference& reference,
                      std::string_view length = ":");

// Defines a type whose only component, `of`, is an allocatable of the reference's type and that
// rank, and returns its "type(name)".
std::string holder_type(Lowering& lowering, const Reference& reference, int rank);

// The length of a character type as a constant expression, if it is sure to be one; else ":".
std::string fixed_length(Lowering& lowering, const Reference& reference);

// "#real" and so on.
std::string category_name(const Type& type);

std::string address_of(const Type& type, const std::string& variable);
std::string scalar_address(const Type& type, const std::string& scalar);
std::string element_bytes(const std::string& variable);
std::string total_bytes(const std::string& variable, const Value& value);

// What names the allocation or association of a structure's component to the checker.
std::string association_arguments(const Type& holder, const Symbol& component,
                                  const std::string& structure);

// A procedure with that interface, at the address that the runtime's function returns.
std::string typed_procedure(Lowering& lowering, const Lines& dummies, const Lines& declarations,
                            std::string_view function);

// Names an entity of ISO_C_BINDING in the statement's block.
std::string c_binding(Lowering& lowering, std::string_view name);

// A variable that holds the address of an allocatable variable's descriptor.
std::string descriptor_of(Lowering& lowering, const Reference& allocatable,
                          const std::string& variable, int rank);

}  // namespace cafetto::translator
