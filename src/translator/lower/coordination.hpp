// Image control statements other than those that allocate, and the atomic subroutines.
// Each function adds the statement's replacement to the block.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// From SYNC ALL to FAIL IMAGE in the order of Form.
void lower_image_control(Lowering& lowering);

// CRITICAL and CHANGE TEAM become BLOCK constructs, which keep their names for EXIT.
Lines lower_critical(Lowering& lowering);
Lines lower_end_critical(Lowering& lowering);
Lines lower_change_team(Lowering& lowering);
Lines lower_end_team(Lowering& lowering);

void lower_atomic(Lowering& lowering, const Reference& call);
void lower_event_query(Lowering& lowering, const Reference& call);

}  // namespace cafetto::translator
