// Gets and puts through accessors: on this image where that is right, and else at the target.
#pragma once

#include "frontend/gfortran/access.hpp"

namespace cafetto::gfortran {

// For a string, `length` is not null, and `size` is that of a character.
void get_scalar(Access& access, void* result, std::size_t size, std::size_t* length);
void put_scalar(Access& access, const void* value, std::size_t size, const std::size_t* length,
                const void* call_site);

// If `result` has no data, it gets a malloc block and the value's shape.
void get_array(Access& access, Descriptor& result, std::size_t* length);
void put_array(Access& access, const Descriptor& value, const std::size_t* length,
               const void* call_site);

void copy_scalar(Access& to, Access& from, std::size_t size, bool is_string, const void* call_site);

bool is_present(Access& access, bool passes_pointer);

}  // namespace cafetto::gfortran
