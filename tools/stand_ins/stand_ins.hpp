// A compiler's driver runs these in place of its own programs, with their arguments. By then it has
// settled each file's language and every default, and has compiled the files before this one.
#pragma once

#include "arguments.hpp"

namespace cafetto::tools {

int stand_in_for_f951(const Arguments& given);      // gfortran's front end
int stand_in_for_flang(const Arguments& given);     // flang -fc1
int stand_in_for_collect2(const Arguments& given);  // GCC's link

}  // namespace cafetto::tools
