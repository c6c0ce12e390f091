// The life of allocatable coarrays.
//
// The compiler allocates one like any variable, and the runtime then moves it among the coarrays.
// The compiler also deallocates it, and its call of free reaches the runtime. But components and
// final procedures go before that call, so the images must have synchronized earlier if it has any.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// These return false, and do nothing, if the statement has nothing to do with coarrays.
// Otherwise they add its replacement to the block.
bool lower_allocate(Lowering& lowering);
bool lower_deallocate(Lowering& lowering);
bool lower_move_alloc(Lowering& lowering, const Reference& call);

// What must run before control leaves the scopes from `inner` out to, and including, `outer`.
Lines leave_scopes(const Scope& inner, const Scope& outer);

// END TEAM clears descriptors behind the compiler's back. This tells it that a call may.
void expose_local_descriptors(Lowering& lowering);

}  // namespace cafetto::translator
