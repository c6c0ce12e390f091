// The life of allocatable coarrays.
//
// The compiler allocates one like any variable, and the runtime then moves it among the coarrays.
// The compiler also deallocates it, and its call of free reaches the runtime. The images must
// synchronize earlier, because components and final procedures go before that call, and because the
// compiler moves loads and stores across it.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// These return false, and do nothing, if the statement has nothing to do with coarrays.
// Otherwise they add its replacement to the block.
bool lower_allocate(Lowering& lowering);
bool lower_deallocate(Lowering& lowering);
bool lower_move_alloc(Lowering& lowering, const Reference& call);

// What must run before control leaves the scopes from `inner` out to, and including, `outer`.
Lines leave_scopes(Translation& file, const Scope& inner, const Scope& outer);

// Before END TEAM, which cannot find the polymorphic arrays of gfortran. Takes those that the
// construct names.
void deallocate_hidden_coarrays(Lowering& lowering);

// END TEAM clears descriptors behind the compiler's back. This tells it that a call may.
void expose_local_descriptors(Lowering& lowering);

}  // namespace cafetto::translator
